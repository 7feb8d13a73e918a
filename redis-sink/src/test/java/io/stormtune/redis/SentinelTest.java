package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.RedisSentinels;
import io.stormtune.testbed.RedisServer;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

@Tag("slow")
class SentinelTest {
  private static final Consumer<RedisWrites> COUNT = writes -> writes.incrBy("n", 1);
  private static RedisSentinels redis;

  @BeforeAll
  static void startServers() {
    redis = RedisSentinels.start();
  }

  @AfterAll
  static void stopServers() {
    redis.close();
  }

  @BeforeEach
  void empty() {
    redis.primary().call(Jedis::flushAll);
  }

  @Test
  void writesFollowAFailover() {
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(Endpoints.of(redis).build()))) {
      task.write(COUNT);
      redis.failover();
      task.write(COUNT);
    }
    assertThat(redis.primary().<String>call(client -> client.get("n"))).isEqualTo("2");
  }

  @InEveryMode
  void anAckWaitsForTheReplica(Mode mode) {
    assertWaitsForTheReplica(mode.to(Endpoints.of(redis).waitForReplicas(1).build()));
  }

  @InEveryMode
  void anAckWaitsForTheReplicaByDefault(Mode mode) {
    assertWaitsForTheReplica(mode.to(Endpoints.of(redis).build()));
  }

  private static void assertWaitsForTheReplica(RedisSinkBolt.Builder sink) {
    RedisServer replica = redis.replica();
    try (SinkTask task = SinkTask.start(sink)) {
      replica.freeze();
      task.send(COUNT);
      try {
        assertThat(task.awaitError()).contains("0 of 1 replicas");
        assertThat(task.harness().acked()).isEmpty();
      } finally {
        replica.thaw();
      }

      task.harness().awaitAcked(1);
    }
    assertThat(replica.<String>call(client -> client.get("n"))).isEqualTo("1");
  }

  @Test
  void anUnknownPrimaryIsNamed() {
    String sentinel = redis.sentinels().get(0).address().toString();
    try (SinkTask task =
        SinkTask.start(Mode.AT_LEAST_ONCE.to(RedisEndpoint.sentinel("typo", sentinel).build()))) {
      task.send(COUNT);

      assertThat(task.awaitError()).contains("typo", sentinel);
    }
  }
}
