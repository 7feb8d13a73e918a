package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.Waiting;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class LookupInTopologyTest extends WithRedis {
  private static final int KEYS = 500;
  private static final int TUPLES = 20_000;
  private static final AtomicInteger ALLOWED = new AtomicInteger();
  private static final AtomicInteger ACKED = new AtomicInteger();
  private static final AtomicInteger FAILED = new AtomicInteger();
  private static final Queue<List<Object>> RESULTS = new ConcurrentLinkedQueue<>();
  private static final Queue<Object> LETTERS = new ConcurrentLinkedQueue<>();
  @AutoClose private static LocalStorm storm;

  @BeforeAll
  static void startStorm() throws Exception {
    storm = LocalStorm.start();
  }

  @BeforeEach
  void fill() {
    List.of(ALLOWED, ACKED, FAILED).forEach(count -> count.set(0));
    RESULTS.clear();
    LETTERS.clear();
    IntStream.range(1, KEYS).forEach(key -> redis.set("k" + key, "v" + key));
    redis.sadd("k0", "the wrong type");
  }

  /** The cache holds half of the keys, so that hits and misses take turns. */
  @ParameterizedTest
  @CsvSource({"false, 1", "true, 1", "true, 2"})
  void throughAnOutageEachTupleIsEmittedOnceAndInOrder(boolean packed, int workers)
      throws Exception {
    TunedTopologyBuilder builder = topology(KEYS / 2, 1).workers(workers);
    try (LocalStorm.Running running = submit(packed ? builder.packed() : builder)) {
      allow(TUPLES / 2);
      server.freeze();
      ALLOWED.set(TUPLES);
      Thread.sleep(1_000);
      server.thaw();
      allow(TUPLES);
    }

    assertThat(FAILED).hasValue(0);
    assertThat(LETTERS).hasSize(TUPLES / KEYS).containsOnly(List.of("n", "key"));
    assertThat(List.copyOf(RESULTS))
        .isEqualTo(
            IntStream.range(0, TUPLES)
                .filter(n -> n % KEYS != 0)
                .mapToObj(n -> List.of(n, "v" + n % KEYS))
                .toList());
  }

  @Test
  void theTasksOfAWorkerShareOneCache() throws Exception {
    try (LocalStorm.Running running = submit(topology(KEYS, 3))) {
      allow(KEYS);
      redis.flushAll();
      allow(4 * KEYS);
    }

    assertThat(RESULTS)
        .filteredOn(result -> (Integer) result.get(0) % KEYS != 0)
        .hasSize(4 * (KEYS - 1))
        .allMatch(result -> result.get(1) != null);
  }

  private TunedTopologyBuilder topology(int cached, int tasks) {
    RedisLookupBolt lookup =
        RedisLookupBolt.reading(
                RedisEndpoint.standalone(server.uri()).timeout(Duration.ofMillis(300)).build(),
                (tuple, reads) -> reads.get(tuple.getStringByField("key")))
            .emitting(
                new Fields("n", "value"),
                (tuple, value, out) -> out.emit(new Values(tuple.getValue(0), value)))
            .cache(cached, Duration.ofHours(1))
            .build();
    return TunedTopology.named("lookup")
        .spout("numbers", new Numbers(), 1)
        .bolt("lookup", lookup, tasks)
        .from("numbers", new Fields("n"))
        .bolt("results", LookupInTopologyTest::keepResult, 1)
        .from("lookup")
        .bolt("letters", LookupInTopologyTest::keepLetter, 1)
        .from("lookup", RedisLookupBolt.DEAD_LETTER_STREAM);
  }

  private static LocalStorm.Running submit(TunedTopologyBuilder builder) throws Exception {
    TunedTopology topology = builder.build();
    return storm.submit(topology.name(), topology.config(), topology.stormTopology());
  }

  private static void allow(int tuples) {
    ALLOWED.set(tuples);
    Waiting.until(tuples + " tuples are settled", () -> ACKED.get() + FAILED.get() == tuples);
  }

  private static void keepResult(Tuple result) {
    RESULTS.add(result.getValues());
  }

  private static void keepLetter(Tuple letter) {
    LETTERS.add(letter.getValueByField("fields"));
  }

  private static final class Numbers extends BaseRichSpout {
    private transient SpoutOutputCollector collector;
    private int next;

    @Override
    public void open(
        Map<String, Object> config, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
    }

    @Override
    public void nextTuple() {
      if (next < ALLOWED.get()) {
        collector.emit(new Values(next, "k" + next % KEYS), next);
        next++;
      }
    }

    @Override
    public void ack(Object id) {
      ACKED.incrementAndGet();
    }

    @Override
    public void fail(Object id) {
      FAILED.incrementAndGet();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key"));
    }
  }
}
