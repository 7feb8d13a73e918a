package io.stormtune.benchmarks.metrics;

import com.google.gson.JsonObject;
import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.Table;
import io.stormtune.metrics.QueueDelay;
import io.stormtune.metrics.TuningReport;
import io.stormtune.testbed.LocalStorm;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** What instrumenting and reporting cost as a topology grows tenfold, to 2,000 tasks. */
final class LargeReport {
  private static final Fields FIELDS = new Fields("n");
  private static final int TASKS_A_BOLT = 100;
  private static final int EXECUTORS_A_BOLT = 2;
  private static final int INTERVAL_SECONDS = 2;

  private final LocalStorm storm;

  LargeReport(LocalStorm storm) {
    this.storm = storm;
  }

  void run() throws Exception {
    Table table =
        new Table(
            "The report on large topologies, with a sample from each task every second and a report every "
                + INTERVAL_SECONDS
                + " s",
            "Tasks",
            "Tasks in the report",
            "instrument(), ms",
            "CPU to gather and write a report, ms",
            "Page, KB",
            "JSON, KB");
    measure(2, table);
    measure(20, table);
    table.print();
  }

  private void measure(int bolts, Table table) throws Exception {
    String name = "large-" + bolts;
    try (Reports reports = new Reports();
        Load load = Load.of(FIELDS, n -> new Values(n))) {
      Config config = MetricsSuite.calmConfig();
      config.setMaxSpoutPending(50);
      TuningReport.register(config, reports.folder(), Duration.ofSeconds(INTERVAL_SECONDS));
      StormTopology plain = chain(load, bolts);
      QueueDelay.instrument(plain); // Loads the classes.
      long start = System.nanoTime();
      StormTopology topology = QueueDelay.instrument(plain);
      double instrumentMillis = (double) (System.nanoTime() - start) / 1e6;

      storm.submit(name, config, topology);
      reports.await(name, 10);
      long cpuBefore = reportThreadCpuNanos();
      JsonObject report = reports.await(name, 10 + 3 * INTERVAL_SECONDS);
      double cpuMillis = (double) (reportThreadCpuNanos() - cpuBefore) / 3e6;
      storm.kill(name);

      int covered =
          Reports.bolts(report).stream()
              .mapToInt(bolt -> bolt.getAsJsonArray("taskFigures").size())
              .sum();
      table.row(
          bolts * TASKS_A_BOLT,
          covered,
          instrumentMillis,
          cpuMillis,
          Files.size(reports.folder().resolve(name + ".html")) / 1024,
          Files.size(reports.folder().resolve(name + ".json")) / 1024);
    }
  }

  private static StormTopology chain(Load load, int bolts) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("step0", load.spout());
    for (int i = 1; i <= bolts; i++) {
      builder
          .setBolt("step" + i, new BusyRelay(FIELDS, 0, Utils.DEFAULT_STREAM_ID), EXECUTORS_A_BOLT)
          .setNumTasks(TASKS_A_BOLT)
          .shuffleGrouping("step" + (i - 1));
    }
    return builder.createTopology();
  }

  /** One thread writes the report, and one of Storm's hands it the samples. */
  private static long reportThreadCpuNanos() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread ->
            thread.getKey().getName().equals("stormtune-report")
                || Arrays.toString(thread.getValue()).contains("MetricsHandlerRunnable"))
        .mapToLong(
            thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getKey().getId()))
        .sum();
  }
}
