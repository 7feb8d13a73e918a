package io.stormtune.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Timer;
import io.stormtune.redis.RedisReads.Position;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testing.BoltHarness;
import io.stormtune.testing.Emit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

class LookupTest {
  @AutoClose private static final RedisServer SERVER = RedisServer.start();
  private static final byte[] BINARY = {0, -1, 13, 10};

  @AutoClose private final Jedis server = SERVER.client();
  private final String uri = SERVER.uri();

  @BeforeEach
  void empty() {
    server.flushAll();
    server.configResetStat();
  }

  @Test
  void theManualsJoinEnrichesKnownAdsAndDropsTheOthers() {
    server.set("ad:7", "spring");

    RedisLookupBolt join =
        RedisLookupBolt.reading(
                uri, (tuple, redis) -> redis.get("ad:" + tuple.getStringByField("ad")))
            .emitting(
                new Fields("offset", "campaign"),
                (tuple, campaign, out) -> {
                  if (campaign != null) {
                    out.emit(new Values(tuple.getValueByField("offset"), campaign));
                  }
                })
            .build();

    try (BoltHarness harness = BoltHarness.of(join).input("offset", "ad").start()) {
      Tuple known = harness.send(1L, "7");
      harness.send(2L, "8");
      harness.awaitAcked(2);

      assertThat(harness.emitted()).hasSize(1);
      assertThat(harness.emitted().get(0).values()).containsExactly(1L, "spring");
      assertThat(harness.emitted().get(0).anchors()).containsExactly(known);
    }
  }

  record Player(String name, Double score) {}

  @Test
  void severalReadsMakeOneResultAndMissesCanHaveAStreamOfTheirOwn() {
    server.hset("user:7", "name", "Ada");
    server.zadd("scores", 12, "7");
    RedisReader<Player> reader =
        (tuple, redis) -> {
          String id = tuple.getStringByField("user");
          return redis.hget("user:" + id, "name").and(redis.zscore("scores", id), Player::new);
        };
    RedisLookupBolt lookup =
        RedisLookupBolt.reading(uri, reader)
            .emitting(
                new Fields("name", "score"),
                (tuple, player, out) -> {
                  if (player.name() == null) {
                    out.emit("unknown", tuple.getValues());
                  } else {
                    out.emit(new Values(player.name(), player.score()));
                  }
                })
            .stream("unknown", new Fields("user"))
            .cache(100_000, Duration.ofSeconds(10))
            .build();

    try (BoltHarness harness = BoltHarness.of(lookup).input("user").start()) {
      harness.send("7");
      harness.send("8");
      harness.awaitAcked(2);

      assertThat(harness.emitted()).map(Emit::stream).containsExactly("default", "unknown");
      assertThat(harness.emitted())
          .map(Emit::values)
          .containsExactly(List.of("Ada", 12.0), List.of("8"));
    }
  }

  @Test
  void everyReadGivesWhatIsStored() {
    server.set("string", "значение");
    server.hset("hash", Map.of("a", "1", "b", "2"));
    server.rpush("list", "x", "y", "z");
    server.sadd("set", "m", "n");
    server.zadd("sorted", Map.of("low", Double.NEGATIVE_INFINITY, "high", 1.5));
    server.pfadd("log", "p", "q");
    server.geoadd("geo", 13.5, -38.25, "place");
    try (LookupTask task = LookupTask.start(LookupTask.from(uri))) {
      assertThat(task.read(redis -> everyRead(redis, "")))
          .isEqualTo(
              List.of(
                  true,
                  "значение",
                  "2",
                  true,
                  Map.of("a", "1", "b", "2"),
                  "z",
                  List.of("y", "z"),
                  3L,
                  true,
                  2L,
                  Set.of("m", "n"),
                  Double.NEGATIVE_INFINITY,
                  1L,
                  2L));
      assertThat(task.read(redis -> everyRead(redis, "missing-")))
          .isEqualTo(
              Arrays.asList(
                  false, null, null, false, Map.of(), null, List.of(), 0L, false, 0L, Set.of(),
                  null, null, 0L));

      Position place = (Position) task.read(redis -> redis.geopos("geo", "place"));
      assertThat(place.longitude()).isCloseTo(13.5, within(1e-4));
      assertThat(place.latitude()).isCloseTo(-38.25, within(1e-4));
      assertThat(task.read(redis -> redis.geopos("geo", "nowhere"))).isNull();
      assertThat(task.read(redis -> redis.constant("known"))).isEqualTo("known");
    }
  }

  @Test
  void bytesArriveUnchangedAndEachTupleGetsItsOwnCopy() {
    server.set(BINARY, BINARY);
    server.hset(bytes("hash"), BINARY, BINARY);
    server.rpush(bytes("list"), BINARY);
    server.sadd(bytes("set"), BINARY);
    try (LookupTask task = LookupTask.batching(LookupTask.from(uri))) {
      task.send(redis -> redis.get(BINARY).map(value -> value[1]++));
      task.send(redis -> redis.get(BINARY));
      task.send(redis -> redis.hget(bytes("hash"), BINARY));
      task.send(redis -> redis.hgetAll(bytes("hash")).map(hash -> hash.get(BINARY)));
      task.send(redis -> redis.lindex(bytes("list"), 0));
      task.send(redis -> redis.lrange(bytes("list"), 0, -1).map(list -> list.get(0)));
      task.send(redis -> redis.smembers(bytes("set")).map(set -> set.iterator().next()));

      assertThat(task.results().subList(1, 7))
          .allSatisfy(value -> assertThat(value).isEqualTo(BINARY));
    }
  }

  @Test
  void equalReadsAreSentOnceAndNeighboursAreFused() {
    IntStream.range(0, 20).forEach(i -> server.set("k" + i, "v"));
    try (LookupTask task = LookupTask.batching(LookupTask.from(uri))) {
      for (int i = 0; i < 100; i++) {
        task.sendGets("k", 20);
        String field = "f" + i % 10;
        task.send(redis -> redis.hget("hash", field));
        task.send(redis -> redis.scard("set"));
      }

      assertThat(task.results()).hasSize(2_200);
      assertThat(task.harness().metric("redis-time", Timer.class).getCount()).isOne();
    }
    assertThat(List.of(calls("mget"), calls("hmget"), calls("scard"))).containsOnly(1L);
    assertThat(List.of(calls("get"), calls("hget"), calls("exists"))).containsOnly(0L);
    assertThat(server.info("stats")).contains("keyspace_hits:20");
  }

  @Test
  void whileKeysAreMissedABatchStillTakesOneTrip() {
    try (LookupTask task = LookupTask.batching(LookupTask.from(uri))) {
      task.sendGets("first", 2);
      task.results();
      task.sendGets("later", 50);

      assertThat(task.results()).hasSize(52).containsOnlyNulls();
    }
    assertThat(List.of(calls("get"), calls("exists"))).containsExactly(2L, 1L);
  }

  /** A third of the keys are missing, and of the others half have the wrong type for a read. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void fusedAndCachedReadsGiveWhatSingleOnesDoInTheOrderOfTheInputs(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = 0; i < 100; i++) {
      server.set("k" + 3 * i, "string " + i);
      server.hset("k" + (3 * i + 1), "f" + i % 3, "field " + i);
    }
    RedisLookupBolt.Builder<Object> lookup = LookupTask.from(uri);
    List<Object> expected = new ArrayList<>();
    int refused = 0;
    try (LookupTask task =
        LookupTask.start(seed % 2 == 0 ? lookup : lookup.cache(100, Duration.ofHours(1)))) {
      List<Runnable> sends = new ArrayList<>();
      for (int i = 0; i < 1_500; i++) {
        String key = "k" + random.nextInt(300);
        String field = random.nextBoolean() ? null : "f" + random.nextInt(3);
        sends.add(
            () -> task.send(redis -> field == null ? redis.get(key) : redis.hget(key, field)));
        try {
          expected.add(field == null ? server.get(key) : server.hget(key, field));
        } catch (JedisDataException e) {
          refused++;
        }
      }
      sends.forEach(Runnable::run);

      assertThat(task.results()).isEqualTo(expected);
      assertThat(task.causes())
          .hasSize(refused)
          .allMatch(c -> c.matches(".*GET \"k\\d+\": WRONGTYPE.*"));
    }
  }

  @Test
  void codeThatThrowsCostsOnlyItsOwnTupleAndSendsNothingOfIt() {
    server.mset("good", "1", "half", "2", "wide", "3", "lost", "4", "text", "x");
    RedisLookupBolt lookup =
        RedisLookupBolt.reading(
                uri, (tuple, redis) -> redis.get(tuple.getString(0)).map(Long::valueOf))
            .emitting(
                new Fields("number"),
                (tuple, number, out) -> {
                  out.emit(new Values(number));
                  if (number == 2) {
                    throw new IllegalStateException("half way");
                  } else if (number > 2) {
                    out.emit(number == 3 ? "default" : "other", new Values(1, 2));
                  }
                })
            .build();
    try (LookupTask task =
        new LookupTask(
            BoltHarness.of(lookup)
                .input("key")
                .subscribe(RedisLookupBolt.DEAD_LETTER_STREAM)
                .start())) {
      Arrays.asList("good", null, "half", "wide", "lost", "text", "k".repeat(2 << 20), "good")
          .forEach(key -> task.harness().send(key));

      assertThat(task.results()).containsExactly(1L, 1L);
      assertThat(task.causes())
          .satisfiesExactlyInAnyOrder(
              cause -> assertThat(cause).contains("key of a Redis read must not be null"),
              cause -> assertThat(cause).contains("half way"),
              cause -> assertThat(cause).contains("[number]", "2 values"),
              cause -> assertThat(cause).contains("no stream 'other'"),
              cause -> assertThat(cause).contains("NumberFormatException"),
              cause -> assertThat(cause).contains("at most 1 MiB"));
    }
  }

  @Test
  void largeRepliesComeInSlicesOfAboutTheByteLimit() {
    IntStream.range(0, 264).forEach(i -> server.set("k" + i, "x".repeat(10_000)));
    try (LookupTask task = LookupTask.batching(LookupTask.from(uri).maxBatchBytes(205_000))) {
      task.sendGets("k", 264);

      assertThat(task.results()).hasSize(264);
    }
    assertThat(calls("mget")).as("a first slice of 64, and then slices of 20").isEqualTo(11);
  }

  @Test
  void theCacheKeepsValuesAndMissesUntilTheirGreatestAgeButNoErrors() {
    server.set("known", "old");
    server.sadd("wrong", "type");
    try (LookupTask task =
        LookupTask.start(LookupTask.from(uri).cache(10, Duration.ofSeconds(5)))) {
      List<String> keys = List.of("known", "missing", "wrong");
      keys.forEach(key -> task.send(redis -> redis.get(key)));
      task.results();
      server.mset("known", "new", "missing", "new", "wrong", "new");
      keys.forEach(key -> task.send(redis -> redis.get(key)));
      task.results();
      task.harness().advance(Duration.ofSeconds(5));
      keys.subList(0, 2).forEach(key -> task.send(redis -> redis.get(key)));

      assertThat(task.results()).containsExactly("old", null, "old", null, "new", "new", "new");
      assertThat(List.of(task.count("cache-hits"), task.count("cache-misses")))
          .containsExactly(2L, 6L);
    }
  }

  @Test
  void theCacheKeepsNoMoreThanItsEntries() {
    try (LookupTask task =
        LookupTask.batching(LookupTask.from(uri).cache(10, Duration.ofHours(1)))) {
      task.sendGets("k", 100);
      task.results();
      task.sendGets("k", 100);

      assertThat(task.count("cache-hits")).isBetween(1L, 10L);
    }
  }

  @Test
  void aHitWithNothingAheadOfItStaysOnTheExecutorsThread() {
    try (LookupTask task = LookupTask.start(LookupTask.from(uri).cache(10, Duration.ofHours(1)))) {
      await()
          .pollInSameThread()
          .until(
              () -> task.read(redis -> redis.get("k").map(any -> Thread.currentThread())),
              thread -> thread == Thread.currentThread());
    }
  }

  @Test
  void badSettingsAreRefusedBeforeAnythingRuns() {
    Object captured = new Object();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> LookupTask.from(uri).cache(0, Duration.ofSeconds(1)))
        .withMessage("a cache's entries must be at least 1, but was 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LookupTask.from(uri).cache(1, Duration.ZERO))
        .withMessageContaining("must be positive");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LookupTask.from(uri).stream("dead-letters", new Fields()))
        .withMessageContaining("declared already");
    assertThatIllegalArgumentException()
        .isThrownBy(
            RedisLookupBolt.reading(uri, (tuple, redis) -> redis.get(captured.toString()))
                    .emitting(new Fields(), (tuple, value, out) -> {})
                ::build)
        .withMessageContaining("the reader");
  }

  private static RedisRead<List<Object>> everyRead(RedisReads redis, String prefix) {
    return redis.all(
        List.of(
            redis.exists(prefix + "hash"),
            redis.get(prefix + "string"),
            redis.hget(prefix + "hash", "b"),
            redis.hexists(prefix + "hash", "a"),
            redis.hgetAll(prefix + "hash"),
            redis.lindex(prefix + "list", -1),
            redis.lrange(prefix + "list", 1, -1),
            redis.llen(prefix + "list"),
            redis.sismember(prefix + "set", "m"),
            redis.scard(prefix + "set"),
            redis.smembers(prefix + "set"),
            redis.zscore(prefix + "sorted", "low"),
            redis.zrank(prefix + "sorted", "high"),
            redis.pfcount(prefix + "log")));
  }

  private long calls(String command) {
    Matcher calls =
        Pattern.compile("cmdstat_" + command + ":calls=(\\d+)")
            .matcher(server.info("commandstats"));
    return calls.find() ? Long.parseLong(calls.group(1)) : 0;
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
