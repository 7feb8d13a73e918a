package io.stormtune.redis;

import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Counter;
import io.stormtune.testing.BoltHarness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.storm.tuple.Tuple;

/**
 * One task of a sink from {@link Mode}, in a harness. Dead letters have a subscriber by default.
 */
record SinkTask(BoltHarness harness) implements AutoCloseable {
  static final Duration FLUSH_INTERVAL = Duration.ofMillis(10);
  private static final String[] FIELDS = {
    "id", "writes", "topic", "partition", "offset", "timestamp"
  };
  private static final Map<String, Long> OFFSETS_OF_OTHER_IDS = new ConcurrentHashMap<>();
  private static final AtomicLong NEXT_ID = new AtomicLong(1_000_000);

  static SinkTask start(RedisSinkBolt.Builder sink) {
    return start(sink, harness -> harness.subscribe(RedisSinkBolt.DEAD_LETTER_STREAM));
  }

  static SinkTask start(RedisSinkBolt.Builder sink, UnaryOperator<BoltHarness.Builder> setting) {
    return new SinkTask(setting.apply(BoltHarness.of(sink.build()).input(FIELDS)).start());
  }

  /** Sends a tuple with an id of its own. */
  Tuple send(Consumer<RedisWrites> writes) {
    return send(NEXT_ID.incrementAndGet(), writes);
  }

  /** Sends a tuple whose offset follows from its id, so that it is a replay in every mode. */
  Tuple send(Object id, Consumer<RedisWrites> writes) {
    return harness.send(valuesOf(id, writes));
  }

  static Object[] valuesOf(Object id, Consumer<RedisWrites> writes) {
    long offset =
        id instanceof Number number
            ? number.longValue()
            : OFFSETS_OF_OTHER_IDS.computeIfAbsent(
                String.valueOf(id), any -> NEXT_ID.incrementAndGet());
    return new Object[] {id, writes, "views", 0, offset, 0L};
  }

  /** Makes the batch that is filling due. */
  void flush() {
    harness.advance(FLUSH_INTERVAL);
  }

  /** Flushes, and waits until every tuple is acked or failed. */
  void settle() {
    flush();
    harness.awaitSettled();
  }

  void write(Consumer<RedisWrites> writes) {
    send(writes);
    settle();
  }

  void write(Object id, Consumer<RedisWrites> writes) {
    send(id, writes);
    settle();
  }

  /** Moves the clock on until this many tuples have sat out their pause and been failed. */
  List<Tuple> awaitFailed(int count) {
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> {
          harness.advance(Duration.ofMillis(100));
          return harness.failed().size() >= count;
        });
    return harness.failed();
  }

  /** Flushes, and returns the message of the first error that the sink reports. */
  String awaitError() {
    flush();
    return harness.awaitErrors(1).get(0).getMessage();
  }

  /** Waits until the sink has tried a batch again this many more times. */
  void awaitRetries(int more) {
    long goal = count("retries") + more;
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> count("retries") >= goal);
  }

  List<Tuple> deadLetters() {
    return harness.emitted().stream().map(letter -> letter.anchors().get(0)).toList();
  }

  List<String> causes() {
    return harness.emitted().stream().map(letter -> (String) letter.values().get(1)).toList();
  }

  long count(String metric) {
    return harness.metric(metric, Counter.class).getCount();
  }

  @Override
  public void close() {
    harness.close();
  }
}
