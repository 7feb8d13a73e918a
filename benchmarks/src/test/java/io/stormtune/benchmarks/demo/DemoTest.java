package io.stormtune.benchmarks.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DemoTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Demo demo =
      new Demo(
          new PrintStream(out, true, UTF_8),
          new PrintStream(err, true, UTF_8),
          Duration.ofMillis(300));

  @TempDir Path folder;

  @Test
  void printsTheTopTenAndBothSpeedsAndLeavesNoProcess() throws Exception {
    Path file = write("The war, the мир.\r\n".repeat(2_000) + "THE j i h g f e d c b a");

    assertThat(demo.run(file)).isZero();

    assertThat(out.toString(UTF_8).lines())
        .startsWith(
            "the 4001", "war 2000", "мир 2000", "a 1", "b 1", "c 1", "d 1", "e 1", "f 1", "g 1", "")
        .anyMatch(line -> line.matches("stormtune.* [\\d,]+ words a second.*"))
        .anyMatch(line -> line.matches("storm-redis.* [\\d,]+ words a second"));
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }

  @Test
  void failsWhenRedisHoldsAnotherCount() throws Exception {
    Path file = write("war and peace");
    try (RedisServer redis = RedisServer.start();
        LocalStorm storm = LocalStorm.start()) {
      redis.call(client -> client.hincrBy(WordCount.HASH, "war", 1));

      int status =
          demo.countAndCheck(file, DirectCount.of(file, words -> {}), new WordCount(redis, storm));

      assertThat(status).isEqualTo(Demo.MISMATCH);
    }
    assertThat(err.toString(UTF_8)).contains("war: 1 in the file, 2 in Redis");
    assertThat(out.toString(UTF_8)).isEmpty();
  }

  @Test
  void aFileThatCannotBeCountedGetsOneLine() throws Exception {
    Path file = write("");

    assertThat(demo.run(file)).isEqualTo(Demo.BAD_INPUT);

    assertThat(err.toString(UTF_8).lines())
        .containsExactly("Cannot count " + file + ": it is empty");
  }

  private Path write(String text) throws Exception {
    return Files.writeString(folder.resolve("text"), text);
  }
}
