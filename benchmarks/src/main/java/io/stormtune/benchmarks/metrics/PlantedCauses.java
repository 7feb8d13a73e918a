package io.stormtune.benchmarks.metrics;

import com.google.gson.JsonObject;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.metrics.Planted.Fault;
import io.stormtune.metrics.TuningReport;
import io.stormtune.testbed.LocalStorm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.storm.Config;

/** Runs topologies with one fault each in real time, and checks what the report makes of them. */
final class PlantedCauses {
  /** The bolts only sleep, so as many topologies can run at once as the cluster has slots. */
  private static final int AT_ONCE = 4;

  private static final Planted TOO_FEW =
      new Planted("too-few-tasks", "TOO_FEW_TASKS", 395, 4, Fault.NONE);
  private static final List<Planted> ALL =
      List.of(
          TOO_FEW,
          new Planted("backlog", "TOO_FEW_TASKS", 100_000, 2, Fault.NONE),
          new Planted("too-many-tasks", "TOO_MANY_TASKS", 100, 20, Fault.NONE),
          new Planted("hot-key", "HOT_KEY", 270, 8, Fault.HOT_KEY),
          new Planted("slow-task", "SLOW_TASK", 200, 8, Fault.SLOW_TASK),
          new Planted("stalls", "STALLS", 160, 10, Fault.STALLS),
          new Planted("slow-python", "SLOW_PROCESS", 210, 2, Fault.PYTHON),
          new Planted("healthy", "none", 160, 4, Fault.NONE));

  private final LocalStorm storm;

  PlantedCauses(LocalStorm storm) {
    this.storm = storm;
  }

  void diagnose() throws Exception {
    Table table =
        new Table(
            "What the report names after 20 s",
            "Topology",
            "Load, %",
            "p99 wait, ms",
            "Advice, in order",
            "As planted");
    Map<Planted, JsonObject> reports = run(ALL, 20);
    List<String> wrong = new ArrayList<>();
    reports.forEach((planted, report) -> {
      List<String> causes =
          Reports.objects(report, "advice").stream()
              .map(item -> item.get("cause").getAsString())
              .toList();
      boolean right = planted.expected().equals(causes.isEmpty() ? "none" : causes.get(0));
      table.row(
          planted.name(),
          load(report),
          p99Millis(report),
          causes.isEmpty() ? "none" : String.join(", ", causes),
          right ? "yes" : "NO");
      if (!right) {
        wrong.add(planted.name());
      }
    });
    table.print();
    if (!wrong.isEmpty()) {
      throw new IllegalStateException("The report was wrong about " + wrong);
    }
  }

  /** Follows the advice once, and tries every smaller number of tasks too. */
  void resize() throws Exception {
    JsonObject before = Objects.requireNonNull(run(List.of(TOO_FEW), 30).get(TOO_FEW));
    int advised = Reports.objects(before, "advice").get(0).get("parallelism").getAsInt();
    List<Planted> sizes =
        IntStream.rangeClosed(TOO_FEW.tasks() + 1, advised)
            .mapToObj(
                tasks -> new Planted("tasks-" + tasks, "none", TOO_FEW.rate(), tasks, Fault.NONE))
            .toList();

    Table table =
        new Table(
            "Following the advice once (target: under 10% of the wait, with at most 1.5 times the fewest tasks that reach that)",
            "Tasks", "Load, %", "p99 wait, ms", "Of the wait before, %");
    table.row(TOO_FEW.tasks() + " (before)", load(before), p99Millis(before), 100.0);
    run(sizes, 20)
        .forEach((size, report) ->
            table.row(
                size.tasks() + (size.tasks() == advised ? " (advised)" : ""),
                load(report),
                p99Millis(report),
                100 * p99Millis(report) / p99Millis(before)));
    table.print();
  }

  private Map<Planted, JsonObject> run(List<Planted> all, int seconds) throws Exception {
    Map<Planted, JsonObject> results = new LinkedHashMap<>();
    try (Reports reports = new Reports()) {
      Config config = MetricsSuite.calmConfig();
      TuningReport.register(config, reports.folder(), Duration.ofSeconds(2));
      for (int from = 0; from < all.size(); from += AT_ONCE) {
        List<Planted> group = all.subList(from, Math.min(all.size(), from + AT_ONCE));
        for (Planted planted : group) {
          storm.submit(planted.name(), config, planted.topology());
        }
        for (Planted planted : group) {
          results.put(planted, reports.await(planted.name(), seconds));
        }
        for (Planted planted : group) {
          storm.kill(planted.name());
        }
      }
    }
    return results;
  }

  private static double p99Millis(JsonObject report) {
    return Reports.bolts(report).get(0).getAsJsonObject("delay").get("p99Micros").getAsDouble()
        / 1e3;
  }

  private static double load(JsonObject report) {
    return Reports.objects(Reports.bolts(report).get(0), "taskFigures").stream()
        .mapToDouble(task -> 100 * task.get("load").getAsDouble())
        .average()
        .orElse(0);
  }
}
