package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Table;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import org.apache.storm.Config;
import redis.clients.jedis.Jedis;

/** How long another client of Redis is held up while a million UUIDs are forgotten. */
final class ForgettingCase {
  private static final int IDS = 1_000_000;
  private static final String RECORD = "stormtune:*";

  /** Enough to reach every part of the record in one batch, which is the worst case. */
  private static final int BURST = 2_000;

  private static final String FILL_ONE_SET =
      "for id = 1, ARGV[1] do redis.call('SADD', KEYS[1], 'id' .. id) end";

  private final Bench bench;
  private final RedisServer redis;
  private final Workload workload = Workload.zipf().withUuids();

  private ForgettingCase(Bench bench, RedisServer redis) {
    this.bench = bench;
    this.redis = redis;
  }

  static void run(Bench bench) throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      ForgettingCase test = new ForgettingCase(bench, redis);
      new Table("Redis sink: forgetting a million ids", "How", "Another client's longest PING, ms")
          .row("oncePerId, while it writes", test.whileWriting())
          .row("one set that expires", test.oneSet())
          .print();
    }
  }

  /** A sink with a short retention takes over the record, and finds all of it due. */
  private double whileWriting() throws Exception {
    remember();
    LongFunction<List<Object>> tuples = workload.tuples();
    Events events = Events.of(n -> tuples.apply(IDS + n));
    Map<String, Object> config = Map.of(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    try (var _ = bench.submit(events.spout(), sink(Duration.ofSeconds(1)), 1, config)) {
      events.awaitStart();
      return longestPingUntilForgotten(() -> events.send(BURST));
    }
  }

  private double oneSet() {
    redis.call(Jedis::flushAll);
    redis.call(client -> client.eval(FILL_ONE_SET, 1, "ids", Integer.toString(IDS)));
    redis.call(client -> client.pexpire("ids", 500));
    return longestPingWhile(
        () -> Waiting.until("the set expires", () -> redis.call(Jedis::dbSize) == 0));
  }

  private void remember() throws Exception {
    redis.call(Jedis::flushAll);
    Events events = Events.of(workload.tuples());
    Map<String, Object> config = Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, workload.pending());
    try (var _ = bench.submit(events.spout(), sink(Duration.ofMinutes(10)), 1, config)) {
      events.send(IDS);
      events.requireAllAcked();
    }
    if (remembered() < IDS) {
      throw new IllegalStateException("The record holds only " + remembered() + " ids");
    }
  }

  private RedisSinkBolt sink(Duration retention) {
    return RedisSinkBolt.oncePerId(redis.uri(), workload.idFields(), Write.COUNT.ours())
        .namespace("forgetting")
        .retention(retention)
        .recordBudget(0)
        .build();
  }

  private long remembered() {
    return redis.call(client -> client.keys(RECORD).stream().mapToLong(client::hlen).sum());
  }

  private double longestPingUntilForgotten(Runnable tenTimesASecond) {
    return longestPingWhile(() ->
        Waiting.until(
            "the ids are forgotten",
            () -> {
              tenTimesASecond.run();
              LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
              // A sink that writes still remembers its last two seconds.
              return remembered() < IDS / 20;
            }));
  }

  private double longestPingWhile(Runnable forgetting) {
    long longest = 0;
    try (Jedis client = redis.client()) {
      client.ping();
      CompletableFuture<Void> done = CompletableFuture.runAsync(forgetting);
      while (!done.isDone()) {
        long start = System.nanoTime();
        client.ping();
        longest = Math.max(longest, System.nanoTime() - start);
        LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
      }
      done.join();
    }
    return longest / 1e6;
  }
}
