package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.redis.internal.client.Bytes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Test;

/** {@code setIfNewer} and {@code hsetIfNewer}. */
class IfNewerTest extends WithRedis {
  private static final Duration HOUR = Duration.ofHours(1);

  /** Doubles cannot tell the neighbours among these apart. */
  private static final long[] VERSIONS = {
    Long.MIN_VALUE,
    Long.MIN_VALUE + 1,
    -10,
    -9,
    0,
    9,
    10,
    999_999_999_999_999_999L,
    1_000_000_000_000_000_000L,
    Long.MAX_VALUE - 1,
    Long.MAX_VALUE
  };

  @InEveryMode
  void theLastValueOfTheHighestVersionStaysHoweverWritesAreBatched(Mode mode) {
    Random random = new Random(1);
    Map<String, Long> versions = new HashMap<>();
    Map<String, String> expected = new HashMap<>();
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      for (int i = 0; i < 3_000; i++) {
        String name = i / 100 + ":" + random.nextInt(20);
        String value = "v" + i;
        long version = VERSIONS[random.nextInt(VERSIONS.length)];
        boolean binary = random.nextBoolean();
        boolean delete = random.nextInt(20) == 0;
        task.send(writes -> write(writes, name, delete ? null : value, version, binary));
        if (delete) {
          versions.remove(name);
          expected.remove(name);
        } else if (versions.merge(name, version, Math::max) == version) {
          expected.put(name, value);
        }
        if (random.nextInt(15) == 0) {
          task.settle();
        }
      }
      task.settle();
      assertThat(task.harness().errors()).isEmpty();
    }
    assertThat(redis.hgetAll("hash")).isEqualTo(expected);
    assertThat(redis.keys("[0-9]*")).isEqualTo(expected.keySet());
    expected.forEach((key, value) -> assertThat(redis.get(key)).isEqualTo(value));
  }

  @InEveryMode
  void eachFieldOfAHashHasItsOwnVersion(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(writes -> writes.hsetIfNewer("user", Map.of("page", "/new"), 2));
      task.write(writes -> writes.hsetIfNewer("user", Map.of("page", "/old", "city", "Oslo"), 1));
    }
    assertThat(redis.hgetAll("user")).isEqualTo(Map.of("page", "/new", "city", "Oslo"));
  }

  @InEveryMode
  void versionsExpireAndAreDeletedWithTheirValues(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(writes -> {
        writes.setIfNewer("with-ttl", "v", 1, HOUR);
        writes.setIfNewer("expired", "v", 1);
        writes.expire("expired", HOUR);
        writes.hsetIfNewer("hash", Map.of("f", "v"), 1);
        writes.expireNx("hash", HOUR);
      });
      assertThat(redis.keys("stormtune:versions:*")).hasSize(3).allMatch(key -> redis.ttl(key) > 0);

      task.write(writes -> writes.setIfNewer("with-ttl", "v", 2));
      task.write(writes -> writes.del("expired", "hash"));
    }
    assertThat(redis.ttl("with-ttl")).isEqualTo(-1);
    assertThat(redis.keys("stormtune:versions:*")).hasSize(1).allMatch(key -> redis.ttl(key) == -1);
  }

  @InEveryMode
  void aValueThatSomeoneElseDeletedCanBeWrittenAgainAtAnyVersion(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(writes -> write(writes, "k", "new", 2, false));
      redis.del("k", "hash");
      task.write(writes -> write(writes, "k", "old", 1, false));
    }
    assertThat(List.of(redis.get("k"), redis.hget("hash", "k"))).containsOnly("old");
  }

  @InEveryMode
  void aKeyOfTheWrongTypeRejectsOnlyItsTuple(Mode mode) {
    redis.rpush("a-list", "x");
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(writes -> writes.hsetIfNewer("before", Map.of("f", "v"), 1));
      Tuple bad = task.send(writes -> writes.hsetIfNewer("a-list", Map.of("f", "v"), 1));
      task.write(writes -> writes.hsetIfNewer("after", Map.of("f", "v"), 1));

      assertThat(task.deadLetters()).containsExactly(bad);
      assertThat(task.causes().get(0)).contains("a-list", "WRONGTYPE");
    }
    assertThat(redis.exists("before", "after")).isEqualTo(2);
  }

  @InExactModes
  void whatFollowsAVersionedWriteIsJudgedByTheValueThatWins(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(writes -> write(writes, "k", "10", 5, false));
      for (int version : List.of(4, 6)) {
        task.send(writes -> {
          write(writes, "k", "text", version, false);
          writes.incrBy("k", 1);
          writes.hincrBy("hash", "k", 1);
        });
      }
      task.settle();

      assertThat(task.causes()).singleElement().asString().contains("not an integer");
    }
    assertThat(List.of(redis.get("k"), redis.hget("hash", "k"))).containsOnly("11");
  }

  @Test
  void theRightsThatTheManualListsAreEnough() {
    String needed = "eval evalsha set unlink exists hget hmget hset hexists pttl pexpire persist";
    redis.aclSetUser("storm", "on", ">secret", "~stormtune:*", "~k", "~hash");
    Stream.of(needed.split(" ")).forEach(command -> redis.aclSetUser("storm", "+" + command));
    try (SinkTask task =
        SinkTask.start(Mode.AT_LEAST_ONCE.to("redis://storm:secret@" + server.address()))) {
      Stream.of(2, 1, 3).forEach(n -> task.write(writes -> write(writes, "k", "v" + n, n, false)));
    }
    assertThat(List.of(redis.get("k"), redis.hget("hash", "k"))).containsOnly("v3");
  }

  /** These names are in users' servers. They follow from docs/stored-formats.md alone. */
  @Test
  void theStoredFormatIsVersionOne() {
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(server))) {
      task.send(writes -> writes.setIfNewer("{12}page", "v", -7));
      task.send(writes -> writes.hsetIfNewer("{12}user", Map.of("f", "v"), 8));
    }
    assertThat(redis.hgetAll("stormtune:versions:v1:{12}:{12}page")).isEqualTo(Map.of("", "-7"));
    assertThat(redis.hgetAll("stormtune:versions:v1:{12}:{12}user")).isEqualTo(Map.of("f", "8"));
  }

  /** Writes a string and a field of "hash" under one name, or deletes both. */
  private static void write(
      RedisWrites writes, String name, String value, long version, boolean binary) {
    if (value == null) {
      writes.del(name);
      writes.hdel("hash", name);
    } else if (binary) {
      writes.setIfNewer(Bytes.utf8(name), Bytes.utf8(value), version, HOUR);
      writes.hsetIfNewer(Bytes.utf8("hash"), Map.of(Bytes.utf8(name), Bytes.utf8(value)), version);
    } else {
      writes.setIfNewer(name, value, version);
      writes.hsetIfNewer("hash", Map.of(name, value), version);
    }
  }
}
