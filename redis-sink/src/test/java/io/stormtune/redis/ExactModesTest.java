package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.ShardingProxy;
import io.stormtune.testing.BoltHarness;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.storm.testing.FeederSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

/** What holds for {@code oncePerOffset} and {@code oncePerId} alike. */
class ExactModesTest extends WithRedis {
  private static final Consumer<RedisWrites> COUNT = writes -> writes.incrBy("n", 1);

  @InExactModes
  void aReplayIsSkippedInTheSameBatchInALaterOneAndInAnotherTask(Mode mode) {
    try (SinkTask one = SinkTask.start(mode.to(server));
        SinkTask other = SinkTask.start(mode.to(server))) {
      one.send(7, COUNT);
      one.write(7, COUNT);
      one.write(7, COUNT);
      other.send(8, COUNT);
      other.write(7L, COUNT);

      assertThat(one.harness().acked()).hasSize(3);
      assertThat(other.harness().acked()).hasSize(2);
      assertThat(one.count("duplicates")).isEqualTo(2);
      assertThat(other.count("duplicates")).isEqualTo(1);
    }
    assertThat(redis.get("n")).isEqualTo("2");
  }

  @InExactModes
  void twoCopiesOfABadTupleAreBothRejectedAndAReplayIsWrittenOnceTheCauseIsGone(Mode mode) {
    redis.set("n", "text");
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      List<Tuple> copies = List.of(task.send(1, COUNT), task.send(1, COUNT));
      task.settle();
      assertThat(task.deadLetters()).isEqualTo(copies);

      redis.del("n");
      task.write(1, COUNT);
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @InExactModes
  void aBadCounterLeavesTheOthersInItsBatchCountedOnce(Mode mode) {
    redis.mset("text", "abc", "old", "5");
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(writes -> writes.incrBy("old", -2));
      task.send(writes -> writes.incrBy("zero", 0));
      Tuple bad = task.send(writes -> writes.hincrBy("text", "f", 1));
      task.send(writes -> writes.hincrBy("hash", "f", 7));
      task.settle();
      task.send(writes -> writes.incrBy("least", Long.MIN_VALUE));
      Tuple alsoBad = task.send(writes -> writes.incrBy("text", 1));
      task.settle();

      assertThat(task.deadLetters()).containsExactly(bad, alsoBad);
    }
    assertThat(redis.mget("old", "zero", "least")).containsExactly("3", "0", "" + Long.MIN_VALUE);
    assertThat(redis.hget("hash", "f")).isEqualTo("7");
  }

  @ParameterizedTest
  @CsvSource({
    "ONCE_PER_ID, +persist",
    "ONCE_PER_ID, -persist",
    "ONCE_PER_OFFSET, +rename",
    "ONCE_PER_OFFSET, -rename"
  })
  void largeValuesAreSetOnceWithTheirTtlsAndNoCopyIsLeft(Mode mode, String right) {
    redis.aclSetUser("storm", "on", ">secret", "~*", "+@all", right);
    redis.rpush("plain", "of another type");
    redis.expire("plain", 100);
    String first = "1".repeat(20_000);
    String second = "2".repeat(20_000);
    try (SinkTask task = SinkTask.start(mode.to("redis://storm:secret@" + server.address()))) {
      task.send(1, writes -> writes.set("plain", first));
      task.write(2, writes -> writes.set("expiring", first, Duration.ofHours(1)));
      assertThat(redis.ttl("plain")).isEqualTo(-1);
      task.write(3, writes -> writes.set("plain", second));
      task.write(1, writes -> writes.set("plain", first));

      assertThat(task.harness().errors()).isEmpty();
    }
    assertThat(redis.mget("plain", "expiring")).containsExactly(second, first);
    assertThat(redis.ttl("expiring")).isBetween(3_000L, 3_600L);
    assertThat(redis.keys("stormtune:staged:*")).isEmpty();
    assertThat(redis.info("commandstats").contains("cmdstat_rename:calls=3,"))
        .isEqualTo(right.startsWith("+"));
  }

  @InExactModes
  void aReplayIsNotAckedBeforeAReplicaHasTheOriginal(Mode mode) {
    try (RedisServer replica = RedisServer.start("--replicaof", "127.0.0.1", "" + server.port());
        SinkTask hasty = SinkTask.start(mode.to(server));
        SinkTask careful =
            SinkTask.start(
                mode.to(RedisEndpoint.standalone(server.uri()).waitForReplicas(1).build()))) {
      redis.configSet("repl-diskless-sync-delay", "0");
      careful.write(1, COUNT);
      replica.freeze();
      hasty.write(2, COUNT);

      careful.send(2, COUNT);

      assertThat(careful.awaitError()).contains("replicas");
      assertThat(careful.harness().acked()).hasSize(1);
      replica.thaw();
      careful.harness().awaitAcked(2);
    }
  }

  @InExactModes
  void flushedScriptsAreLoadedAgain(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(COUNT);
      redis.scriptFlush();
      task.write(COUNT);

      assertThat(task.harness().errors()).isEmpty();
    }
    assertThat(redis.get("n")).isEqualTo("2");
  }

  @InExactModes
  void anInputThatLacksAFieldIsRefusedAtTheStart(Mode mode) {
    BoltHarness.Builder misspelt =
        BoltHarness.of(mode.to(server).build())
            .input("ID", "topic", "partition", "ofset", "timestamp")
            .subscribe(RedisSinkBolt.DEAD_LETTER_STREAM);

    assertThatIllegalArgumentException()
        .isThrownBy(misspelt::start)
        .withMessageContaining(mode == Mode.ONCE_PER_ID ? "lacks [id]" : "lacks [offset]")
        .withMessageContaining("declares [ID, topic, partition, ofset, timestamp]");
  }

  @InExactModes
  void theBuilderRefusesSuchAnInputBeforeAnyWorkerStarts(Mode mode) {
    TunedTopologyBuilder topology =
        TunedTopology.named("views")
            .spout("events", new FeederSpout(new Fields("ID", "topic", "partition", "ofset")), 1)
            .bolt("store", mode.to(server).build(), 1)
            .from("events");

    assertThatIllegalArgumentException()
        .isThrownBy(topology::build)
        .withMessageContainingAll(
            "in 'store'",
            mode == Mode.ONCE_PER_ID ? "lacks [id]" : "lacks [offset, timestamp]",
            "declares [ID, topic, partition, ofset]");
  }

  @InExactModes
  void theCheckpointsOfAStatefulTopologyNeedNoFields(Mode mode) {
    try (SinkTask task =
        SinkTask.start(
            mode.to(server),
            harness -> harness.input("upstream", "$checkpoint", new Fields("txid", "action")))) {
      task.write(COUNT);
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @InExactModes
  void theRecordOutlivesAVolatilePolicyThatEvictsAllItCan(Mode mode) {
    redis.configSet("maxmemory-policy", "volatile-lru");
    redis.configSet("maxmemory", "100mb");
    redis.setex("cached", 1_000, "v");
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(1, COUNT);
      redis.configSet("maxmemory", "1");
      assertThat(redis.exists("cached")).isFalse();
      redis.configSet("maxmemory", "100mb");
      task.write(1, COUNT);

      assertThat(task.harness().errors()).isEmpty();
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @InExactModes
  void aServerThatCanEvictAnyKeyIsNotWrittenToWhileItHasAMemoryLimit(Mode mode) {
    redis.configSet("maxmemory-policy", "allkeys-lru");
    redis.configSet("maxmemory", "100mb");
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(COUNT);
      assertThat(task.awaitError()).contains("allkeys-lru", "noeviction", "volatile");
      assertThat(redis.exists("n")).isFalse();

      redis.configSet("maxmemory", "0");

      task.harness().awaitAcked(1);
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @InExactModes
  void vouchingDoesNotOverruleAPolicyThatCanBeRead(Mode mode) {
    redis.configSet("maxmemory-policy", "allkeys-lru");
    redis.configSet("maxmemory", "100mb");
    try (SinkTask task = SinkTask.start(mode.to(server).assumeNoEviction())) {
      task.send(COUNT);
      assertThat(task.awaitError()).contains("allkeys-lru");
      assertThat(redis.exists("n")).isFalse();

      redis.configSet("maxmemory", "0");

      task.harness().awaitAcked(1);
    }
  }

  @InExactModes
  void theUserCanVouchForAServerWhosePolicyCannotBeRead(Mode mode) {
    redis.aclSetUser("storm", "on", ">secret", "~*", "+@all", "-info");
    String uri = "redis://storm:secret@" + server.address();
    try (SinkTask task = SinkTask.start(mode.to(uri).assumeNoEviction())) {
      task.write(COUNT);
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @InEveryMode
  void noScriptIsRunThroughAProxyThatShardsKeys(Mode mode) {
    try (ShardingProxy proxy = ShardingProxy.start();
        SinkTask task = SinkTask.start(mode.to(proxy.uri()))) {
      for (int i = 0; i < 10; i++) {
        String key = "key" + i;
        task.send(writes -> writes.setIfNewer(key, "v", 1));
      }

      assertThat(task.awaitError()).contains("a proxy that shards keys");
      assertThat(task.harness().acked()).isEmpty();
      assertThat(proxy.shards()).allMatch(shard -> shard.call(it -> it.keys("key*").isEmpty()));
    }
  }

  @Test
  void plainWritesGoThroughAProxyThatShardsKeys() {
    try (ShardingProxy proxy = ShardingProxy.start();
        SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(proxy.uri()))) {
      for (int i = 0; i < 100; i++) {
        String key = "key" + i;
        task.send(writes -> writes.set(key, "v"));
      }
      task.settle();

      assertThat(proxy.shards().stream().mapToLong(shard -> shard.call(Jedis::dbSize)).sum())
          .isEqualTo(100);
    }
  }
}
