package io.stormtune.benchmarks.packing;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Options.LastInJvm;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Run with {@code scripts/benchmark --only packing}. {@link Selection} has its properties. */
public final class PackingSuite {
  private PackingSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    Selection selection = new Selection(options);
    LocalStorm storm = LocalStorm.start();
    ThroughputCases speed = new ThroughputCases(storm, selection);

    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("chain", new LastInJvm(() -> speed.thoroughly(Pipelines.chain())));
    cases.put("words", new LastInJvm(() -> speed.thoroughly(words(options.files()))));
    cases.put("ads", new LastInJvm(() -> speed.thoroughly(new AdEvents())));
    cases.put("counters", new LastInJvm(() -> counters(speed)));
    cases.put("latency", new LatencyCases(storm, selection)::run);
    cases.put("wide", () -> speed.briefly(Pipelines.wide()));
    cases.put("large", () -> speed.briefly(Pipelines.large()));
    cases.put("fan-out", () -> speed.briefly(Pipelines.fanOut()));
    cases.put("many-tasks", () -> speed.briefly(Pipelines.manyTasks()));
    cases.put("python", () -> speed.briefly(Pipelines.python()));
    options.runAndExit(cases, "chain");
  }

  private static Workload words(List<Path> files) throws IOException {
    return files.isEmpty() ? WordCount.generated() : WordCount.of(files.getFirst());
  }

  private static void counters(ThroughputCases speed) throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      speed.thoroughly(new RedisCounters(redis));
    }
  }
}
