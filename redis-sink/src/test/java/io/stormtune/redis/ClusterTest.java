package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisServer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClusterClient;

@Tag("slow")
class ClusterTest {
  private static final String LARGE = "v".repeat(20_000);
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

  @InEveryMode
  void aTupleMayWriteToManySlots(Mode mode) {
    try (SinkTask task = start(mode);
        RedisClusterClient redis = cluster.client()) {
      for (int i = 0; i < 500; i++) {
        String key = "k" + i;
        task.send(writes -> {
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

  @InEveryMode
  void writesFollowASlotThroughItsMove(Mode mode) {
    List<String> keys = List.of("{m}a", "{m}b", "{m}c", "{m}d");
    try (SinkTask task = start(mode);
        RedisClusterClient redis = cluster.client()) {
      keys.forEach(key -> task.write(key, writes -> writes.incrBy(key, 1)));

      RedisCluster.SlotMove move = cluster.beginMove(RedisCluster.slotOf("{m}"));
      move.moveKeys(2);
      for (String key : keys) {
        task.send(writes -> {
          writes.incrBy(key, 1);
          writes.set(key + "new", "v");
          writes.del(key + "new");
          writes.rpush(key + "new", "x");
        });
      }
      task.settle();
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

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 5, 100})
  void everyModeGoesOnWritingHoweverManyOfASlotsKeysHaveMoved(int moved) {
    for (Mode mode : Mode.values()) {
      cluster.flushAll();
      try (SinkTask task = start(mode);
          RedisClusterClient redis = cluster.client()) {
        task.write(5, countAndKeepVersion(5));
        RedisCluster.SlotMove move = cluster.beginMove(RedisCluster.slotOf("{m}"));
        if (moved > 0) {
          move.moveKeys(moved);
        }
        task.send(5, countAndKeepVersion(5));
        task.write(3, countAndKeepVersion(3));
        assertThat(redis.get("{m}latest")).isEqualTo("v5");
        task.write(7, countAndKeepVersion(7));
        move.finish();
        task.write(3, countAndKeepVersion(3));

        assertThat(task.harness().errors()).isEmpty();
        assertThat(redis.mget("{m}n", "{m}latest", "{m}new7"))
            .containsExactly(mode.isExact() ? "3" : "5", "v7", LARGE);
      }
    }
  }

  @InExactModes
  void aUserWhoMayNotMigrateKeysWaitsForTheMoveToEnd(Mode mode) {
    cluster
        .nodes()
        .forEach(node ->
            node.call(it -> it.aclSetUser("storm", "on", ">pw", "~*", "+@all", "-migrate")));
    RedisEndpoint endpoint =
        Endpoints.of(cluster).user("storm").password(RedisPassword.of("pw")).build();
    try (SinkTask task = SinkTask.start(mode.to(endpoint));
        RedisClusterClient redis = cluster.client()) {
      RedisCluster.SlotMove move = cluster.beginMove(RedisCluster.slotOf("n"));
      task.send(writes -> writes.incrBy("n", 1));
      assertThat(task.awaitError()).contains("is moving", "MIGRATE", "NOPERM");

      move.finish();

      task.harness().awaitAcked(1);
      assertThat(redis.get("n")).isEqualTo("1");
    }
  }

  @Test
  void keysAreSentAheadWithTheSinksLogin() {
    try (RedisCluster guarded = RedisCluster.start("--requirepass", "secret");
        RedisClusterClient redis = guarded.client();
        SinkTask task =
            SinkTask.start(
                Mode.ONCE_PER_OFFSET.to(
                    Endpoints.of(guarded).password(RedisPassword.of("secret")).build()))) {
      task.write(writes -> writes.incrBy("n", 1));
      guarded.beginMove(RedisCluster.slotOf("n"));
      task.write(writes -> writes.incrBy("n", 1));

      assertThat(redis.get("n")).isEqualTo("2");
    }
  }

  @InEveryMode
  void aVersionLivesInTheSlotOfItsKeyWhateverBracesThatHas(Mode mode) {
    List<String> keys = List.of("plain", "{tag}a", "a}b", "{}c", "{", "");
    try (SinkTask task = start(mode);
        RedisClusterClient redis = cluster.client()) {
      task.write(writes -> keys.forEach(key -> writes.setIfNewer(key, "new", 2)));
      task.write(writes -> keys.forEach(key -> writes.setIfNewer(key, "old", 1)));

      assertThat(keys).allMatch(key -> redis.get(key).equals("new"));
    }
  }

  @Test
  void aCommandOfTheUsersThatSpansSlotsIsRejected() {
    try (SinkTask task = start(Mode.AT_LEAST_ONCE)) {
      task.write(writes -> writes.sendCommand(List.of("a", "b"), "SMOVE", "a", "b", "member"));

      assertThat(task.causes()).singleElement().asString().contains("CROSSSLOT");
    }
  }

  @InExactModes
  void theRecordMovesWithItsSlot(Mode mode) {
    try (SinkTask task = start(mode);
        RedisClusterClient redis = cluster.client()) {
      task.write(1, writes -> writes.incrBy("n", 1));
      cluster.moveSlot(RedisCluster.slotOf("n"));
      task.write(1, writes -> writes.incrBy("n", 1));

      assertThat(redis.get("n")).isEqualTo("1");
    }
  }

  @InEveryMode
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

  private static Consumer<RedisWrites> countAndKeepVersion(int version) {
    return writes -> {
      writes.incrBy("{m}n", 1);
      writes.set("{m}new" + version, LARGE);
      writes.setIfNewer("{m}latest", "v" + version, version);
    };
  }

  private static SinkTask start(Mode mode) {
    return SinkTask.start(mode.to(Endpoints.of(cluster).build()));
  }
}
