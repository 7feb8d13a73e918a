package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisSentinels;
import io.stormtune.testbed.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.commands.JedisCommands;

/**
 * Counts events while things go wrong. For the long form, see docs/exactly-once.md.
 *
 * <p>The sources replay, so {@code atLeastOnce} must overcount. That shows that the same faults
 * would fail the other modes if their record were taken out.
 */
@Tag("slow")
class FaultTest {
  private static final int EVENTS = Integer.getInteger("stormtune.events", 20_000);
  private static final int FAULTS = Integer.getInteger("stormtune.faults", 12);
  private static final long SEED = Long.getLong("stormtune.seed", 1);
  private static final Duration TIMEOUT = Duration.ofMillis(300);
  private static final String[] DURABLE = {"--appendonly", "yes", "--appendfsync", "always"};

  @InEveryMode
  void oneServer(Mode mode) {
    try (RedisServer server = RedisServer.start(DURABLE);
        LoopbackProxy proxy = LoopbackProxy.to(server.port());
        ReplayingSource source = source(mode, RedisEndpoint.standalone(proxy.uri()))) {
      run(
          source,
          FAULTS,
          List.of(
              proxy::loseNextReply,
              proxy::cutConnections,
              server::restart,
              () -> meanwhile(server::freeze, server::thaw),
              () -> meanwhile(() -> limitMemory(server, 1), () -> limitMemory(server, 0)),
              () -> server.call(Jedis::scriptFlush)));

      try (Jedis redis = server.client()) {
        check(mode, source, redis);
      }
    }
  }

  @InEveryMode
  void cluster(Mode mode) {
    Random random = new Random(SEED);
    try (RedisCluster cluster = RedisCluster.start(DURABLE);
        ReplayingSource source = source(mode, Endpoints.of(cluster))) {
      run(
          source,
          FAULTS / 2,
          List.of(
              () -> cluster.moveSlot(RedisCluster.slotOf("total")),
              () -> {
                String key = "counter" + random.nextInt(ReplayingSource.COUNTERS);
                RedisCluster.SlotMove move = cluster.beginMove(RedisCluster.slotOf(key));
                meanwhile(() -> move.moveKeys(1), move::finish);
              },
              () -> {
                cluster.nodes().get(random.nextInt(3)).restart();
                cluster.awaitHealthy();
              }));

      try (RedisClusterClient redis = cluster.client()) {
        check(mode, source, redis);
      }
    }
  }

  @InEveryMode
  void sentinel(Mode mode) {
    try (RedisSentinels servers = RedisSentinels.start();
        ReplayingSource source = source(mode, Endpoints.of(servers).waitForReplicas(1))) {
      run(source, Math.max(2, FAULTS / 10), List.of(servers::crashPrimary, servers::failover));

      try (Jedis redis = servers.primary().client()) {
        check(mode, source, redis);
      }
    }
  }

  private static ReplayingSource source(Mode mode, RedisEndpoint.Builder endpoint) {
    return new ReplayingSource(
        mode.to(endpoint.timeout(TIMEOUT).build(), ReplayingSource::count), SEED);
  }

  /** Lets each fault happen while a share of the events is trickling in. */
  private static void run(ReplayingSource source, int count, List<Runnable> kinds) {
    Random random = new Random(SEED);
    List<Runnable> faults = new ArrayList<>();
    while (faults.size() < count) {
      faults.add(kinds.get(faults.size() % kinds.size()));
    }
    Collections.shuffle(faults, random);
    for (Runnable fault : faults) {
      int share = EVENTS / count;
      source.send(share / 4);
      CompletableFuture<Void> happening = CompletableFuture.runAsync(fault);
      int left = share - share / 4;
      for (int step = Math.max(1, share / 500); left > step && !happening.isDone(); left -= step) {
        source.send(step);
        LockSupport.parkNanos(2_000_000);
      }
      happening.join();
      source.send(left);
      if (random.nextInt(3) == 0) {
        source.restartATask();
      }
    }
    source.finish();
  }

  private static void meanwhile(Runnable begin, Runnable end) {
    begin.run();
    LockSupport.parkNanos(TIMEOUT.multipliedBy(2).toNanos());
    end.run();
  }

  private static void limitMemory(RedisServer server, int bytes) {
    server.call(redis -> redis.configSet("maxmemory", Integer.toString(bytes)));
  }

  private static void check(Mode mode, ReplayingSource source, JedisCommands redis) {
    Map<String, Long> expected = source.expectedCounts();
    Map<String, Long> actual = new TreeMap<>();
    for (String key : expected.keySet()) {
      actual.put(
          key, Long.valueOf(key.equals("total") ? redis.hget(key, "events") : redis.get(key)));
    }
    System.out.printf("%s counted %d of %d%n", mode, actual.get("total"), expected.get("total"));
    if (mode.isExact()) {
      assertThat(actual).isEqualTo(expected);
    } else {
      assertThat(actual)
          .allSatisfy((key, n) -> assertThat(n).isGreaterThanOrEqualTo(expected.get(key)));
      assertThat(actual).isNotEqualTo(expected);
    }
  }
}
