package io.stormtune.redis;

import com.codahale.metrics.Counter;
import io.stormtune.testing.BoltHarness;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** One task of a lookup in a harness. Tuples carry their own reads, and each emits its result. */
record LookupTask(BoltHarness harness) implements AutoCloseable {
  static RedisLookupBolt.Builder<Object> from(String uri) {
    return from(RedisEndpoint.standalone(uri).build());
  }

  static RedisLookupBolt.Builder<Object> from(RedisEndpoint endpoint) {
    return RedisLookupBolt.reading(endpoint, LookupTask::readWhatTheTupleCarries)
        .emitting(new Fields("result"), (tuple, result, out) -> out.emit(new Values(result)));
  }

  /** What is sent between two calls of {@link #results} makes one batch. */
  static LookupTask batching(RedisLookupBolt.Builder<Object> lookup) {
    return start(lookup.flushSize(10_000));
  }

  static LookupTask start(RedisLookupBolt.Builder<Object> lookup) {
    return new LookupTask(
        BoltHarness.of(lookup.build())
            .input("read")
            .subscribe(RedisLookupBolt.DEAD_LETTER_STREAM)
            .start());
  }

  Tuple send(Function<RedisReads, RedisRead<?>> read) {
    return harness.send(read);
  }

  /** Sends a {@code get} for each of the keys {@code prefix0} and so on. */
  void sendGets(String prefix, int keys) {
    IntStream.range(0, keys).forEach(i -> send(redis -> redis.get(prefix + i)));
  }

  /** Returns the result of one read. */
  Object read(Function<RedisReads, RedisRead<?>> read) {
    int before = harness.emitted(Utils.DEFAULT_STREAM_ID).size();
    send(read);
    return results().get(before);
  }

  /** Waits until every tuple is settled, and returns all results so far. */
  List<Object> results() {
    harness.advance(Duration.ofMillis(10));
    harness.awaitSettled();
    return harness.emitted(Utils.DEFAULT_STREAM_ID).stream().map(e -> e.values().get(0)).toList();
  }

  List<String> causes() {
    return harness.emitted(RedisLookupBolt.DEAD_LETTER_STREAM).stream()
        .map(letter -> (String) letter.values().get(1))
        .toList();
  }

  long count(String metric) {
    return harness.metric(metric, Counter.class).getCount();
  }

  @Override
  public void close() {
    harness.close();
  }

  @SuppressWarnings("unchecked")
  private static RedisRead<Object> readWhatTheTupleCarries(Tuple tuple, RedisReads redis) {
    return ((Function<RedisReads, RedisRead<Object>>) tuple.getValue(0)).apply(redis);
  }
}
