package io.stormtune.examples;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.grouping.SkewAwareGrouping;
import io.stormtune.grouping.TwoStageAggregation;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The sink, the grouping and the aggregation keep their promises packed, on two workers. */
@Tag("slow")
class PackedBlocksTest {
  private static final int VIEWS = 50_000;
  private static final String HOT = "/home";
  private static final Map<String, Long> EXPECTED =
      LongStream.range(0, VIEWS).boxed().collect(groupingBy(PackedBlocksTest::pageOf, counting()));

  private static final Set<Long> ACKED = ConcurrentHashMap.newKeySet();
  private static final Set<Long> FAILED = ConcurrentHashMap.newKeySet();
  private static final Map<String, Long> SEEN = new ConcurrentHashMap<>();

  @AutoClose private static LocalStorm storm;

  private final TopologyBuilder builder = new TopologyBuilder();

  @BeforeAll
  static void startStorm() throws Exception {
    storm = LocalStorm.start();
  }

  @BeforeEach
  void addTheSpout() {
    ACKED.clear();
    FAILED.clear();
    SEEN.clear();
    builder.setSpout("views", new Views());
  }

  @Test
  void theSinkCountsEachOffsetOnceThoughSomeAreReplayedAndOneIsRejected() throws Exception {
    try (RedisServer server = RedisServer.start()) {
      RedisSinkBolt sink =
          RedisSinkBolt.oncePerOffset(
                  server.uri(),
                  "views",
                  (view, redis) -> {
                    if (view.getLongByField("offset") == 2) {
                      throw new IllegalArgumentException("a bad tuple");
                    }
                    redis.hincrBy("views", view.getStringByField("page"), 1);
                  })
              .build();
      builder.setBolt("store", sink, 4).shuffleGrouping("views");
      builder.setBolt("flaky", new FailsSomeOnce(), 2).shuffleGrouping("views");
      builder
          .setBolt("dead", letter -> SEEN.merge("dead letters", 1L, Long::sum))
          .shuffleGrouping("store", RedisSinkBolt.DEAD_LETTER_STREAM);

      runPacked();

      Map<String, String> counts = new HashMap<>();
      EXPECTED.forEach((page, n) -> counts.put(page, "" + (page.equals(pageOf(2)) ? n - 1 : n)));
      assertThat(server.<Map<String, String>>call(redis -> redis.hgetAll("views")))
          .isEqualTo(counts);
      assertThat(FAILED).hasSize(VIEWS / 100).allMatch(offset -> offset % 100 == 1);
      assertThat(SEEN).containsExactly(Map.entry("dead letters", 1L));
    }
  }

  @Test
  void theGroupingSpreadsAHotKeyEvenly() throws Exception {
    int tasks = 8;
    builder
        .setBolt("count", new CountsByTask(), tasks)
        .customGrouping("views", SkewAwareGrouping.on("page"));

    runPacked();

    assertThat(SEEN.values().stream().mapToLong(n -> n).sum()).isEqualTo(VIEWS);
    assertThat(SEEN.values()).hasSize(tasks).allMatch(n -> n < 1.2 * VIEWS / tasks);
  }

  @Test
  void theAggregationArrivesAtEachTotal() throws Exception {
    TwoStageAggregation.count().by("page").tasks(4, 2).addTo(builder, "totals", "views");
    builder
        .setBolt("show", total -> SEEN.put(total.getString(0), total.getLongByField("count")))
        .fieldsGrouping("totals", new Fields("page"));

    try (var _ = submitPacked()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(SEEN).isEqualTo(EXPECTED));
      awaitAcks();
    }
    assertThat(FAILED).isEmpty();
  }

  private void runPacked() throws Exception {
    try (var _ = submitPacked()) {
      awaitAcks();
    }
  }

  private static void awaitAcks() {
    await().atMost(Duration.ofMinutes(1)).until(() -> ACKED.size() == VIEWS);
  }

  private LocalStorm.Running submitPacked() throws Exception {
    Config config = new Config();
    config.setNumWorkers(2);
    TunedTopology packed =
        TunedTopology.of("blocks", builder.createTopology(), config).packed().build();
    assertThat(packed.explain()).contains("is packed").doesNotContain("is not packed");
    return storm.submit(packed.name(), packed.config(), packed.stormTopology());
  }

  /** Half of all views are of one page. */
  private static String pageOf(long offset) {
    return offset % 2 == 0 ? HOT : "/page/" + offset % 999;
  }

  private static final class Views extends BaseRichSpout {
    private final Queue<Long> unsent = new ArrayDeque<>();
    private transient SpoutOutputCollector collector;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
      LongStream.range(0, VIEWS).forEach(unsent::add);
    }

    @Override
    public void nextTuple() {
      Long offset = unsent.poll();
      if (offset != null) {
        collector.emit(new Values("views", 0, offset, offset, pageOf(offset)), offset);
      }
    }

    @Override
    public void ack(Object offset) {
      ACKED.add((Long) offset);
    }

    @Override
    public void fail(Object offset) {
      FAILED.add((Long) offset);
      unsent.add((Long) offset);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("topic", "partition", "offset", "timestamp", "page"));
    }
  }

  private static final class FailsSomeOnce extends BaseBasicBolt {
    @Override
    public void execute(Tuple view, BasicOutputCollector collector) {
      long offset = view.getLongByField("offset");
      if (offset % 100 == 1 && !FAILED.contains(offset)) {
        throw new FailedException();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  private static final class CountsByTask extends BaseBasicBolt {
    private String task;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      task = "task " + context.getThisTaskId();
    }

    @Override
    public void execute(Tuple view, BasicOutputCollector collector) {
      SEEN.merge(task, 1L, Long::sum);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
