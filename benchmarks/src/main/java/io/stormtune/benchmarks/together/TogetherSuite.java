package io.stormtune.benchmarks.together;

import io.stormtune.benchmarks.Options;
import io.stormtune.testbed.LocalStorm;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Run with {@code scripts/benchmark --only together[:CASE,...]}.
 *
 * <p>The system property {@code soakMinutes}, given in {@code JAVA_OPTS}, shortens the soak.
 */
public final class TogetherSuite {
  private TogetherSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    LocalStorm storm = LocalStorm.start();
    SpeedCase speed = new SpeedCase(storm, options.rounds(1));

    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("one-worker", () -> speed.run(1));
    cases.put("two-workers", () -> speed.run(2));
    cases.put(
        "soak",
        new Options.OnlyIfNamed(
            () -> Soak.run(storm, Duration.ofMinutes(Long.getLong("soakMinutes", 20)))));
    options.runAndExit(cases, "one-worker");
  }
}
