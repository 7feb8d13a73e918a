package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.testing.BoltHarness;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OncePerOffsetTest extends WithRedis {
  private static final RedisWriter COUNT = (tuple, redis) -> redis.incrBy("n", 1);
  private static final String RECORD = "stormtune:offsets:v1:views:pages:0";
  private static final long MONDAY = 1_700_000_000_000L;
  private static final long TUESDAY = MONDAY + Duration.ofDays(1).toMillis();

  @Test
  void eachPositionIsCountedOnceInWhateverOrderAndWhicheverTaskItComesTo() {
    Random random = new Random(1);
    Set<List<Object>> distinct = new HashSet<>();
    try (SinkTask one = start(sink());
        SinkTask other = start(sink())) {
      for (int i = 0; i < 20_000; i++) {
        String topic = List.of("a", "a:1", "a%3A1").get(random.nextInt(3));
        int partition = random.nextInt(2);
        long offset = 8_192L * random.nextInt(3) + 7_500 + random.nextInt(1_400);
        distinct.add(List.of(topic, partition, offset));
        SinkTask task = random.nextBoolean() ? one : other;
        task.harness().send(topic, partition, offset, MONDAY + offset * 7_919 % 100_000);
      }
      one.settle();
      other.settle();

      assertThat(one.count("duplicates") + other.count("duplicates"))
          .isEqualTo(20_000 - distinct.size());
    }
    assertThat(redis.get("n")).isEqualTo(Integer.toString(distinct.size()));
  }

  @Test
  void theRecordBelongsToItsNameAndNotToATopologyOrABolt() {
    for (String topology : List.of("views", "views-v2")) {
      for (String name : List.of("one", "other")) {
        BoltHarness.Builder task =
            harness(RedisSinkBolt.oncePerOffset(server.uri(), name, COUNT))
                .config(Config.TOPOLOGY_NAME, topology)
                .componentId(topology + "-store");
        try (BoltHarness harness = task.start()) {
          harness.send("pages", 0, 1, MONDAY);
        }
      }
    }
    assertThat(redis.get("n")).isEqualTo("2");
    assertThat(redis.keys("stormtune:*")).hasSize(2).allMatch(key -> redis.ttl(key) == -1);
  }

  @Test
  void aReplayIsKnownAllThroughTheWindowAndRejectedBelowIt() {
    try (SinkTask task = start(sink())) {
      write(task, MONDAY, 0, 15_000);
      write(task, TUESDAY, 20_015_000);

      write(task, MONDAY, 0, 1, 15_000, 15_001);

      assertThat(task.deadLetters()).extracting(tuple -> tuple.getLong(2)).containsExactly(0L, 1L);
      assertThat(task.causes().get(0)).contains("offset 0 of pages:0", "8192", "offsetWindow");
    }
    assertThat(redis.get("n")).isEqualTo("4");
    assertThat(redis.hexists(RECORD, "0")).isFalse();
  }

  @Test
  void aWiderWindowDoesNotReopenWhatWasForgotten() {
    try (SinkTask task = start(sink().offsetWindow(10_000))) {
      write(task, MONDAY, 0, 100_000);
    }
    try (SinkTask task = start(sink())) {
      write(task, MONDAY, 100_001);
      write(task, MONDAY, 0);

      assertThat(task.deadLetters()).hasSize(1);
    }
    assertThat(redis.get("n")).isEqualTo("3");
  }

  @ParameterizedTest
  @ValueSource(longs = {9, 8_191, 30_000_000})
  void aTopicThatWasMadeAgainIsHeldUntilItsRecordIsDeleted(long lastOffset) {
    try (SinkTask task = start(sink())) {
      write(task, MONDAY, LongStream.rangeClosed(0, Math.min(lastOffset, 8_191)).toArray());
      write(task, MONDAY, lastOffset);
      redis.del("n");
      int acked = task.harness().acked().size();

      task.harness().send("pages", 0, 0L, TUESDAY);
      task.harness().send("pages", 0, 1L, TUESDAY);
      assertThat(task.awaitError()).contains("made again", "new name", RECORD);
      task.awaitRetries(2);
      assertThat(task.harness().acked()).hasSize(acked);
      assertThat(redis.exists("n")).isFalse();

      redis.del(RECORD);

      task.harness().awaitSettled();
      assertThat(task.deadLetters()).isEmpty();
    }
    assertThat(redis.get("n")).isEqualTo("2");
  }

  @Test
  void aNewTopicsFreshOffsetThatOvertakesItsRepeatedOnesDoesNotHideThem() {
    try (SinkTask task = start(sink())) {
      write(task, MONDAY, 0, 1, 2);
      write(task, TUESDAY + 1, 3);

      task.harness().send("pages", 0, 2L, TUESDAY);

      assertThat(task.awaitError()).contains("made again");
      redis.del(RECORD);
    }
  }

  @Test
  void onceOneTaskHasSeenThatATopicWasMadeAgainNoOtherWritesToIt() {
    try (SinkTask one = start(sink());
        SinkTask other = start(sink())) {
      one.harness().send("pages", 0, 0L, MONDAY);
      one.harness().send("pages", 0, 0L, TUESDAY);
      assertThat(one.awaitError()).contains("made again");

      other.harness().send("pages", 0, 1L, TUESDAY);

      assertThat(other.awaitError()).contains("made again");
      assertThat(redis.get("n")).isEqualTo("1");
      redis.del(RECORD);
    }
  }

  @Test
  void theLargestOffsetsAndTimestampsAreExact() {
    try (SinkTask task = start(sink())) {
      for (int round = 0; round < 2; round++) {
        write(task, MONDAY * 1_000_000 + 1, Long.MAX_VALUE, Long.MAX_VALUE - 1);
      }
      assertThat(task.harness().errors()).isEmpty();
    }
    assertThat(redis.get("n")).isEqualTo("2");
  }

  @Test
  void anUnfitPositionRejectsItsTupleAlone() {
    try (SinkTask task = start(sink())) {
      task.harness().send(null, 0, 1L, MONDAY);
      task.harness().send("pages", 0, "1", MONDAY);
      task.harness().send("pages", 0, -1L, MONDAY);
      task.harness().send("pages", 0, 1L, null);
      write(task, -1, 1);

      assertThat(task.causes())
          .zipSatisfy(
              List.of("topic", "offset must be a whole number", "negative", "timestamp"),
              (cause, expected) -> assertThat(cause).contains(expected));
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @Test
  void aMessageMayBecomeSeveralTuplesThatHaveAnIndex() {
    RedisSinkBolt sink =
        sink().positionFields(new Fields("shard", "index"), "sequence", "time").build();
    try (BoltHarness harness =
        BoltHarness.of(sink).input("time", "sequence", "index", "shard").start()) {
      Stream.of(0, 1, 2, 1, 0).forEach(index -> harness.send(MONDAY, 7, index, "east"));
    }
    assertThat(redis.get("n")).isEqualTo("3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anOffsetTakesLessThanHalfAByteAlsoWhenAFilterLeavesGaps(int step) {
    try (SinkTask task = start(sink())) {
      write(task, MONDAY, LongStream.range(0, 50_000).map(i -> i * step).toArray());
    }
    assertThat(redis.memoryUsage(RECORD, 0)).isLessThan(25_000);
  }

  @Test
  void theRightsThatTheManualListsAreEnough() {
    String needed = "eval evalsha info type exists get mget set hget hmget hset hdel copy unlink";
    redis.aclSetUser("storm", "on", ">secret", "~stormtune:*", "~n", "+incrby");
    Stream.of(needed.split(" ")).forEach(command -> redis.aclSetUser("storm", "+" + command));
    String uri = "redis://storm:secret@" + server.address();
    try (SinkTask task = start(RedisSinkBolt.oncePerOffset(uri, "views", COUNT))) {
      write(task, MONDAY, 0);
      write(task, MONDAY, 0, 30_000_000);
    }
    assertThat(redis.get("n")).isEqualTo("2");
  }

  /** These bytes are in users' servers. They follow from docs/stored-formats.md alone. */
  @Test
  void theStoredFormatIsVersionOne() {
    try (SinkTask task = start(sink())) {
      write(task, 2, LongStream.range(0, 8_192).toArray());
      write(task, 3, 8_192 + 64, 8_192 + 95);
    }
    assertThat(redis.keys("stormtune:*")).containsOnly(RECORD);
    assertThat(redis.hmget(RECORD, "floor", "top", "latest")).containsExactly("0", "1", "3");
    assertThat(redis.hmget(Bytes.utf8(RECORD), Bytes.utf8("0"), Bytes.utf8("1")))
        .map(HexFormat.of()::formatHex)
        .containsExactly("4000000000000000", "4008000000000000" + "02" + "80000001");
  }

  private RedisSinkBolt.Builder sink() {
    return RedisSinkBolt.oncePerOffset(server.uri(), "views", COUNT);
  }

  private static BoltHarness.Builder harness(RedisSinkBolt.Builder sink) {
    return BoltHarness.of(sink.build())
        .input("topic", "partition", "offset", "timestamp")
        .subscribe(RedisSinkBolt.DEAD_LETTER_STREAM);
  }

  private static SinkTask start(RedisSinkBolt.Builder sink) {
    return new SinkTask(harness(sink).start());
  }

  private static void write(SinkTask task, long timestamp, long... offsets) {
    LongStream.of(offsets).forEach(offset -> task.harness().send("pages", 0, offset, timestamp));
    task.settle();
  }
}
