package io.stormtune.redis;

import static io.stormtune.redis.Mode.ONCE_PER_ID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.testing.BoltHarness;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OncePerIdTest extends WithRedis {
  private static final Consumer<RedisWrites> COUNT = writes -> writes.incrBy("n", 1);

  @Test
  void idsThatOnlyLookAlikeAreToldApart() {
    List<Object> ids =
        List.of(
            0,
            1,
            31,
            32,
            8_191,
            8_192,
            -1,
            Long.MAX_VALUE,
            Long.MIN_VALUE,
            "1",
            "",
            new byte[] {'1'},
            List.of("ab", "c"),
            List.of("a", "bc"),
            List.of(List.of("a"), "bc"),
            new UUID(1, 2));
    try (SinkTask task = SinkTask.start(ONCE_PER_ID.to(server))) {
      for (int round = 0; round < 2; round++) {
        ids.forEach(id -> task.write(id, COUNT));
      }
    }
    assertThat(redis.get("n")).isEqualTo(Integer.toString(ids.size()));
  }

  @Test
  void aNullOrUnfitIdRejectsItsTupleAlone() {
    try (SinkTask task = SinkTask.start(ONCE_PER_ID.to(server))) {
      task.send(null, COUNT);
      task.send(new Object(), COUNT);
      task.write(1, COUNT);

      assertThat(task.causes().get(0)).contains("id field id is null");
      assertThat(task.causes().get(1)).contains("java.lang.Object");
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @Test
  void sinksHaveTheirOwnRecordsUnlessGivenOneNamespace() {
    for (String component : List.of("a", "b")) {
      for (var sink : List.of(ONCE_PER_ID.to(server), ONCE_PER_ID.to(server).namespace("both"))) {
        try (SinkTask task = SinkTask.start(sink, harness -> harness.componentId(component))) {
          task.write(1, COUNT);
        }
      }
    }
    assertThat(redis.get("n")).isEqualTo("3");
  }

  @Test
  void aRetentionTooShortForTheMessageTimeoutIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SinkTask.start(ONCE_PER_ID.to(server).retention(Duration.ofSeconds(59))))
        .withMessageContaining("twice the message timeout of 30 s");
  }

  @Test
  void theDefaultRetentionGrowsWithTheMessageTimeout() {
    logRequests();
    try (SinkTask task =
        SinkTask.start(
            ONCE_PER_ID.to(server),
            harness -> harness.config(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 86_400))) {
      task.write(COUNT);
    }
    String fourDays = Long.toString(Duration.ofDays(4).toMillis());
    assertThat(loggedRequests()).anyMatch(request -> request.contains(fourDays));
  }

  @Test
  void aRecordThatTheFirstReleaseWroteStillStopsReplaysAndLosesItsTtls() throws IOException {
    restoreReleasedRecord();
    assertThat(redis.ttl("stormtune:v1:views:store:clock")).isPositive();

    replayReleasedIdsAndSendOneMore(server.uri());

    assertThat(redis.get("n")).isEqualTo("1");
    assertThat(redis.keys("stormtune:*")).allMatch(key -> redis.ttl(key) == -1);
  }

  @Test
  void theRightsThatTheFirstReleaseAskedForStillOpenItsRecord() throws IOException {
    restoreReleasedRecord();

    replayReleasedIdsAndSendOneMore(userWithTheListedRights());

    assertThat(redis.get("n")).isEqualTo("1");
    assertThat(redis.ttl("stormtune:v1:views:store:clock"))
        .isGreaterThan(Duration.ofDays(36_000).toSeconds());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "info", "eval", "time", "hmget", "hset", "rename", "unlink", "pexpire", "type", "rpush"
      })
  void anAclThatDeniesACommandIsNamedAndCostsNoWrite(String command) {
    try (SinkTask task = SinkTask.start(asUserWithout(command))) {
      task.send(COUNT.andThen(writes -> writes.rpush("list", "a")));
      assertThat(task.awaitError()).containsIgnoringCase(command);
      assertThat(redis.exists("n", "list")).isZero();

      redis.aclSetUser("storm", "+" + command);

      task.harness().awaitAcked(1);
      assertThat(task.deadLetters()).isEmpty();
    }
    assertThat(redis.get("n")).isEqualTo("1");
    assertThat(redis.lrange("list", 0, -1)).containsExactly("a");
  }

  /**
   * These bytes are in users' servers. The expected ones follow from docs/stored-formats.md alone.
   */
  @Test
  void theStoredFormatIsVersionOne() {
    RedisWriter count = (tuple, writes) -> writes.incrBy("n", 1);
    RedisSinkBolt sink =
        RedisSinkBolt.oncePerId(server.uri(), new Fields("topic", "partition", "offset"), count)
            .build();
    try (BoltHarness harness = BoltHarness.of(sink).input("topic", "partition", "offset").start()) {
      harness.send("views", 3, 100_000L);
      harness.send("views", 3, 100_031L);
    }
    String shard = "stormtune:v1:test:bolt:21:new";
    assertThat(redis.keys("stormtune:*")).containsOnly("stormtune:v1:test:bolt:clock", shard);
    assertThat(
            redis.hget(
                shard.getBytes(UTF_8), HexFormat.of().parseHex("55154e6140d44cc41a4915d96235")))
        .asString()
        .isEqualTo(Integer.toString(1 | 1 << 31));
  }

  /** The file says how 0.1.0 came to write these keys. */
  private void restoreReleasedRecord() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("id-record-0.1.0.txt")) {
      for (String line : Bytes.text(in.readAllBytes()).split("\n", 0)) {
        if (!line.startsWith("#")) {
          String[] words = line.split(" ", 3);
          redis.restore(words[0], Long.parseLong(words[1]), Base64.getDecoder().decode(words[2]));
        }
      }
    }
  }

  private static void replayReleasedIdsAndSendOneMore(String uri) {
    RedisWriter count = (tuple, writes) -> writes.incrBy("n", 1);
    RedisSinkBolt sink = RedisSinkBolt.oncePerId(uri, new Fields("source", "id"), count).build();
    try (BoltHarness harness =
        BoltHarness.of(sink)
            .input("source", "id")
            .componentId("store")
            .config(Config.TOPOLOGY_NAME, "views")
            .realTime()
            .start()) {
      for (long offset = 0; offset <= 100; offset++) {
        harness.send("log", offset);
      }
      for (int i = 0; i < 5; i++) {
        harness.send("queue", new UUID(7, i));
        harness.send("queue", "order-" + i);
      }
      harness.awaitAcked(111);
    }
  }

  private String userWithTheListedRights() {
    String needed =
        "eval evalsha info time type exists get mget set hget hmget hset pexpire copy rename unlink"
            + " zadd zscore zremrangebyrank";
    redis.aclSetUser("storm", "on", ">secret", "~stormtune:*", "~n", "+incrby");
    Stream.of(needed.split(" ")).forEach(command -> redis.aclSetUser("storm", "+" + command));
    return "redis://storm:secret@" + server.address();
  }

  private RedisSinkBolt.Builder asUserWithout(String command) {
    redis.aclSetUser("storm", "on", ">secret", "~*", "+@all", "-" + command);
    return ONCE_PER_ID.to("redis://storm:secret@" + server.address());
  }
}
