package io.stormtune.benchmarks.lookup;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.lookup.ThroughputCases.Keys;
import java.util.LinkedHashMap;
import java.util.Map;

/** The lookup's benchmarks: {@code scripts/benchmark --only lookup[:CASE,...]}. */
public final class LookupSuite {
  private LookupSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    int rounds = options.rounds(1);
    ThroughputCases throughput = new ThroughputCases(rounds, options.quick());

    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("far-repeating", () -> throughput.compare(true, Keys.REPEATING));
    cases.put("far-distinct", () -> throughput.compare(true, Keys.DISTINCT));
    cases.put("loopback-repeating", () -> throughput.compare(false, Keys.REPEATING));
    cases.put("loopback-distinct", () -> throughput.compare(false, Keys.DISTINCT));
    cases.put("latency", () -> LatencyCase.run(options.quick() ? 100 : 300));
    cases.put("ads", () -> AdCases.speed(rounds));
    cases.put("ads-replayed", AdCases::replays);
    options.runAndExit(cases, "far-distinct");
  }
}
