package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LongOutageTest extends WithRedis {
  private static final int KEYS = 1_000;

  @InExactModes
  void withARecordTheLaterWriteWinsThoughTheEarlierOneTimedOutAndIsReplayed(Mode mode) {
    server.kill();
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      setAll(task, "v1");
      task.awaitError();
      task.harness().advance(Duration.ofSeconds(20));
      setAll(task, "v2");
      task.harness().advance(Duration.ofSeconds(20));
      task.awaitRetries(2);
      server.restart();
      task.settle();

      setAll(task, "v1");
      task.settle();

      assertThat(task.count("duplicates")).isEqualTo(KEYS);
    }
    String[] keys = IntStream.range(0, KEYS).mapToObj(i -> "key:" + i).toArray(String[]::new);
    assertThat(server.<List<String>>call(client -> client.mget(keys))).containsOnly("v2");
  }

  @Test
  void withoutARecordTheHigherVersionWinsThoughTheEarlierWriteIsReplayedAfterIt() {
    server.kill();
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(server))) {
      setAllIfNewer(task, 1);
      task.awaitError();
      task.harness().advance(Duration.ofSeconds(20));
      setAllIfNewer(task, 2);
      task.harness().advance(Duration.ofSeconds(20));
      task.harness().awaitFailed(KEYS);
      server.restart();
      task.settle();

      setAllIfNewer(task, 1);
      task.settle();
    }
    String[] keys = IntStream.range(0, KEYS).mapToObj(i -> "key:" + i).toArray(String[]::new);
    assertThat(server.<List<String>>call(client -> client.mget(keys))).containsOnly("v2");
  }

  private static void setAllIfNewer(SinkTask task, int version) {
    IntStream.range(0, KEYS)
        .forEach(i -> task.send(redis -> redis.setIfNewer("key:" + i, "v" + version, version)));
  }

  private static void setAll(SinkTask task, String value) {
    IntStream.range(0, KEYS)
        .forEach(i -> task.send(value + ":" + i, redis -> redis.set("key:" + i, value)));
  }
}
