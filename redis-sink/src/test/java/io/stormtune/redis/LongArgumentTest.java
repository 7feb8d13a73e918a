package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.storm.tuple.Tuple;

/** Redis hangs up on an argument over its proto-max-bulk-len, which managed services lower. */
class LongArgumentTest extends WithRedis {
  private static final int LIMIT = 2 << 20;

  @InEveryMode
  void aValueOverTheLimitRejectsItsTupleAlone(Mode mode) {
    redis.configSet("proto-max-bulk-len", Integer.toString(LIMIT));

    assertOnlyTheLongOnesAreRejected(mode);
  }

  @InEveryMode
  void soItDoesOnAServerThatHidesItsSettings(Mode mode) {
    redis.configSet("proto-max-bulk-len", Integer.toString(LIMIT));
    redis.aclSetUser("default", "-config");

    assertOnlyTheLongOnesAreRejected(mode);
  }

  @InEveryMode
  void aLimitThatIsLoweredUnderARunningTaskIsNoticed(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(writes -> writes.set("early", "v".repeat(LIMIT + 1)));
      redis.configSet("proto-max-bulk-len", Integer.toString(LIMIT));

      task.write(writes -> writes.set("late", "v".repeat(LIMIT + 1)));

      assertThat(task.causes()).singleElement().asString().contains("late", "proto-max-bulk-len");
    }
  }

  private void assertOnlyTheLongOnesAreRejected(Mode mode) {
    String tooLong = "v".repeat(LIMIT + 1);
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(writes -> writes.set("before", "v"));
      Tuple value = task.send(writes -> writes.set("value", tooLong));
      Tuple member = task.send(writes -> writes.sadd("members", tooLong));
      Tuple key = task.send(writes -> writes.incrBy(tooLong, 1));
      task.send(writes -> writes.set("longest", "v".repeat(LIMIT)));
      task.settle();

      assertThat(task.deadLetters()).containsExactlyInAnyOrder(value, member, key);
      assertThat(task.causes()).allMatch(cause -> cause.contains("proto-max-bulk-len"));
    }
    assertThat(redis.get("before")).isEqualTo("v");
    assertThat(redis.strlen("longest")).isEqualTo(LIMIT);
  }
}
