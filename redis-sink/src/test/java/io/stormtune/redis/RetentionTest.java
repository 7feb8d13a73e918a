package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Gauge;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.junit.jupiter.api.Test;

/** The record ages by Redis's own clock, so these tests take real seconds. */
class RetentionTest extends WithRedis {
  private static final Duration RETENTION = Duration.ofSeconds(1);
  private static final Duration LONGER = RETENTION.multipliedBy(3);
  private static final Consumer<RedisWrites> COUNT = writes -> writes.incrBy("n", 1);
  private static final Consumer<RedisWrites> OTHER = writes -> writes.set("other", "v");

  /** Ids below 8,192 share a shard, so writing one ages them all. */
  private int nextId = 100;

  private int idStep = 1;

  @Test
  void anIdIsKeptForTheRetentionAndForgottenLater() {
    try (SinkTask task = start()) {
      task.write(1, COUNT);
      task.write(2, COUNT);

      keepWritingUntilAged(task, RETENTION.multipliedBy(8).dividedBy(10));
      task.write(1, COUNT);
      assertThat(redis.get("n")).isEqualTo("2");

      keepWritingUntilAged(task, RETENTION.multipliedBy(25).dividedBy(10));
      task.write(2, COUNT);
      assertThat(redis.get("n")).isEqualTo("3");
    }
    assertThat(redis.keys("stormtune:*")).allMatch(key -> redis.ttl(key) == -1);
  }

  @Test
  void pastTheRetentionIdsAreKeptUntilTheRecordOutgrowsItsBudget() {
    // This leaves each generation of each shard room for eight fields of 32 ids.
    try (SinkTask task = start(64 << 10)) {
      task.write(1, COUNT);
      task.write(2, COUNT);
      keepWritingUntilAged(task, LONGER);
      task.write(1, COUNT);
      assertThat(redis.get("n")).isEqualTo("2");
      assertThat(rememberedSeconds(task)).isGreaterThanOrEqualTo(LONGER.toSeconds());

      idStep = 32;
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(20))
          .until(() -> {
            task.write(nextId(), OTHER);
            return rememberedSeconds(task) < LONGER.toSeconds();
          });
      task.write(2, COUNT);
      assertThat(redis.get("n")).isEqualTo("3");
    }
  }

  @Test
  void aRestartAfterAPauseLongerThanTheRetentionStillKnowsTheIds() throws InterruptedException {
    try (SinkTask task = start()) {
      task.write(1, COUNT);
    }
    Thread.sleep(LONGER.toMillis());

    try (SinkTask task = start()) {
      task.write(nextId(), OTHER);
      task.write(nextId(), OTHER);
      task.write(1, COUNT);
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @Test
  void nothingIsForgottenWhileAMessageKeepsFailingInAnyTask() {
    redis.set("text", "abc");
    try (SinkTask failing = start();
        SinkTask healthy = start()) {
      healthy.write(2, COUNT);
      long end = System.nanoTime() + LONGER.plus(RETENTION).toNanos();
      for (int replay = 1; System.nanoTime() < end; replay++) {
        failing.send(1, writes -> writes.incrBy("text", 1));
        failing.awaitFailed(replay);
        healthy.write(nextId(), OTHER);
      }
    }

    try (SinkTask restarted = start()) {
      restarted.write(2, COUNT);
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  private static long rememberedSeconds(SinkTask task) {
    return (Long) task.harness().metric("remembered-seconds", Gauge.class).getValue();
  }

  private int nextId() {
    nextId += idStep;
    return nextId;
  }

  /** Starts a sink that has no room for ids past the retention. */
  private SinkTask start() {
    return start(0);
  }

  private SinkTask start(long budget) {
    return SinkTask.start(
        Mode.ONCE_PER_ID.to(server).retention(RETENTION).recordBudget(budget),
        harness -> harness.config(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false));
  }

  private void keepWritingUntilAged(SinkTask task, Duration age) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(20))
        .until(() -> {
          task.write(nextId(), OTHER);
          String running = redis.hget("stormtune:v1:test:bolt:clock", "running");
          return Long.parseLong(running) >= age.toMillis();
        });
  }
}
