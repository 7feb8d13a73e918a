package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClusterClient;

class ClusterTest {
  private static RedisCluster cluster;

  @BeforeAll
  static void startCluster() {
    cluster = RedisCluster.start();
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @BeforeEach
  void empty() {
    cluster.awaitHealthy();
    cluster.flushAll();
  }

  @InBothModes
  void aTupleMayWriteToManySlots(Mode mode) {
    try (SinkTask task = start(mode);
        RedisClusterClient redis = cluster.client()) {
      for (int i = 0; i < 500; i++) {
        String key = "k" + i;
        task.send(
            writes -> {
              writes.set(key, key);
              writes.incrBy("n", 1);
              writes.del("gone" + key, "also gone");
              writes.publish("news", key);
            });
      }
      task.settle();

      assertThat(task.harness().errors()).isEmpty();
      assertThat(redis.get("n")).isEqualTo("500");
      assertThat(IntStream.range(0, 500)).allMatch(i -> redis.get("k" + i).equals("k" + i));
    }
  }

  @Test
  void setsInOneSlotAreFused() {
    cluster.ownerOf("{user}").call(Jedis::configResetStat);
    try (SinkTask task = start(Mode.AT_LEAST_ONCE)) {
      List.of("{user}a", "{user}b", "{user}c").forEach(key -> task.send(w -> w.set(key, "v")));
    }
    assertThat(cluster.ownerOf("{user}").<String>call(node -> node.info("commandstats")))
        .contains("cmdstat_mset:calls=1,");
  }

  @InBothModes
  void writesFollowASlotThroughItsMove(Mode mode) {
    List<String> keys = List.of("{m}a", "{m}b", "{m}c", "{m}d");
    try (SinkTask task = start(mode);
        RedisClusterClient redis = cluster.client()) {
      keys.forEach(key -> task.write(key, writes -> writes.incrBy(key, 1)));

      RedisCluster.SlotMove move = cluster.beginMove(RedisCluster.slotOf("{m}"));
      move.moveKeys(2);
      for (String key : keys) {
        task.send(
            writes -> {
              writes.incrBy(key, 1);
              writes.set(key + "new", "v");
              writes.del(key + "new");
              writes.rpush(key + "new", "x");
            });
      }
      task.flush();
      if (mode == Mode.AT_LEAST_ONCE) {
        task.harness().awaitSettled();
      } else {
        task.awaitRetries(1);
      }
      move.finish();
      keys.forEach(key -> task.send(writes -> writes.incrBy(key, 1)));
      task.settle();

      assertThat(task.deadLetters()).isEmpty();
      for (String key : keys) {
        assertThat(redis.get(key)).isEqualTo("3");
        assertThat(redis.lrange(key + "new", 0, -1)).containsExactly("x");
      }
    }
  }

  @Test
  void theRecordOfIdsMovesWithItsSlot() {
    try (SinkTask task = start(Mode.ONCE_PER_ID);
        RedisClusterClient redis = cluster.client()) {
      task.write(1, writes -> writes.incrBy("n", 1));
      cluster.moveSlot(RedisCluster.slotOf("n"));
      task.write(1, writes -> writes.incrBy("n", 1));

      assertThat(redis.get("n")).isEqualTo("1");
    }
  }

  @InBothModes
  void onlyADeadNodesTuplesWait(Mode mode) {
    RedisServer dead = cluster.ownerOf("a");
    String alive =
        IntStream.range(0, 100)
            .mapToObj(i -> "k" + i)
            .filter(key -> cluster.ownerOf(key) != dead)
            .findFirst()
            .orElseThrow();
    try (SinkTask task = SinkTask.start(mode.to(Endpoints.of(cluster).poolSize(1).build()))) {
      dead.kill();
      Tuple waiting = task.send(writes -> writes.incrBy("a", 1));
      Tuple written = task.send(writes -> writes.incrBy(alive, 1));
      assertThat(task.awaitError()).contains(dead.address().toString());
      task.awaitRetries(2);
      assertThat(task.harness().acked()).containsExactly(written);

      dead.restart();

      assertThat(task.harness().awaitAcked(2)).containsExactly(written, waiting);
    }
    assertThat(cluster.ownerOf(alive).<String>call(node -> node.get(alive))).isEqualTo("1");
  }

  private static SinkTask start(Mode mode) {
    return SinkTask.start(mode.to(Endpoints.of(cluster).build()));
  }
}
