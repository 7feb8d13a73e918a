package io.stormtune.benchmarks.packing;

import io.stormtune.benchmarks.Options;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Run with {@code scripts/benchmark --only packing}. {@link Selection} has its properties. */
public final class PackingSuite {
  private PackingSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    Selection selection = new Selection(options.quick());
    LocalStorm storm = LocalStorm.start();
    ThroughputCases speed = new ThroughputCases(storm, selection);

    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("chain", () -> speed.thoroughly(Pipelines.chain()));
    cases.put(
        "words",
        () -> {
          if (options.files().isEmpty()) {
            speed.thoroughly(WordCount.generated());
          }
          for (Path file : options.files()) {
            speed.thoroughly(WordCount.of(file));
          }
        });
    cases.put("ads", () -> speed.thoroughly(new AdEvents()));
    cases.put(
        "counters",
        () -> {
          try (RedisServer redis = RedisServer.start()) {
            speed.thoroughly(new RedisCounters(redis));
          }
        });
    cases.put("latency", new LatencyCases(storm, selection)::run);
    cases.put("wide", () -> speed.briefly(Pipelines.wide()));
    cases.put("large", () -> speed.briefly(Pipelines.large()));
    cases.put("fan-out", () -> speed.briefly(Pipelines.fanOut()));
    cases.put("many-tasks", () -> speed.briefly(Pipelines.manyTasks()));
    cases.put("python", () -> speed.briefly(Pipelines.python()));
    options.runAndExit(cases, "chain");
  }
}
