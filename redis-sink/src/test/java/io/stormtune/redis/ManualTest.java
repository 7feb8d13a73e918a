package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisSentinels;
import io.stormtune.testing.BoltHarness;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** Runs the code in docs/redis-sink.md and docs/exactly-once.md. */
class ManualTest extends WithRedis {
  @Test
  void visitsAreStoredAndOneWithoutAPageBecomesADeadLetter() throws Exception {
    FixedTupleSpout visits =
        new FixedTupleSpout(
            List.of(new Values("ada", "/home", 1L), new Values("bo", null, 2L)),
            new Fields("user", "page", "time"));
    RedisSinkBolt deadLetterBolt =
        RedisSinkBolt.atLeastOnce(
                server.uri(),
                (letter, writes) -> writes.rpush("dead", letter.getValues().toString()))
            .build();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("visits", visits);
    builder.setBolt("store", sink(server.uri())).shuffleGrouping("visits");
    builder
        .setBolt("dead-letters", deadLetterBolt)
        .shuffleGrouping("store", RedisSinkBolt.DEAD_LETTER_STREAM);

    try (LocalStorm storm = LocalStorm.start();
        var _ = storm.submit("visits", Map.of(), builder.createTopology())) {
      await().atMost(Duration.ofMinutes(1)).until(() -> visits.getCompleted() == 2);
    }

    assertThat(redis.get("last-page:ada")).isEqualTo("/home");
    assertThat(redis.smembers("users")).containsExactly("ada");
    assertThat(redis.lrange("dead", 0, -1))
        .singleElement()
        .asString()
        .contains("[bo, null, 2]", "must not be null");
  }

  @Test
  void aUserWithAPasswordFileWritesBehindSentinels(@TempDir Path folder) throws Exception {
    Path passwordFile = Files.writeString(folder.resolve("password"), "secret\n");
    try (RedisSentinels servers = RedisSentinels.start()) {
      servers.primary().call(admin -> admin.aclSetUser("storm", "on", ">secret", "~*", "+@all"));
      String primaryName = RedisSentinels.PRIMARY_NAME;
      String[] sentinels =
          servers.addresses().stream().map(Object::toString).toArray(String[]::new);
      RedisEndpoint endpoint =
          RedisEndpoint.sentinel(primaryName, sentinels)
              .user("storm")
              .password(RedisPassword.fromFile(passwordFile))
              .waitForReplicas(1)
              .build();
      RedisSinkBolt sink =
          RedisSinkBolt.atLeastOnce(endpoint, (tuple, writes) -> writes.set("k", "v")).build();

      try (BoltHarness harness = BoltHarness.of(sink).input("n").realTime().start();
          Jedis replica = servers.replica().client()) {
        harness.send(1);
        harness.awaitAcked(1);
        assertThat(replica.get("k")).isEqualTo("v");
      }
    }
  }

  @Test
  void eachWordOfAMessageIsCountedOnce() {
    String uri = server.uri();
    RedisWriter writer = (word, writes) -> writes.incrBy(word.getStringByField("word"), 1);
    RedisSinkBolt sink =
        RedisSinkBolt.oncePerOffset(uri, "words", writer)
            .positionFields(new Fields("topic", "partition", "index"), "offset", "timestamp")
            .build();

    try (BoltHarness harness =
        BoltHarness.of(sink)
            .input("topic", "partition", "offset", "timestamp", "index", "word")
            .start()) {
      List.of(0, 1, 0, 1).forEach(index -> harness.send("lines", 0, 7L, 0L, index, "very"));
    }
    assertThat(redis.get("very")).isEqualTo("2");
  }

  @Test
  void anOrderIsCountedOnceByItsId() {
    String uri = server.uri();
    RedisWriter writer = (order, writes) -> writes.incrBy("orders", 1);
    RedisSinkBolt sink =
        RedisSinkBolt.oncePerId(uri, new Fields("order-id"), writer).namespace("orders").build();

    try (BoltHarness harness = BoltHarness.of(sink).input("order-id").start()) {
      List.of("a", "b", "a").forEach(harness::send);
    }
    assertThat(redis.get("orders")).isEqualTo("2");
  }

  @Test
  void aCommandThatHasNoMethodIsSpeltOut() {
    String key = "log";
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(server))) {
      task.write(redis -> {
        redis.sendCommand(List.of(key), "APPEND", key, "one more line\n");
      });
    }
    assertThat(redis.get(key)).isEqualTo("one more line\n");
  }

  private static RedisSinkBolt sink(String uri) {
    RedisWriter writer =
        (tuple, redis) -> {
          String user = tuple.getStringByField("user");
          long time = tuple.getLongByField("time");
          redis.setIfNewer("last-page:" + user, tuple.getStringByField("page"), time);
          redis.sadd("users", user);
        };
    RedisSinkBolt sink =
        RedisSinkBolt.atLeastOnce(uri, writer)
            .flushSize(10)
            .flushInterval(Duration.ofMillis(5))
            .build();
    return sink;
  }
}
