package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Test;

/** One bad tuple fails alone. */
class LastingFailureTest extends WithRedis {
  @InEveryMode
  void theOneTupleThatHitsTheWrongTypeIsFailedAndTheOthersAreAcked(Mode mode) {
    redis.rpush("a-list", "x");
    try (SinkTask task = SinkTask.start(mode.to(server), harness -> harness)) {
      Tuple bad = task.send(writes -> writes.incrBy("a-list", 1));
      for (int i = 0; i < 99; i++) {
        task.send(writes -> writes.incrBy("n", 1));
      }
      task.harness().awaitAcked(99);
      assertThat(task.harness().failed()).as("before the pause is over").isEmpty();

      assertThat(task.awaitFailed(1)).containsExactly(bad);
      assertThat(task.harness().errors().get(0)).hasMessageContainingAll("a-list", "WRONGTYPE");
      assertThat(task.count("rejected")).isEqualTo(1);
    }
    assertThat(redis.get("n")).isEqualTo("99");
  }

  @InEveryMode
  void aDeadLetterIsAnchoredAndCarriesTheValuesAndTheCause(Mode mode) {
    redis.set("word", "abc");
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      Tuple bad = task.send(writes -> writes.incrBy("word", 1));
      task.settle();

      assertThat(task.deadLetters()).containsExactly(bad);
      assertThat(task.harness().emitted().get(0).values().get(0)).isEqualTo(bad.getValues());
      assertThat(task.causes().get(0)).contains("word", "not an integer");
      assertThat(task.harness().acked()).containsExactly(bad);
    }
  }

  @InEveryMode
  void aWriterThatThrowsSendsNoneOfItsWrites(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      Tuple bad =
          task.send(writes -> {
            writes.set("first", "v");
            throw new IllegalStateException("no such page");
          });
      task.write(writes -> writes.set("next", "v"));

      assertThat(task.deadLetters()).containsExactly(bad);
      assertThat(task.causes().get(0)).contains("no such page");
    }
    assertThat(redis.mget("first", "next")).containsExactly(null, "v");
  }

  @InEveryMode
  void aTupleWithOneRefusedWriteInThreeIsNotAcked(Mode mode) {
    redis.rpush("a-list", "x");
    try (SinkTask task = SinkTask.start(mode.to(server), harness -> harness)) {
      Tuple bad =
          task.send(writes -> {
            writes.incrBy("before", 1);
            writes.hset("a-list", "f", "v");
            writes.incrBy("after", 1);
          });
      Tuple good = task.send(writes -> writes.incrBy("before", 10));

      assertThat(task.awaitFailed(1)).containsExactly(bad);
      assertThat(task.harness().awaitAcked(1)).containsExactly(good);
    }
    assertThat(redis.mget("before", "after"))
        .containsExactly(mode.isExact() ? new String[] {"10", null} : new String[] {"11", "1"});
  }

  @InEveryMode
  void onlyTheIncrementThatOverflowsIsRejected(Mode mode) {
    redis.set("n", Long.toString(Long.MAX_VALUE - 5));
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(writes -> writes.incrBy("n", 2));
      Tuple bad = task.send(writes -> writes.incrBy("n", 100));
      task.write(writes -> writes.incrBy("n", 3));

      assertThat(task.deadLetters()).containsExactly(bad);
    }
    assertThat(redis.get("n")).isEqualTo(Long.toString(Long.MAX_VALUE));
  }

  @InEveryMode
  void anInvalidArgumentDoesNotSpoilTheCommandThatItWouldShare(Mode mode) {
    List<Consumer<RedisWrites>> invalid =
        List.of(
            writes -> writes.geoadd("places", 0, 89, "pole"),
            writes -> writes.zadd("scores", Double.NaN, "nan"),
            writes -> writes.zincrby("scores", Double.POSITIVE_INFINITY, "good"),
            writes -> writes.set("k", null),
            writes -> writes.set("k", "v", Duration.ZERO),
            writes -> writes.expire("scores", Long.MAX_VALUE),
            writes -> writes.setbit("bits", -1, true),
            writes -> writes.xadd("stream", Map.of()),
            writes -> writes.xadd("stream", Map.of("f", "v"), -1));
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      List<Tuple> bad = invalid.stream().map(task::send).toList();
      task.write(writes -> {
        writes.geoadd("places", 0, 0, "good");
        writes.zadd("scores", 1, "good");
      });

      assertThat(task.deadLetters()).isEqualTo(bad);
    }
    assertThat(redis.zrange("places", 0, -1)).containsExactly("good");
    assertThat(redis.zscore("scores", "good")).isEqualTo(1);
  }

  @Test
  void aFloodOfBadTuplesIsReportedOnlyAFewTimes() {
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(server))) {
      for (int i = 0; i < 1_000; i++) {
        task.send(writes -> writes.set("k", null));
      }
      task.settle();

      assertThat(task.count("rejected")).isEqualTo(1_000);
      assertThat(task.harness().errors()).hasSize(5);
    }
  }

  @Test
  void aKeyStaysOneShortLineInAnError() {
    String key = "line\nERROR forged" + "x".repeat(1_000);
    redis.rpush(key, "x");
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(server))) {
      task.send(writes -> writes.incrBy(key, 1));

      assertThat(task.awaitError()).contains("line?ERROR").hasSizeLessThan(300).hasLineCount(1);
    }
  }
}
