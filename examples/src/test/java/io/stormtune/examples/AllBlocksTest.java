package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.grouping.SkewAwareGrouping;
import io.stormtune.metrics.QueueDelay;
import io.stormtune.metrics.TuningReport;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import io.stormtune.topology.TunedTopology;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import javax.management.ObjectName;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** Runs the README's topology, which has all four blocks. */
@Tag("slow")
class AllBlocksTest {
  private static final Fields FIELDS =
      new Fields("topic", "partition", "offset", "timestamp", "page");
  private static final int VIEWS = 200;

  @AutoClose private final RedisServer server = RedisServer.start();
  @AutoClose private final Jedis client = server.client();
  @TempDir private Path reportFolder;

  @Test
  void submittingAndKillingItTwentyTimesCountsOnceAndLeaksNothing() throws Exception {
    Map<String, Long> before = ourObjects();

    runInOneCluster(20);

    assertThat(client.hgetAll("views")).isEqualTo(Map.of("/home", "180", "/docs", "20"));
    // A LocalCluster keeps its dead workers reachable, so objects are counted after its end. What
    // is new then is constants, and whatever each topology has leaked.
    await().untilAsserted(() -> assertFewMoreThan(before));
  }

  private static void assertFewMoreThan(Map<String, Long> before) throws Exception {
    assertThat(ourObjects())
        .allSatisfy((type, count) ->
            assertThat(count - before.getOrDefault(type, 0L)).as(type).isLessThan(20));
  }

  private void runInOneCluster(int times) throws Exception {
    try (LocalStorm storm = LocalStorm.start()) {
      for (int i = 0; i < times; i++) {
        runOnce(storm);
        await().until(() -> ourThreads().isEmpty() && client.clientList().lines().count() == 1);
      }
    }
  }

  private static List<String> ourThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("stormtune"))
        .toList();
  }

  private void runOnce(LocalStorm storm) throws Exception {
    List<Values> views =
        LongStream.range(0, VIEWS)
            .mapToObj(n ->
                new Values(
                    n % 2 == 0 ? "web" : "app", 0, n / 2, n, n % 10 == 0 ? "/docs" : "/home"))
            .toList();
    FixedTupleSpout spout = new FixedTupleSpout(views, FIELDS);
    TunedTopology topology = topology(server.uri(), spout, reportFolder);
    try (var _ = storm.submit(topology.name(), topology.config(), topology.stormTopology())) {
      await().atMost(Duration.ofMinutes(1)).until(() -> spout.getCompleted() == VIEWS);
    }
  }

  private static TunedTopology topology(String redisUri, IRichSpout spout, Path reportFolder) {
    RedisSinkBolt sink =
        RedisSinkBolt.oncePerOffset(
                redisUri,
                "views",
                (tuple, redis) -> redis.hincrBy("views", tuple.getStringByField("page"), 1))
            .build();

    TunedTopology topology =
        TunedTopology.named("views")
            .spout("events", spout, 1)
            .bolt("parse", new ParseBolt(), 4)
            .from("events")
            .bolt("store", sink, 2)
            .from("parse", SkewAwareGrouping.on("page"))
            .with(QueueDelay::instrument)
            .configure(config -> TuningReport.register(config, reportFolder))
            .build();
    return topology;
  }

  /** Counts the live instances of the library's classes, after a collection. */
  private static Map<String, Long> ourObjects() throws Exception {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {null},
                new String[] {String[].class.getName()});
    return histogram
        .toString()
        .lines()
        .filter(line -> line.contains(" io.stormtune."))
        .map(line -> line.strip().split("\\s+"))
        .filter(row -> !row[3].contains("Lambda") && !isEnum(row[3]))
        .collect(Collectors.toMap(row -> row[3], row -> Long.valueOf(row[1])));
  }

  private static boolean isEnum(String className) {
    try {
      return Class.forName(className).isEnum();
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  private static final class ParseBolt extends BaseBasicBolt {
    @Override
    public void execute(Tuple view, BasicOutputCollector collector) {
      collector.emit(view.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
    }
  }
}
