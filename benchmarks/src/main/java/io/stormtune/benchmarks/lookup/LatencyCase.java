package io.stormtune.benchmarks.lookup;

import io.stormtune.benchmarks.Table;
import io.stormtune.redis.RedisLookupBolt;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.Ports;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testing.BoltHarness;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.Jedis;

/**
 * The time from {@code execute} to the emitter at ten tuples a second, beside a bare {@code GET} at
 * the same rate. No cluster runs, since Storm's own queues add the same to any bolt.
 */
final class LatencyCase {
  private static final int WARM_UP = 2_000;
  private static final AtomicLong ANSWERED = new AtomicLong();

  private LatencyCase() {}

  static void run(int tuples) throws InterruptedException {
    long[] bare = new long[tuples];
    long[] ours = new long[tuples];
    try (RedisServer server = RedisServer.start();
        LoopbackProxy proxy = LoopbackProxy.to(server.port());
        Jedis redis = new Jedis(Ports.LOOPBACK, proxy.port());
        BoltHarness task = BoltHarness.of(lookup(proxy.uri())).input("key").realTime().start()) {
      redis.set("key", "value");
      for (int i = 0; i < WARM_UP; i++) {
        timeOf(task);
        timeOf(redis);
      }
      proxy.delay(Duration.ofMillis(1));
      for (int i = 0; i < tuples; i++) {
        Thread.sleep(50);
        bare[i] = timeOf(redis);
        Thread.sleep(50);
        ours[i] = timeOf(task);
      }
    }
    new Table("Ten tuples a second, Redis 1 ms away, in ms", "Read", "Median", "99th percentile")
        .row("one round trip", millis(bare, 0.5), millis(bare, 0.99))
        .row("RedisLookupBolt", millis(ours, 0.5), millis(ours, 0.99))
        .print();
  }

  private static RedisLookupBolt lookup(String uri) {
    return RedisLookupBolt.reading(uri, (tuple, redis) -> redis.get(tuple.getString(0)))
        .emitting(
            new Fields("value"),
            (tuple, value, out) -> {
              out.emit(new Values(value));
              ANSWERED.set(System.nanoTime());
            })
        .build();
  }

  private static long timeOf(BoltHarness task) {
    long start = System.nanoTime();
    task.send("key");
    task.awaitSettled();
    return ANSWERED.get() - start;
  }

  private static long timeOf(Jedis redis) {
    long start = System.nanoTime();
    redis.get("key");
    return System.nanoTime() - start;
  }

  private static double millis(long[] nanos, double quantile) {
    long[] sorted = nanos.clone();
    Arrays.sort(sorted);
    return sorted[(int) Math.ceil(quantile * sorted.length) - 1] / 1e6;
  }
}
