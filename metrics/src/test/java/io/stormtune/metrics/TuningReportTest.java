package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.meter.TaskSample;
import io.stormtune.metrics.internal.render.ReportFiles;
import io.stormtune.metrics.internal.render.ReportJson;
import io.stormtune.metrics.internal.render.ReportText;
import java.io.InvalidClassException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.Config;
import org.apache.storm.metric.LoggingMetricsConsumer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TuningReportTest {
  private static final String AWKWARD =
      "<img src=x onerror=alert(1)></svg>'\" & $(id) `id` {} größe 🌩";

  @TempDir Path folder;

  @Test
  void registeringKeepsOtherConsumersAndReplacesItself() {
    Config config = new Config();
    config.registerMetricsConsumer(LoggingMetricsConsumer.class);
    TuningReport.register(config, Path.of("first"));
    TuningReport.register(config, Path.of("second"));

    assertThat((List<?>) config.get(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER)).hasSize(2);
    assertThat(config.toString())
        .contains("LoggingMetricsConsumer", "second")
        .doesNotContain("first");
    assertThat(Utils.isValidConf(config)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT0S", "PT-1S", "PT1.5S", "PT11M"})
  void aBadIntervalIsRefused(String interval) {
    assertThatThrownBy(() -> TuningReport.register(new Config(), folder, Duration.parse(interval)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("interval", interval);
  }

  @Test
  void aFolderThatCannotBeWrittenIsReportedAndTriedAgain() throws Exception {
    Path blocked = Files.createFile(folder.resolve("blocked"));
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Puppets.NumberSpout());
    FakeWorker worker = new FakeWorker(builder.createTopology());
    worker.conf.put(Config.STORM_CLUSTER_MODE, "local");
    worker.conf.put(TaskSample.INTERVAL_KEY, 1);
    List<Throwable> errors = new CopyOnWriteArrayList<>();
    TuningReport report = new TuningReport();

    report.prepare(
        worker.conf,
        Map.of("folder", blocked.toString(), "interval.secs", 1),
        worker.task("numbers", 0).context,
        errors::add);
    try {
      await().atMost(Duration.ofMinutes(1)).until(() -> !errors.isEmpty());
      Files.delete(blocked);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Files.exists(blocked.resolve("orders.json")));
    } finally {
      report.cleanup();
    }
    assertThat(errors.get(0)).hasMessageContaining(blocked.toString());
    assertThat(blocked.resolve("orders.txt")).content().contains("QueueDelay.instrument");
  }

  @Test
  void aSampleWithForeignClassesIsNotDeserialized() {
    assertThatThrownBy(() -> TaskSample.fromBytes(Utils.javaSerialize(new Fields("a"))))
        .hasCauseInstanceOf(InvalidClassException.class);
  }

  @Test
  void chromiumShowsThePageWithItsFiguresAndNamesAsText() throws Exception {
    Report report = new Simulation(500, (task, random) -> 10).named(AWKWARD).run(4, 1);
    new ReportFiles(folder).write(report);

    String dom = Programs.chromium(folder, folder.resolve("orders.html"));

    String asText = AWKWARD.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    assertThat(dom)
        .contains(
            "<h3>Too few tasks: " + asText + "</h3>",
            "class=\"node bolt trouble first\"><title>" + asText + "</title>")
        .contains(Wording.time(report.figures().bolts().get(0).delay().max()) + "</text>")
        .contains("<path class=\"p99\"")
        .doesNotContain("<img", "<script", "<link", "url(", "NaN");
    assertThat(dom.split("<g class=\"high\"", -1)).hasSize(1 + 4);
  }

  @Test
  void theJsonHasTheSameFiguresAndNames() {
    Report report = new Simulation(500, (task, random) -> 10).named(AWKWARD).run(4, 1);

    JsonObject json = JsonParser.parseString(ReportJson.of(report)).getAsJsonObject();

    JsonObject bolt =
        json.getAsJsonObject("figures").getAsJsonArray("bolts").get(0).getAsJsonObject();
    assertThat(json.get("bottleneck").getAsString()).isEqualTo(AWKWARD);
    assertThat(bolt.getAsJsonObject("delay").get("p99Micros").getAsLong())
        .isEqualTo(report.figures().bolts().get(0).delay().p99());
  }

  @Test
  void aShellReadsAwkwardNamesInTheCommandAsText() throws Exception {
    String command = new Simulation(20, (task, random) -> 10).named(AWKWARD).run(8, 1).command();
    Path script =
        Files.writeString(
            folder.resolve("run.sh"), "storm() { printf '%s\\n' \"$@\"; }\n" + command);

    assertThat(Programs.output(folder, List.of("sh", script.toString())))
        .isEqualTo("rebalance\norders\n-e\n" + AWKWARD + "=1\n");
  }

  @Test
  void aNameCannotForgeLinesInTheLog() {
    Report report = new Simulation(20, (task, random) -> 10).named("a\nERROR \u001b[2J").run(8, 1);

    assertThat(ReportText.of(report))
        .contains("'a\\x{a}ERROR \\x{1b}[2J'")
        .doesNotContain("\nERROR", "\u001b");
    assertThat(report.command()).isNull();
  }
}
