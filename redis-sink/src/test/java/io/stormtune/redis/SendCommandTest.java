package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.redis.internal.client.Bytes;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SendCommandTest extends WithRedis {
  @Test
  void aCommandIsNeverFoldedAndKeepsItsPlaceAmongTheWritesToAllOfItsKeys() {
    try (SinkTask task = start()) {
      task.send(writes -> writes.set("from", "a"));
      task.send(append("from", "b"));
      task.send(append("from", "b"));
      task.send(writes -> writes.set("to", "overwritten"));
      task.send(writes -> writes.sendCommand(List.of("from", "to"), "RENAME", "from", "to"));
      task.send(writes -> writes.setnx("from", "again"));
      task.write(append("to", "c"));

      assertThat(task.harness().errors()).isEmpty();
    }
    assertThat(redis.mget("from", "to")).containsExactly("again", "abbc");
  }

  @Test
  void aCommandDoesNotRunAheadOfAWriteThatIsRefusedForNow() {
    redis.rpush("queue", "a", "b");
    try (SinkTask task = start()) {
      redis.configSet("maxmemory", "1");
      task.send(writes -> writes.rpush("queue", "c"));
      task.send(writes -> writes.sendCommand(List.of("queue"), "RPOP", "queue"));
      assertThat(task.awaitError()).contains("OOM");
      task.awaitRetries(2);

      redis.configSet("maxmemory", "0");

      task.harness().awaitAcked(2);
    }
    assertThat(redis.lrange("queue", 0, -1)).containsExactly("a", "b");
  }

  @Test
  void aCommandWaitsWhileRedisIsFull() {
    try (SinkTask task = start()) {
      redis.configSet("maxmemory", "1");
      task.send(append("k", "v"));
      assertThat(task.awaitError()).contains("OOM");

      redis.configSet("maxmemory", "0");

      task.harness().awaitAcked(1);
    }
    assertThat(redis.get("k")).isEqualTo("v");
  }

  @Test
  void aCommandThatCanNeverWorkRejectsItsTupleAlone() {
    try (SinkTask task = start()) {
      task.send(writes -> writes.sendCommand(List.of(), "FLUSHALL"));
      task.send(writes -> writes.sendCommand(List.of("k"), "APPEND", "v"));
      task.send(writes -> writes.sendCommand(List.of("k"), "blpop", "k", "0"));
      task.send(writes -> writes.sendCommand(List.of("k"), "APEND", "k", "v"));
      task.send(writes -> writes.sendCommand(List.of("k"), "APPEND", "k"));
      task.write(append("k", "v"));

      assertThat(task.causes())
          .zipSatisfy(
              List.of("at least one key", "not among", "BLPOP", "unknown command", "wrong number"),
              (cause, expected) -> assertThat(cause).contains(expected));
    }
    assertThat(redis.get("k")).isEqualTo("v");
  }

  @InExactModes
  void anExactModeSaysWhyItCannotTakeACommand(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(append("k", "v"));

      assertThat(task.causes()).singleElement().asString().contains("cannot undo", "atLeastOnce");
    }
    assertThat(redis.exists("k")).isFalse();
  }

  private SinkTask start() {
    return SinkTask.start(Mode.AT_LEAST_ONCE.to(server));
  }

  private static Consumer<RedisWrites> append(String key, String text) {
    byte[] name = Bytes.utf8(key);
    return writes ->
        writes.sendCommand(List.of(name), Bytes.utf8("APPEND"), name, Bytes.utf8(text));
  }
}
