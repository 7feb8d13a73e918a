package io.stormtune.benchmarks.tools;

import io.stormtune.benchmarks.Options;
import java.util.LinkedHashMap;
import java.util.Map;

/** The harness's and the demo's benchmarks: {@code scripts/benchmark --only tools[:CASE,...]}. */
public final class ToolsSuite {
  private ToolsSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("harness", () -> HarnessCase.run(options.rounds(3)));
    cases.put("demo", () -> DemoCase.run(3, 30));
    cases.put("demo-300mb", new Options.OnlyIfNamed(() -> DemoCase.run(300)));
    options.runAndExit(cases, "harness");
  }
}
