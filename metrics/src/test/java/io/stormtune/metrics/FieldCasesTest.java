package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.stormtune.batch.BatchingBolt;
import io.stormtune.grouping.TwoStageAggregation;
import io.stormtune.metrics.internal.advice.Cause;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.redis.RedisWriter;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.Ports;
import io.stormtune.testbed.RedisServer;
import io.stormtune.topology.TunedTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.utils.Utils;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Faults in real topologies, with a real Redis. Each runs three ways at once: only measured, tuned
 * and packed.
 */
@Tag("slow")
class FieldCasesTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final RedisWriter COUNT = (tuple, redis) -> redis.incrBy("count", 1);
  private static final Map<String, Long> COUNTS = new ConcurrentHashMap<>();
  private static final AtomicLong EXECUTED = new AtomicLong();

  private static LocalStorm storm;

  @TempDir Path folder;
  private final List<String> running = new ArrayList<>();
  private final TopologyBuilder builder = new TopologyBuilder();

  @BeforeAll
  static void startCluster() throws Exception {
    storm = LocalStorm.start();
  }

  @AfterAll
  static void stopCluster() throws Exception {
    storm.close();
  }

  @AfterEach
  void killAll() throws Exception {
    for (String name : running) {
      storm.kill(name);
    }
    running.clear();
  }

  @Test
  void refusedWritesAreNamedWithRedissMessage() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      redis.call(client -> client.sadd("count", "no number"));
      feed(500, RedisSinkBolt.atLeastOnce(redis.uri(), COUNT).build());

      awaitFirstAlarm(Cause.WRITES_REFUSED, "WRONGTYPE");
    }
  }

  @Test
  void aStreamThatDrainsIntoDeadLettersIsAnAlarm() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      redis.call(client -> client.sadd("count", "no number"));
      feed(500, RedisSinkBolt.atLeastOnce(redis.uri(), COUNT).build());
      builder
          .setBolt("dead", tuple -> {})
          .shuffleGrouping("work", RedisSinkBolt.DEAD_LETTER_STREAM);

      awaitFirstAlarm(Cause.DEAD_LETTERS, "WRONGTYPE");
      assertStaysSo(Duration.ofSeconds(8), Cause.DEAD_LETTERS);
    }
  }

  @Test
  void aStreamOfDuplicatesIsAnAlarm() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      feed(200, RedisSinkBolt.oncePerId(redis.uri(), new Fields("word"), COUNT).build());

      awaitFirstAlarm(Cause.DUPLICATES, "acked unwritten");
    }
  }

  @Test
  void aClosedPortIsNamedEvenWhileExecuteWaitsForRoom() throws Exception {
    int port = Ports.free();
    feed(
        2_000,
        RedisSinkBolt.atLeastOnce("redis://" + Ports.LOOPBACK + ":" + port, COUNT)
            .maxBatchSize(100)
            .build());

    awaitFirstAlarm(Cause.STORE_DOWN, ":" + port);
  }

  @Test
  void aStoreThatTakesHalfOfTheInputIsTheBottleneck() throws Exception {
    feed(2_000, BatchingBolt.of(batch -> Thread.sleep(batch.size())).build());

    awaitFirstAlarm(Cause.SLOW_STORE, "The bottleneck is");
    assertStaysSo(Duration.ofSeconds(8), Cause.SLOW_STORE);
  }

  @Test
  void aWindowWhoseWorkTakesMoreThanAllTheTimeIsNamed() throws Exception {
    builder.setSpout("words", new WordSpout(200));
    builder
        .setBolt(
            "work", new WindowCount(6_000).withTumblingWindow(BaseWindowedBolt.Duration.seconds(2)))
        .shuffleGrouping("words");

    awaitFirstAlarm(Cause.SLOW_WINDOW, "one is due every 2.0 s");
  }

  @Test
  void aLongTickIsNamed() throws Exception {
    builder.setSpout("words", new WordSpout(200));
    builder
        .setBolt("work", tuple -> Utils.sleep(TupleUtils.isTick(tuple) ? 1_500 : 0))
        .shuffleGrouping("words")
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 3);

    awaitFirstAlarm(Cause.SLOW_TICK, "Each tick takes 1.5 s");
  }

  @Test
  void aLongWindowThatKeepsUpIsHealthy() throws Exception {
    builder.setSpout("words", new WordSpout(200));
    builder
        .setBolt(
            "work", new WindowCount(0).withTumblingWindow(BaseWindowedBolt.Duration.seconds(10)))
        .shuffleGrouping("words");
    submitThreeWays();

    for (String name : running) {
      await()
          .atMost(PATIENCE)
          .ignoreExceptions()
          .until(() -> report(name).get("status").getAsString().equals("HEALTHY"));
    }
    assertStaysSo(Duration.ofSeconds(25), null);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theRecipeForAHotWordKeepsTheCountsAndRelievesTheTask(boolean windowed) throws Exception {
    builder.setSpout("words", new WordSpout(500));
    count(builder, windowed).fieldsGrouping("words", new Fields("word"));
    JsonObject advice = awaitFirstAlarm(Cause.HOT_KEY, "may keep state by key");
    killAll();
    assertThat(advice.get("recipe").getAsString().replaceAll("//.*|\\s", ""))
        .isEqualTo(
            "TwoStageAggregation.count().by(\"word\").increments().flushSize(1_000).flushInterval(Duration.ofMillis(200))"
                + ".addTo(builder,\"work-parts\",\"words\");builder.setBolt(\"work\",bolt,4).fieldsGrouping(\"work-parts\",newFields(\"word\"));");

    TopologyBuilder advised = new TopologyBuilder();
    advised.setSpout("words", new WordSpout(1_000, 4_100));
    addFirstStage(advised);
    count(advised, windowed).fieldsGrouping("work-parts", new Fields("word"));
    submit("advised", advised.createTopology(), calm());

    Map<String, Long> expected =
        LongStream.range(0, 4_100)
            .boxed()
            .collect(
                Collectors.groupingBy(n -> "advised/" + WordSpout.word(n), Collectors.counting()));
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(COUNTS).containsAllEntriesOf(expected));
    assertThat(EXECUTED.getAndSet(0)).isLessThan(expected.get("advised/the") / 10);
    COUNTS.clear();
  }

  private static void addFirstStage(TopologyBuilder builder) {
    TwoStageAggregation.count()
        .by("word")
        .increments()
        .flushSize(1_000)
        .flushInterval(Duration.ofMillis(200))
        .addTo(builder, "work-parts", "words");
  }

  private static BoltDeclarer count(TopologyBuilder builder, boolean windowed) {
    return windowed
        ? builder.setBolt(
            "work",
            new WindowCount(3_400).withTumblingWindow(BaseWindowedBolt.Duration.seconds(1)),
            4)
        : builder.setBolt("work", new RollingCount(), 4);
  }

  private void feed(int rate, IRichBolt bolt) {
    builder.setSpout("words", new WordSpout(rate));
    builder.setBolt("work", bolt).shuffleGrouping("words");
  }

  private void submitThreeWays() throws Exception {
    StormTopology measured = QueueDelay.instrument(builder.createTopology());
    submit("measured", measured, calm());
    TunedTopology tuned = TunedTopology.of("tuned", measured, new Config()).build();
    submit("tuned", tuned.stormTopology(), tuned.config());
    TunedTopology packed = TunedTopology.of("packed", measured, new Config()).packed().build();
    submit("packed", packed.stormTopology(), packed.config());
  }

  private void submit(String name, StormTopology topology, Map<String, Object> settings)
      throws Exception {
    Map<String, Object> config = new HashMap<>(settings);
    TuningReport.register(config, folder, Duration.ofSeconds(1));
    storm.submit(name, config, topology);
    running.add(name);
  }

  private static Config calm() {
    Config config = new Config();
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 2);
    return config;
  }

  private JsonObject awaitFirstAlarm(Cause cause, String words) throws Exception {
    submitThreeWays();
    Map<String, JsonObject> first = new HashMap<>();
    await()
        .atMost(PATIENCE)
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(() -> {
          for (String name : running) {
            JsonObject report = report(name);
            if (report.get("status").getAsString().equals("ALARM")) {
              first.putIfAbsent(name, report.getAsJsonArray("advice").get(0).getAsJsonObject());
            }
          }
          assertThat(first).as(texts()).containsOnlyKeys(running);
        });
    first.forEach((name, advice) -> {
      assertThat(advice.get("cause").getAsString())
          .as(name + ": " + advice)
          .isEqualTo(cause.name());
      assertThat(advice.get("subject").getAsString()).isEqualTo("work");
      assertThat(advice.toString()).contains(words);
    });
    return first.get("measured");
  }

  /** {@code cause} is that of the first alarm, or null for none. */
  private void assertStaysSo(Duration time, Cause cause) throws Exception {
    for (long end = System.nanoTime() + time.toNanos();
        System.nanoTime() - end < 0;
        Thread.sleep(500)) {
      for (String name : running) {
        JsonObject report = report(name);
        String first =
            report.get("status").getAsString().equals("ALARM")
                ? report
                    .getAsJsonArray("advice")
                    .get(0)
                    .getAsJsonObject()
                    .get("cause")
                    .getAsString()
                : "null";
        assertThat(first).as(texts()).isEqualTo(String.valueOf(cause));
      }
    }
  }

  private String texts() throws IOException {
    StringBuilder texts = new StringBuilder();
    for (String name : running) {
      texts.append(Files.readString(folder.resolve(name + ".txt")));
    }
    return texts.toString();
  }

  private JsonObject report(String name) throws IOException {
    return JsonParser.parseString(Files.readString(folder.resolve(name + ".json")))
        .getAsJsonObject();
  }

  /** Keeps its counts in the task, so that to split a word would leave each task with a part. */
  private static final class Counts {
    private final Map<String, Long> counts = new HashMap<>();
    private final String topology;

    Counts(Map<String, Object> conf) {
      topology = conf.get(Config.TOPOLOGY_NAME) + "/";
    }

    void add(Tuple tuple) {
      String key = topology + tuple.getStringByField("word");
      COUNTS.put(
          key,
          counts.merge(
              key, tuple.contains("count") ? tuple.getLongByField("count") : 1, Long::sum));
      EXECUTED.addAndGet(key.equals("advised/the") ? 1 : 0);
    }
  }

  private static final class RollingCount extends BaseBasicBolt {
    private static final long serialVersionUID = 1;
    private transient Counts counts;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      counts = new Counts(conf);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      Utils.sleep(3);
      counts.add(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  private static final class WindowCount extends BaseWindowedBolt {
    private static final long serialVersionUID = 1;
    private final long microsATuple;
    private transient Counts counts;

    WindowCount(long microsATuple) {
      this.microsATuple = microsATuple;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      counts = new Counts(conf);
    }

    @Override
    public void execute(TupleWindow window) {
      // Unlike a sleep, this does not throw when the topology is killed.
      LockSupport.parkNanos(1_000 * microsATuple * window.get().size());
      window.get().forEach(counts::add);
    }
  }
}
