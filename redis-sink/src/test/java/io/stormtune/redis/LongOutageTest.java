package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LongOutageTest extends WithRedis {
  private static final int KEYS = 1_000;

  @Test
  void withIdsTheLaterWriteWinsThoughTheEarlierOneTimedOutAndIsReplayed() {
    server.kill();
    try (SinkTask task = SinkTask.start(Mode.ONCE_PER_ID.to(server))) {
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

  private static void setAll(SinkTask task, String value) {
    IntStream.range(0, KEYS)
        .forEach(i -> task.send(value + ":" + i, redis -> redis.set("key:" + i, value)));
  }
}
