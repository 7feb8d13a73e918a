package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** While Redis is unwell nothing is acked, and afterwards everything is. */
@Tag("slow")
class PassingFailureTest extends WithRedis {
  private static final Consumer<RedisWrites> COUNT = writes -> writes.incrBy("n", 1);

  @InEveryMode
  void aSinkThatStartsBeforeRedisWaitsForIt(Mode mode) {
    server.kill();
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(COUNT);
      assertThat(task.awaitError()).contains(server.address().toString(), "refused");
      assertThat(task.harness().acked()).isEmpty();

      server.restart();

      task.harness().awaitAcked(1);
      assertThat(server.<String>call(client -> client.get("n"))).isEqualTo("1");
    }
  }

  @InEveryMode
  void whatRanBehindAWriteRefusedForMemoryRunsAgain(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      redis.configSet("maxmemory", "1");
      task.send(writes -> {
        writes.hincrBy("h", "f", 1);
        writes.expire("h", Duration.ofHours(1));
        writes.set("gone", "v");
        writes.rpush("list", "a", "b", "c", "d");
        writes.ltrim("list", 1, -1);
        writes.sadd("set", "a", "b");
        writes.srem("set", "a");
        writes.publish("news", "done");
      });
      task.send(writes -> writes.del("gone"));
      assertThat(task.awaitError()).contains("OOM");
      task.awaitRetries(2);
      assertThat(task.harness().acked()).allMatch(tuple -> mode == Mode.AT_LEAST_ONCE);
      assertThat(redis.info("commandstats")).doesNotContain("cmdstat_publish");

      redis.configSet("maxmemory", "0");

      task.harness().awaitAcked(2);
    }
    assertThat(redis.hget("h", "f")).isEqualTo("1");
    assertThat(redis.ttl("h")).isPositive();
    assertThat(redis.exists("gone")).isFalse();
    assertThat(redis.lrange("list", 0, -1)).containsExactly("b", "c", "d");
    assertThat(redis.smembers("set")).containsExactly("b");
    assertThat(redis.info("commandstats")).contains("cmdstat_publish:calls=1,");
  }

  @InEveryMode
  void nothingIsAckedWhileRedisLoadsItsData(Mode mode) {
    try (RedisServer slow =
            RedisServer.start(
                "--key-load-delay", "500", "--loading-process-events-interval-bytes", "1024");
        SinkTask task = SinkTask.start(mode.to(slow))) {
      slow.call(client -> client.eval("for i = 1, 2000 do redis.call('SET', i, i) end"));
      slow.call(Jedis::save);
      slow.kill();
      task.send(COUNT);
      task.flush();

      slow.restart();

      task.harness().awaitAcked(1);
      assertThat(slow.<String>call(client -> client.get("n"))).isEqualTo("1");
      assertThat(slow.<String>call(client -> client.info("errorstats"))).contains("LOADING");
    }
  }

  @InEveryMode
  void aPrimaryThatBecameAReplicaIsWaitedFor(Mode mode) {
    try (RedisServer other = RedisServer.start();
        SinkTask task = SinkTask.start(mode.to(server))) {
      redis.replicaof("127.0.0.1", other.port());
      task.send(COUNT);
      assertThat(task.awaitError()).contains("READONLY");

      redis.replicaofNoOne();

      task.harness().awaitAcked(1);
      assertThat(task.deadLetters()).isEmpty();
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @InEveryMode
  void aWriteThatRedisStopsReadingTimesOutAndIsSentAgain(Mode mode) {
    byte[] large = new byte[24 << 20];
    try (LoopbackProxy proxy = LoopbackProxy.to(server.port());
        SinkTask task = SinkTask.start(mode.to(impatient(proxy.uri(), 1_000)))) {
      task.write(COUNT);
      proxy.stopReading();
      task.send(writes -> writes.set(new byte[] {'k'}, large));
      assertThat(task.awaitError()).containsIgnoringCase("timed out");

      proxy.resumeReading();

      task.harness().awaitAcked(2);
    }
    assertThat(redis.strlen("k")).isEqualTo(large.length);
  }

  @InEveryMode
  void aFrozenRedisIsSentABatchOnceAndLaterRepliesFindTheirOwnCommands(Mode mode) {
    redis.rpush("a-list", "x");
    try (SinkTask task = SinkTask.start(mode.to(impatient(server.uri(), 100)))) {
      task.write(writes -> writes.set("warm", "up"));
      server.freeze();
      task.send(COUNT);
      Tuple bad = task.send(writes -> writes.incrBy("a-list", 1));
      task.flush();
      task.awaitRetries(4);
      assertThat(task.harness().acked()).hasSize(1);

      server.thaw();
      task.write(writes -> writes.set("good", "v"));

      assertThat(task.deadLetters()).containsExactly(bad);
    }
    // The frozen server still runs the one copy that it was sent.
    assertThat(Long.parseLong(redis.get("n"))).isBetween(1L, mode.isExact() ? 1L : 2L);
  }

  @InEveryMode
  void aLostReplyRepeatsAnIncrementOnlyAtLeastOnce(Mode mode) {
    try (LoopbackProxy proxy = LoopbackProxy.to(server.port());
        SinkTask task = SinkTask.start(mode.to(proxy.uri()))) {
      task.write(COUNT);
      while (task.count("retries") == 0) {
        redis.del("n");
        proxy.loseNextReply();
        task.write(COUNT);
      }
    }
    assertThat(redis.get("n")).isEqualTo(mode.isExact() ? "1" : "2");
  }

  @Test
  void withoutIdsPastTheMessageTimeoutAnchoredTuplesAreFailedAndOthersKept() {
    server.kill();
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(server))) {
      Tuple anchored = task.send(COUNT);
      Tuple unanchored = task.harness().sendUnanchored(SinkTask.valuesOf("id", COUNT));
      task.awaitError();

      task.harness().advance(Duration.ofSeconds(31));
      assertThat(task.harness().awaitFailed(1)).containsExactly(anchored);
      server.restart();

      assertThat(task.harness().awaitAcked(1)).containsExactly(unanchored);
      assertThat(server.<String>call(client -> client.get("n"))).isEqualTo("1");
    }
  }

  @Test
  void withTimeoutsOffNothingIsFailed() {
    server.kill();
    try (SinkTask task =
        SinkTask.start(
            Mode.AT_LEAST_ONCE.to(server),
            harness -> harness.config(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false))) {
      task.send(COUNT);
      task.harness().advance(Duration.ofHours(1));
      task.awaitRetries(2);
      server.restart();

      task.harness().awaitAcked(1);
    }
  }

  @Test
  void executeBlocksOnceBothBatchesAreFull() {
    server.freeze();
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(server).maxBatchSize(10))) {
      CompletableFuture<Void> sender =
          CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 100; i++) {
              task.send(COUNT);
            }
          });
      await().during(Duration.ofMillis(300)).until(() -> task.harness().pending().size() == 21);

      server.thaw();

      sender.join();
      task.settle();
    }
    assertThat(redis.get("n")).isEqualTo("100");
  }

  @InEveryMode
  void aConnectionThatTheServerClosedIsReplaced(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(COUNT);
      redis.sendCommand(Protocol.Command.CLIENT, "KILL", "TYPE", "normal");
      task.write(COUNT);
    }
    assertThat(redis.get("n")).isEqualTo("2");
  }

  private static RedisEndpoint impatient(String uri, int millis) {
    return RedisEndpoint.standalone(uri).timeout(Duration.ofMillis(millis)).build();
  }
}
