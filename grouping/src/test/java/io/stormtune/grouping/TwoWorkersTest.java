package io.stormtune.grouping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.Waiting;
import io.stormtune.testbed.Zipf;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TwoWorkersTest {
  private static final int[] KEYS = Zipf.draw(6_000, 300, 1.5, 1);
  private static final AtomicInteger ACKED = new AtomicInteger();
  private static final AtomicInteger FAILED = new AtomicInteger();
  private static final AtomicBoolean REFUSE = new AtomicBoolean();
  private static final Map<String, Long> RESULTS = new ConcurrentHashMap<>();
  private static final Set<Integer> PORTS = ConcurrentHashMap.newKeySet();
  private static final AtomicLong FIRST_FAILURE = new AtomicLong();
  private static LocalStorm storm;

  @BeforeAll
  static void start() throws Exception {
    storm = LocalStorm.start();
  }

  @AfterAll
  static void stop() throws Exception {
    storm.close();
  }

  @Test
  void totalsEqualADirectCountForKeysOfEveryKind() throws Exception {
    Map<String, Long> direct = directCount();
    IntStream.of(KEYS).forEach(key -> direct.merge(-key + "/" + key, 3L, Long::sum));
    run(
        "totals",
        direct,
        builder -> {
          TwoStageAggregation.count().by("page").tasks(6, 2).addTo(builder, "views", "events");
          TwoStageAggregation.sum("size")
              .by("id", "bytes")
              .tasks(2, 3)
              .addTo(builder, "sizes", "events");
          builder
              .setBolt("show", TwoWorkersTest::keepLatest)
              .shuffleGrouping("views")
              .shuffleGrouping("sizes");
        });

    assertThat(FAILED).hasValue(0);
    assertThat(PORTS).hasSize(2);
  }

  @Test
  void bigIntegersAreSummedWithNoRegistration() throws Exception {
    run(
        "big",
        directCount(),
        builder -> {
          TwoStageAggregation.sum("one").by("page").tasks(4, 2).addTo(builder, "views", "events");
          builder.setBolt("show", TwoWorkersTest::keepLatest).shuffleGrouping("views");
        });

    assertThat(FAILED).hasValue(0);
  }

  @Test
  void aConsumerThatFailsOneKeyForThreeSecondsEndsWithItsExactTotal() throws Exception {
    run(
        "failing",
        directCount(),
        builder -> {
          TwoStageAggregation.count().by("page").addTo(builder, "views", "events");
          builder.setBolt("show", TwoWorkersTest::failOneKeyAtFirst).shuffleGrouping("views");
        });

    assertThat(FIRST_FAILURE).doesNotHaveValue(0);
    assertThat(FAILED).hasValue(0);
  }

  @Test
  void incrementsThatAStoreRefusesAreReplayedAndCountedOnce() throws Exception {
    REFUSE.set(true);
    run(
        "increments",
        directCount(),
        builder -> {
          TwoStageAggregation.count().by("page").increments().addTo(builder, "views", "events");
          builder.setBolt("store", TwoWorkersTest::addUp).shuffleGrouping("views");
        });

    assertThat(FAILED).hasPositiveValue();
  }

  private static void keepLatest(Tuple total) {
    String key =
        total.contains("page")
            ? total.getStringByField("page")
            : total.getValueByField("id") + "/" + new String(total.getBinary(1), UTF_8);
    RESULTS.put(key, ((Number) total.getValue(total.size() - 1)).longValue());
  }

  private static void failOneKeyAtFirst(Tuple total) {
    if (total.getString(0).equals("page-" + KEYS[0])) {
      FIRST_FAILURE.compareAndSet(0, System.currentTimeMillis());
      if (System.currentTimeMillis() - FIRST_FAILURE.get() < 3_000) {
        throw new FailedException();
      }
    }
    keepLatest(total);
  }

  private static void addUp(Tuple increment) {
    if (REFUSE.getAndSet(false)) {
      throw new FailedException();
    }
    RESULTS.merge(increment.getString(0), increment.getLongByField("count"), Long::sum);
  }

  private static Map<String, Long> directCount() {
    Map<String, Long> direct = new HashMap<>();
    IntStream.of(KEYS).forEach(key -> direct.merge("page-" + key, 1L, Long::sum));
    return direct;
  }

  private static void run(String name, Map<String, Long> expected, Consumer<TopologyBuilder> bolts)
      throws Exception {
    ACKED.set(0);
    FAILED.set(0);
    RESULTS.clear();
    PORTS.clear();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("events", new Events(), 2);
    bolts.accept(builder);
    Config config = new Config();
    config.setNumWorkers(2);
    config.setMaxSpoutPending(1_000);
    config.setMessageTimeoutSecs(30);
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 2);
    storm.submit(name, config, builder.createTopology());
    try {
      Waiting.until("all events are acked", () -> ACKED.get() == KEYS.length);
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(() -> assertThat(RESULTS).isEqualTo(expected));
    } finally {
      storm.kill(name);
    }
  }

  /** One task sends each id as an {@code Integer}, and the other as a {@code Long}. */
  private static final class Events extends BaseRichSpout {
    private final Queue<Integer> due = new ArrayDeque<>();
    private transient SpoutOutputCollector collector;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
      PORTS.add(context.getThisWorkerPort());
      IntStream.iterate(context.getThisTaskIndex(), i -> i < KEYS.length, i -> i + 2)
          .forEach(due::add);
    }

    @Override
    public void nextTuple() {
      Integer event = due.poll();
      if (event != null) {
        int key = KEYS[event];
        Object id = event % 2 == 0 ? (Object) (-key) : (Object) (long) -key;
        collector.emit(
            new Values("page-" + key, id, ("" + key).getBytes(UTF_8), 3, BigInteger.ONE), event);
      }
    }

    @Override
    public void ack(Object event) {
      ACKED.incrementAndGet();
    }

    @Override
    public void fail(Object event) {
      FAILED.incrementAndGet();
      due.add((Integer) event);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("page", "id", "bytes", "size", "one"));
    }
  }
}
