package io.stormtune.metrics;

import static io.stormtune.metrics.Witnesses.seenBy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.stormtune.metrics.Witnesses.NumberSpout;
import io.stormtune.metrics.Witnesses.Relay;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.Testing;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.metrics2.reporters.CsvStormReporter;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FixedTuple;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.testing.MockedSources;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Sum;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Instrumented topologies on two workers of a real local cluster. */
@Tag("slow")
class InstrumentedClusterTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Set<String> ALL_TUPLES =
      numbers().map(n -> "[n, word]=[" + n + ", w" + n % 3 + "]/2").collect(Collectors.toSet());

  private static LocalStorm storm;

  @TempDir Path folder;

  @BeforeAll
  static void startCluster() throws Exception {
    storm = LocalStorm.start();
  }

  @AfterAll
  static void stopCluster() throws Exception {
    storm.close();
  }

  @BeforeEach
  void forget() {
    Witnesses.SEEN.clear();
  }

  @Test
  void everyKindOfComponentSeesWhatItWouldWithoutStampsAndIsMeasured() throws Exception {
    Config config = twoWorkers();
    config.put(Config.TOPOLOGY_AUTO_TASK_HOOKS, List.of(Witnesses.Hook.class.getName()));
    config.put(
        Config.TOPOLOGY_METRICS_REPORTERS,
        List.of(
            Map.of(
                "class",
                CsvStormReporter.class.getName(),
                "report.period",
                1,
                "report.period.units",
                "SECONDS",
                CsvStormReporter.CSV_LOG_DIR,
                folder.resolve("csv").toString(),
                "filter",
                Map.of(
                    "class",
                    "org.apache.storm.metrics2.filters.RegexFilter",
                    "expression",
                    ".*queue-delay-micros.*"))));
    config.setNumEventLoggers(1);
    TuningReport.register(config, folder, Duration.ofSeconds(1));
    StormTopology topology = QueueDelay.instrument(QueueDelay.instrument(everyKind()));

    try (LocalStorm.Running running = storm.submit("kinds", config, topology)) {
      storm.cluster().getNimbus().debug("kinds", "", true, 100);
      awaitAllTuples(
          "relay",
          "judge",
          "fields",
          "all",
          "global",
          "direct",
          "custom",
          "partial",
          "windowed",
          "router",
          "emit hook",
          "execute hook");
      await()
          .atMost(PATIENCE)
          .until(() ->
              seenBy("acks").size() == Witnesses.MESSAGES - 1
                  && !seenBy("fail hook").isEmpty()
                  && !seenBy("ticks").isEmpty());
      assertThat(seenBy("acks")).doesNotContain("" + Witnesses.DOOMED);
      assertThat(seenBy("fails"))
          .isEqualTo(seenBy("fail hook"))
          .containsExactly("" + Witnesses.DOOMED);
      assertThat(seenBy("ticks")).containsExactly("[1]");

      await().atMost(PATIENCE).ignoreExceptions().untilAsserted(this::assertAllIsMeasured);
    }
  }

  private void assertAllIsMeasured() throws Exception {
    JsonObject figures = figures("kinds");
    assertThat(figures.getAsJsonArray("workers")).hasSize(2);
    assertThat(figures.getAsJsonArray("bolts"))
        .hasSize(10)
        .allMatch(bolt -> count(bolt, "delay") > 0);
    JsonElement toAll =
        figures.getAsJsonArray("bolts").get(0).getAsJsonObject().getAsJsonArray("inputs").get(0);
    assertThat(count(toAll, "localDelay")).isPositive();
    assertThat(count(toAll, "remoteDelay")).isPositive();
    try (Stream<Path> files = Files.list(folder.resolve("csv"))) {
      assertThat(files)
          .anyMatch(file -> file.toString().contains("queue-delay-micros.remote.numbers:default"));
    }
  }

  @Test
  void statefulBoltsStillCheckpointAndCanStoreTheirTuples() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new NumberSpout());
    builder.setBolt("relay", new Relay()).shuffleGrouping("numbers");
    builder.setBolt("stateful", new Witnesses.Stateful(), 2).shuffleGrouping("relay", "relayed");
    builder
        .setBolt(
            "persistent",
            new Witnesses.Persistent()
                .withPersistence()
                .withTumblingWindow(BaseWindowedBolt.Count.of(5)))
        .shuffleGrouping("relay", "relayed");

    try (LocalStorm.Running running =
        storm.submit("state", twoWorkers(), QueueDelay.instrument(builder.createTopology()))) {
      awaitAllTuples("relay", "stateful", "persistent");
      await().atMost(PATIENCE).until(() -> seenBy("acks").size() == Witnesses.MESSAGES);
    }
  }

  @Test
  void wrappingByHandStopsAtTheLastBoltOfInterest() throws Exception {
    IRichSpout numbers = LatencyStampingSpout.wrap(new NumberSpout());
    IRichBolt first = LatencyStampingBolt.wrap(new Relay());
    IRichBolt second = LatencyStampingBolt.wrapLast(new Relay());
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", numbers);
    builder.setBolt("first", first).shuffleGrouping("numbers");
    builder.setBolt("second", second).shuffleGrouping("first", "relayed");
    builder.setBolt("bare", new Relay()).shuffleGrouping("second", "relayed");
    Config config = twoWorkers();
    TuningReport.register(config, folder, Duration.ofSeconds(1));

    try (LocalStorm.Running running = storm.submit("by-hand", config, builder.createTopology())) {
      awaitAllTuples("first", "second", "bare");
      awaitText("by-hand.txt", "Longest wait", "Not measured: 'bare'");
    }
  }

  /** Storm's first call for a sample would reach the bolt's tasks after eight minutes. */
  @Test
  void aBoltIsHeardFromBehindABacklog() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("backlog", new Backlog());
    builder.setBolt("slow", tuple -> Utils.sleep(50), 2).shuffleGrouping("backlog");
    Config config = twoWorkers();
    config.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true); // Or one worker gets them all.
    TuningReport.register(config, folder, Duration.ofSeconds(1));

    try (LocalStorm.Running running =
        storm.submit("backlog", config, QueueDelay.instrument(builder.createTopology()))) {
      awaitText("backlog.txt", "Too few tasks: 'slow'");
      assertThat(figures("backlog").getAsJsonArray("workers")).hasSize(2);
    }
  }

  @Test
  void theReportKnowsTheRoutingAndThePendingLimitOfATunedTopology() throws Exception {
    TunedTopology topology =
        TunedTopology.named("tuned")
            .spout("numbers", new NumberSpout(), 1)
            .bolt("relay", new Relay(), 2)
            .from("numbers")
            .with(QueueDelay::instrument)
            .configure(config -> TuningReport.register(config, folder, Duration.ofSeconds(1)))
            .build();

    try (LocalStorm.Running running =
        storm.submit("tuned", topology.config(), topology.stormTopology())) {
      awaitAllTuples("relay");
      awaitText("tuned.txt", "Longest wait, for 'relay'");
      awaitText("tuned.html", "<td>shortest queue</td>", ", adaptive</td>");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void completeTopologyGivesWhatItDoesForThePlainTopology(boolean mocked) throws Exception {
    List<FixedTuple> input =
        numbers().map(n -> new FixedTuple(new Values(n, "w" + n % 3))).toList();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "numbers",
        mocked ? new NumberSpout() : new FixedTupleSpout(input, new Fields("n", "word")));
    builder.setBolt("relay", new Relay(), 2).fieldsGrouping("numbers", new Fields("word"));
    builder
        .setBolt("custom", new Relay())
        .customGrouping("relay", "relayed", new Witnesses.Router());
    CompleteTopologyParam param = new CompleteTopologyParam();
    param.setStormConf(twoWorkers());
    param.setTimeoutMs((int) PATIENCE.toMillis());
    param.setMockedSources(new MockedSources(mocked ? Map.of("numbers", input) : Map.of()));

    Map<String, List<FixedTuple>> output =
        Testing.completeTopology(
            storm.cluster(), QueueDelay.instrument(builder.createTopology()), param);

    List<List<Object>> values = input.stream().map(tuple -> tuple.values).toList();
    assertThat(Testing.readTuples(output, "numbers")).containsExactlyInAnyOrderElementsOf(values);
    assertThat(Testing.readTuples(output, "custom", "relayed"))
        .containsExactlyInAnyOrderElementsOf(values);
    awaitAllTuples("relay", "router", "custom");
  }

  @Test
  void tridentStillCompletesItsBatches() throws Exception {
    Fields fields = new Fields("n", "word");
    FixedBatchSpout spout =
        new FixedBatchSpout(fields, 2, new Values(1, "a"), new Values(2, "b"), new Values(3, "a"));
    TridentTopology trident = new TridentTopology();
    trident
        .newStream("numbers", spout)
        .groupBy(new Fields("word"))
        .aggregate(new Fields("n"), new Sum(), new Fields("sum"))
        .peek(tuple -> seenBy("trident").add(tuple.getFields() + "=" + tuple.getValues()));

    try (LocalStorm.Running running =
        storm.submit("trident", twoWorkers(), QueueDelay.instrument(trident.build()))) {
      await()
          .atMost(PATIENCE)
          .untilAsserted(() ->
              assertThat(seenBy("trident"))
                  .containsExactlyInAnyOrder(
                      "[word, sum]=[a, 1]", "[word, sum]=[b, 2]", "[word, sum]=[a, 3]"));
    }
  }

  private void awaitText(String file, String... parts) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(folder.resolve(file)).content(UTF_8).contains(parts));
  }

  private JsonObject figures(String topology) throws IOException {
    return JsonParser.parseString(Files.readString(folder.resolve(topology + ".json")))
        .getAsJsonObject()
        .getAsJsonObject("figures");
  }

  private static StormTopology everyKind() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new NumberSpout());
    builder
        .setBolt("relay", new Relay(), 2)
        .shuffleGrouping("numbers")
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    builder
        .setBolt("python", new Witnesses.PythonRelay())
        .localOrShuffleGrouping("relay", "relayed");
    builder.setBolt("judge", new Witnesses.Judge()).noneGrouping("python");
    builder
        .setBolt("fields", new Relay())
        .setNumTasks(2)
        .fieldsGrouping("numbers", new Fields("word"));
    builder.setBolt("all", new Relay(), 2).allGrouping("numbers");
    builder.setBolt("global", new Relay()).globalGrouping("numbers");
    builder.setBolt("direct", new Relay()).directGrouping("numbers", "picked");
    builder.setBolt("custom", new Relay()).customGrouping("numbers", new Witnesses.Router());
    builder.setBolt("partial", new Relay()).partialKeyGrouping("numbers", new Fields("word"));
    builder
        .setBolt(
            "windowed", new Witnesses.Windowed().withTumblingWindow(BaseWindowedBolt.Count.of(5)))
        .shuffleGrouping("numbers");
    return builder.createTopology();
  }

  /** Emits 20,000 tuples at once: a local cluster has no back pressure between workers. */
  private static final class Backlog extends BaseRichSpout {
    private static final long serialVersionUID = 1;
    private transient SpoutOutputCollector collector;
    private int emitted;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      this.collector = collector;
    }

    @Override
    public void nextTuple() {
      for (; emitted < 20_000; emitted++) {
        collector.emit(new Values(emitted));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }

  private static Config twoWorkers() {
    Config config = new Config();
    config.setNumWorkers(2);
    config.registerSerialization(CheckPointState.Action.class); // Storm forgets its own.
    config.setMessageTimeoutSecs(300);
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 2);
    return config;
  }

  private static void awaitAllTuples(String... witnesses) {
    for (String witness : witnesses) {
      await()
          .atMost(PATIENCE)
          .untilAsserted(() -> assertThat(seenBy(witness)).as(witness).isEqualTo(ALL_TUPLES));
    }
  }

  private static Stream<Integer> numbers() {
    return IntStream.range(0, Witnesses.MESSAGES).boxed();
  }

  private static long count(JsonElement parent, String distribution) {
    return parent.getAsJsonObject().getAsJsonObject(distribution).get("count").getAsLong();
  }
}
