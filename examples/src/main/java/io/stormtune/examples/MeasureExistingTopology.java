package io.stormtune.examples;

import io.stormtune.metrics.QueueDelay;
import io.stormtune.metrics.TuningReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.storm.Config;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * Finds out where tuples wait in a topology that was written without stormtune, and what to change.
 *
 * <p>200 orders a second are parsed, priced and stored. Pricing calls a slow service and has too
 * few executors, and the report says how many it needs. Only two lines, in {@link #submit}, are
 * stormtune's.
 */
public final class MeasureExistingTopology {
  private static final String NAME = "orders";

  private MeasureExistingTopology() {}

  /** Runs the topology until there is advice, and prints it. Redis is not used. */
  public static void main(String[] args) throws Exception {
    Path folder = Path.of("target", "reports");
    try (LocalCluster cluster = new LocalCluster()) {
      submit(cluster, folder);
      System.out.print(awaitAdvice(folder));
      System.out.println("The page is " + folder.resolve(NAME + ".html").toUri());
    }
  }

  static void submit(ILocalCluster cluster, Path folder) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("orders", new SteadySpout("order", 200, Duration.ZERO));
    builder.setBolt("parse", new Step(1), 1).shuffleGrouping("orders");
    builder.setBolt("price", new Step(20), 3).setNumTasks(12).shuffleGrouping("parse");
    builder.setBolt("store", new Step(3), 2).fieldsGrouping("price", new Fields("order"));
    Config config = new Config();

    StormTopology topology = QueueDelay.instrument(builder.createTopology());
    TuningReport.register(config, folder, Duration.ofSeconds(2));

    cluster.submitTopology(NAME, config, topology);
  }

  static String awaitAdvice(Path folder) throws IOException, InterruptedException {
    return ReportFile.await(folder, NAME, text -> text.contains("storm rebalance"));
  }

  /** Stands for a call that takes some milliseconds. */
  private static final class Step extends BaseBasicBolt {
    private static final long serialVersionUID = 1;
    private final long millis;

    Step(long millis) {
      this.millis = millis;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      Utils.sleep(millis);
      collector.emit(new Values(input.getLongByField("order")));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("order"));
    }
  }
}
