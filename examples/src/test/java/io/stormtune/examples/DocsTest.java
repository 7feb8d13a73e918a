package io.stormtune.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual true: its code is code that runs, and its links lead somewhere. */
class DocsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern JAVA = Pattern.compile("(?s)```java\\R(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

  private static final String TESTED_CODE =
      Stream.of("core", "redis-sink", "grouping", "metrics")
          .map(module -> module + "/src/test")
          .map(DocsTest::codeIn)
          .collect(joining("", codeIn("examples/src"), ""));

  static Stream<Path> pages() {
    return Stream.concat(Stream.of(ROOT.resolve("README.md")), files("docs", ".md").stream());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyJavaBlockStandsInATestOrAnExample(Path page) {
    assertThat(JAVA.matcher(read(page)).results().map(block -> block.group(1)))
        .filteredOn(block -> !TESTED_CODE.contains(withoutSpaces(block)))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndItsHeading(Path page) {
    LINK.matcher(read(page))
        .results()
        .forEach(link -> {
          Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
          assertThat(target).exists();
          if (!link.group(2).isEmpty()) {
            assertThat(anchorsOf(target)).as("%s", target).contains(link.group(2));
          }
        });
  }

  private static Stream<String> anchorsOf(Path page) {
    return read(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", ""))
        .map(heading -> heading.strip().replace(' ', '-'));
  }

  private static String codeIn(String folder) {
    return withoutSpaces(files(folder, ".java").stream().map(DocsTest::read).collect(joining()));
  }

  private static String withoutSpaces(String code) {
    return code.replaceAll("\\s", "");
  }

  private static List<Path> files(String folder, String ending) {
    try (Stream<Path> all = Files.walk(ROOT.resolve(folder))) {
      return all.filter(file -> file.toString().endsWith(ending)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
