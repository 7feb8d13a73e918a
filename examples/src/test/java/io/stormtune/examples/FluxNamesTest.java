package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Catches a rename that breaks the YAML of docs/flux.md, in builds that skip the slow tests. */
class FluxNamesTest {
  private static final Pattern YAML = Pattern.compile("(?s)```yaml\\R(.*?)```");
  private static final Pattern FACTORY = Pattern.compile("className: (\\S+)\\s+factory: \"?(\\w+)");

  static String yaml() throws IOException {
    String page = Files.readString(Path.of("..", "docs", "flux.md"));
    return YAML.matcher(page).results().findFirst().orElseThrow().group(1);
  }

  @Test
  void everyFactoryIsAMethodOfItsClass() throws Exception {
    List<MatchResult> factories = FACTORY.matcher(yaml()).results().toList();

    assertThat(factories).isNotEmpty();
    for (MatchResult factory : factories) {
      assertThat(Class.forName(factory.group(1)).getMethods())
          .extracting(Method::getName)
          .contains(factory.group(2));
    }
  }
}
