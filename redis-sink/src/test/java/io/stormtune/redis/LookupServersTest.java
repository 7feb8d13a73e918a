package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.Certificates;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisSentinels;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.TlsRedis;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.RedisClusterClient;

/** The lookup on each kind of deployment, and while it is in trouble. */
class LookupServersTest {
  private static final int KEYS = 50;
  private static final List<String> VALUES =
      IntStream.range(0, KEYS).mapToObj(i -> "v" + i).toList();

  @Test
  void anOutageHoldsTuplesAndThenEmitsEachOnceInOrder() {
    try (RedisServer server = RedisServer.start();
        LoopbackProxy proxy = LoopbackProxy.to(server.port());
        LookupTask task =
            LookupTask.start(
                LookupTask.from(
                    RedisEndpoint.standalone(proxy.uri())
                        .timeout(Duration.ofMillis(200))
                        .build()))) {
      fill(server);
      server.freeze();
      task.sendGets("k", KEYS);
      assertThat(task.harness().awaitErrors(1).get(0)).hasMessageContaining("timed out");
      assertThat(task.harness().pending()).hasSize(KEYS);

      proxy.loseNextReply();
      server.thaw();

      assertThat(task.results()).isEqualTo(VALUES);
      assertThat(task.harness().failed()).isEmpty();
    }
  }

  @Test
  void pastTheMessageTimeoutAHeldTupleIsFailedOnceAndNeverEmitted() {
    try (RedisServer server = RedisServer.start();
        LookupTask task = LookupTask.start(LookupTask.from(server.uri()))) {
      server.kill();
      Tuple old = task.send(redis -> redis.exists("k"));
      task.harness().awaitErrors(1);
      task.harness().advance(Duration.ofSeconds(31));
      task.harness().awaitFailed(1);
      server.restart();

      task.send(redis -> redis.scard("k"));

      assertThat(task.results()).containsExactly(0L);
      assertThat(task.harness().failed()).containsExactly(old);
    }
  }

  @Test
  void aHitWaitsBehindAnEarlierMiss() {
    try (RedisServer server = RedisServer.start();
        LookupTask task =
            LookupTask.start(LookupTask.from(server.uri()).cache(10, Duration.ofHours(1)))) {
      fill(server);
      task.read(redis -> redis.get("k0"));
      server.freeze();
      task.send(redis -> redis.get("k1"));
      task.send(redis -> redis.get("k0"));
      assertThat(task.harness().pending()).hasSize(2);

      server.thaw();

      assertThat(task.results()).containsExactly("v0", "v1", "v0");
    }
  }

  @Test
  void aServerThatRefusesExistsStillAnswersMisses() {
    try (RedisServer server = RedisServer.start();
        LookupTask task = LookupTask.batching(LookupTask.from(server.uri()))) {
      server.call(redis -> redis.aclSetUser("default", "-exists"));
      for (int batch = 1; batch <= 10; batch++) {
        task.sendGets("missing", 5);

        assertThat(task.results()).hasSize(5 * batch).containsOnlyNulls();
      }
      assertThat(task.count("retries")).isOne();
    }
  }

  @Test
  void readsGoOverTls(@TempDir Path folder) {
    Certificates certificates = Certificates.createIn(folder);
    try (TlsRedis redis = TlsRedis.start(certificates);
        LookupTask task =
            LookupTask.start(
                LookupTask.from(
                    RedisEndpoint.standalone(redis.uri())
                        .trustedCertificates(certificates.ca())
                        .build()))) {
      fill(redis.server());
      task.sendGets("k", KEYS);

      assertThat(task.results()).isEqualTo(VALUES);
    }
  }

  @Test
  @Tag("slow")
  void readsFollowSentinelToANewPrimary() {
    try (RedisSentinels redis = RedisSentinels.start();
        LookupTask task = LookupTask.start(LookupTask.from(Endpoints.of(redis).build()))) {
      assertThat(task.read(reads -> reads.get("k0"))).isNull();
      redis.crashPrimary();
      fill(redis.primary());

      assertThat(task.read(reads -> reads.get("k0"))).isEqualTo("v0");
    }
  }

  @Test
  @Tag("slow")
  void readsFindTheirKeysOnAClusterAlsoWhileASlotMoves() {
    try (RedisCluster cluster = RedisCluster.start();
        RedisClusterClient redis = cluster.client();
        LookupTask task = LookupTask.batching(LookupTask.from(Endpoints.of(cluster).build()))) {
      for (int i = 0; i < KEYS; i++) {
        redis.set("k" + i, "v" + i);
        redis.set("{tag}" + i, "v" + i);
        redis.hset("{tag}hash", "f" + i, "v" + i);
      }
      assertReadsEverything(task);

      RedisCluster.SlotMove move = cluster.beginMove(RedisCluster.slotOf("tag"));
      move.moveKeys(KEYS / 2);
      assertReadsEverything(task);
      move.moveKeys(KEYS);
      assertReadsEverything(task);
      move.finish();
      assertReadsEverything(task);

      assertThat(task.harness().errors()).isEmpty();
      try (LookupTask byUri = LookupTask.batching(LookupTask.from(cluster.nodes().get(0).uri()))) {
        assertReadsEverything(byUri);
      }
    }
  }

  private static void assertReadsEverything(LookupTask task) {
    int before = task.results().size();
    task.sendGets("k", KEYS);
    task.sendGets("{tag}", KEYS);
    IntStream.range(0, KEYS).forEach(i -> task.send(redis -> redis.hget("{tag}hash", "f" + i)));
    task.send(redis -> redis.get("{tag}missing"));

    List<Object> results = task.results();
    for (int part = 0; part < 3; part++) {
      int start = before + part * KEYS;
      assertThat(results.subList(start, start + KEYS)).isEqualTo(VALUES);
    }
    assertThat(results).hasSize(before + 3 * KEYS + 1).last().isNull();
  }

  private static void fill(RedisServer server) {
    IntStream.range(0, KEYS).forEach(i -> server.call(redis -> redis.set("k" + i, "v" + i)));
  }
}
