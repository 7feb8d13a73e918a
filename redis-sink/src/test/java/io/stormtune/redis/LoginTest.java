package io.stormtune.redis;

import static io.stormtune.redis.Mode.AT_LEAST_ONCE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users, passwords, databases and the pool. */
class LoginTest extends WithRedis {
  private static final Consumer<RedisWrites> COUNT = writes -> writes.incrBy("n", 1);

  @TempDir Path folder;

  @BeforeEach
  void addUser() {
    redis.aclSetUser("storm", "on", ">hunter2", "~*", "+@all");
  }

  @InEveryMode
  void theUriNamesTheUserAndTheDatabase(Mode mode) {
    redis.aclSetUser("default", "off");
    try (SinkTask task =
        SinkTask.start(mode.to("redis://storm:hunter2@" + server.address() + "/3"))) {
      task.write(COUNT);
    }
    assertThat(redis.dbSize()).isZero();
    redis.select(3);
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @InEveryMode
  void aWrongPasswordNamesTheHostAndTheCauseAndIsNeverShown(Mode mode) {
    RedisSinkBolt.Builder sink = mode.to("redis://storm:tr0ub4dor@" + server.address());
    try (SinkTask task = SinkTask.start(sink)) {
      task.send(COUNT);

      assertThat(task.awaitError()).contains(server.address().toString(), "WRONGPASS");
      assertThat(task.harness().errors().get(0)).hasNoCause().message().doesNotContain("tr0ub4dor");
      assertThat(sink.build().toString()).doesNotContain("tr0ub4dor");

      redis.aclSetUser("storm", ">tr0ub4dor");
      task.harness().awaitAcked(1);
    }
  }

  @Test
  void aServerThatEchoesThePasswordDoesNotLeakIt() {
    try (var withoutAuth = RedisServer.start("--rename-command", "AUTH", "");
        SinkTask task =
            SinkTask.start(AT_LEAST_ONCE.to("redis://:hunter2@" + withoutAuth.address()))) {
      task.send(COUNT);

      assertThat(task.awaitError()).contains("unknown command").doesNotContain("hunter2");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"hunter2", "hunter2\n", "hunter2\r\n", "\uFEFFhunter2\r\n", "\nhunter2\n\n"})
  void aPasswordFileIsReadInTheWorker(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("password"), content);
    RedisSinkBolt.Builder sink = as(RedisPassword.fromFile(file));

    assertThat(new String(Utils.javaSerialize(sink.build()), ISO_8859_1)).doesNotContain("hunter2");
    try (SinkTask task = SinkTask.start(sink)) {
      task.write(COUNT);
    }
    assertThat(redis.get("n")).isEqualTo("1");
  }

  @Test
  void aPasswordFileThatCannotBeReadIsNamedAndWaitedFor() throws IOException {
    Path file = Files.writeString(folder.resolve("password"), "hunter2", UTF_16);
    try (SinkTask task = SinkTask.start(as(RedisPassword.fromFile(file)))) {
      task.send(COUNT);
      assertThat(task.awaitError()).contains(file.toString(), "UTF-8");

      Files.writeString(file, "hunter2");

      task.harness().awaitAcked(1);
    }
  }

  @Test
  void aPasswordCanComeFromTheEnvironment() {
    redis.aclSetUser("storm", "resetpass", ">" + System.getenv("PATH"));
    try (SinkTask task = SinkTask.start(as(RedisPassword.fromEnv("PATH")))) {
      task.write(COUNT);
    }
    assertThat(redis.get("n")).isEqualTo("1");

    try (SinkTask task = SinkTask.start(as(RedisPassword.fromEnv("STORMTUNE_UNSET")))) {
      task.send(COUNT);
      assertThat(task.awaitError()).contains("environment variable STORMTUNE_UNSET", "missing");
    }
  }

  @Test
  void tasksShareAPoolThatEndsWithTheLastOfThem() {
    try (LoopbackProxy proxy = LoopbackProxy.to(server.port())) {
      RedisEndpoint endpoint = RedisEndpoint.standalone(proxy.uri()).poolSize(2).build();
      List<SinkTask> tasks =
          Stream.generate(() -> SinkTask.start(AT_LEAST_ONCE.to(endpoint).flushSize(1)))
              .limit(8)
              .toList();
      for (int i = 0; i < 100; i++) {
        tasks.forEach(task -> task.send(COUNT));
      }
      tasks.forEach(SinkTask::settle);
      assertThat(proxy.openConnections()).isBetween(1, 2);

      tasks.forEach(SinkTask::close);

      await().until(() -> proxy.openConnections() == 0);
    }
    assertThat(redis.get("n")).isEqualTo("800");
  }

  private RedisSinkBolt.Builder as(RedisPassword password) {
    return AT_LEAST_ONCE.to(
        RedisEndpoint.standalone(server.uri()).user("storm").password(password).build());
  }
}
