package io.stormtune.examples;

import io.stormtune.metrics.QueueDelay;
import io.stormtune.metrics.TuningReport;
import io.stormtune.topology.TunedTopology;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * Shows why tuples wait half a second for a bolt that is idle half the time, and removes the wait.
 *
 * <p>A thousand requests a second go through 20 parsing tasks to 100 tasks that each make a call of
 * 50 ms on average. Shuffle grouping puts some of them behind a few long calls while other tasks
 * have nothing to do. The second run has the same spout, bolts and task counts.
 */
public final class HalfSecondWait {
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(2);
  private static final Pattern SECONDS_COVERED = Pattern.compile("last (\\d+) s");

  private HalfSecondWait() {}

  /** Runs the topology both ways, and prints both tuning reports. Redis is not used. */
  public static void main(String[] args) throws Exception {
    Path folder = Path.of("target", "reports");
    try (LocalCluster cluster = new LocalCluster()) {
      System.out.println("With TopologyBuilder and Storm's defaults (about 20 s)...");
      System.out.println(before(cluster, folder));
      System.out.println("With TunedTopology...");
      System.out.println(after(cluster, folder));
      System.out.println("The pages are in " + folder.toUri());
    }
  }

  static String before(ILocalCluster cluster, Path folder) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("requests", requests(), 1);
    builder.setBolt("parse", new ParseBolt(), 20).shuffleGrouping("requests");
    builder.setBolt("call", new CallBolt(), 100).shuffleGrouping("parse");
    Config config = new Config();
    TuningReport.register(config, folder, REPORT_INTERVAL);

    cluster.submitTopology("before", config, QueueDelay.instrument(builder.createTopology()));
    return reportAndKill(cluster, "before", folder);
  }

  static String after(ILocalCluster cluster, Path folder) throws Exception {
    TunedTopology topology =
        TunedTopology.named("after")
            .spout("requests", requests(), 1)
            .bolt("parse", new ParseBolt(), 20)
            .from("requests")
            .bolt("call", new CallBolt(), 100)
            .from("parse")
            .with(QueueDelay::instrument)
            .configure(config -> TuningReport.register(config, folder, REPORT_INTERVAL))
            .build();

    cluster.submitTopology(topology.name(), topology.config(), topology.stormTopology());
    return reportAndKill(cluster, topology.name(), folder);
  }

  private static String reportAndKill(ILocalCluster cluster, String name, Path folder)
      throws Exception {
    String report = ReportFile.await(folder, name, HalfSecondWait::coversTwelveSeconds);
    KillOptions atOnce = new KillOptions();
    atOnce.set_wait_secs(0);
    cluster.killTopologyWithOpts(name, atOnce);
    return report;
  }

  private static boolean coversTwelveSeconds(String report) {
    Matcher covered = SECONDS_COVERED.matcher(report);
    return covered.find() && Integer.parseInt(covered.group(1)) >= 12;
  }

  /** Emits a request every millisecond, once the bolts have had two seconds to start. */
  private static SteadySpout requests() {
    return new SteadySpout("request", 1_000, Duration.ofSeconds(2));
  }

  private static final class ParseBolt extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(new Values(input.getLongByField("request")));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("request"));
    }
  }

  /** Stands for a remote call. The request decides how long it takes, so both runs are alike. */
  private static final class CallBolt extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      SplittableRandom random = new SplittableRandom(input.getLongByField("request"));
      Utils.sleep(Math.round(50 * random.nextExponential()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
