package io.stormtune.redis;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.stormtune.testbed.RedisServer;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/** Runs the sink on the Jedis that storm-redis brings, which a user's build may prefer to ours. */
class JedisVersionsTest {
  /** Counts once in each mode. It runs in a class loader that has another Jedis. */
  public static final class Count implements Consumer<String> {
    @Override
    public void accept(String uri) {
      for (Mode mode : Mode.values()) {
        try (SinkTask task = SinkTask.start(mode.to(uri))) {
          task.write(writes -> writes.incrByFloat("n", 1));
          task.write(writes -> writes.sadd("n", "a wrong type"));
          assertThat(task.causes()).singleElement().asString().contains("WRONGTYPE");
        }
      }
    }
  }

  @Test
  void jedis7LogsInSelectsAndWrites() throws Exception {
    try (RedisServer server = RedisServer.start("--requirepass", "hunter2")) {
      countWithJedis("7.0.0", "redis://:hunter2@" + server.address() + "/2");

      assertThat(
              server.<String>call(client -> {
                client.select(2);
                return client.get("n");
              }))
          .isEqualTo(Integer.toString(Mode.values().length));
    }
  }

  @Test
  void jedis7HasEveryMemberThatTheModuleUses() throws IOException {
    Set<String> used =
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.stormtune.redis")
                .stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .map(access -> access.getTarget())
                .map(target ->
                    target
                        .resolveMember()
                        .map(JavaMember::getFullName)
                        .orElse(target.getFullName()))
                .filter(name -> name.startsWith("redis.clients."))
                .collect(toSet());

    try (JarFile jar = new JarFile(jar("7.0.0").toFile())) {
      Set<String> offered =
          new ClassFileImporter()
              .importJar(jar).stream()
                  .flatMap(type -> type.getMembers().stream())
                  .map(JavaMember::getFullName)
                  .collect(toSet());
      assertThat(used).isNotEmpty().filteredOn(name -> !offered.contains(name)).isEmpty();
    }
  }

  @Test
  void anOlderJedisIsRefusedByBuildWithTheFix() {
    assertThatIllegalStateException()
        .isThrownBy(() -> countWithJedis("5.1.0", "redis://127.0.0.1:1"))
        .withMessageContainingAll("Jedis 5.1.0", "redis.clients:jedis", "7.0.0");
  }

  @SuppressWarnings("unchecked")
  private static void countWithJedis(String version, String uri) throws Exception {
    List<URL> classpath = new ArrayList<>(List.of(jar(version).toUri().toURL()));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (!new File(entry).getName().startsWith("jedis-")) {
        classpath.add(Path.of(entry).toUri().toURL());
      }
    }
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(classpath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      thread.setContextClassLoader(loader);
      Object count = loader.loadClass(Count.class.getName()).getConstructor().newInstance();
      ((Consumer<String>) count).accept(uri);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private static Path jar(String version) {
    return Path.of("target", "older-jedis", "jedis-" + version + ".jar");
  }
}
