package io.stormtune.benchmarks.grouping;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.grouping.CostCases.Route;
import io.stormtune.testbed.KeyStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The grouping's benchmarks: {@code scripts/benchmark --only grouping[:CASE,...] [FILE...]}.
 *
 * <p>The system property {@code rounds}, given in {@code JAVA_OPTS}, says how often a speed is
 * measured.
 */
public final class GroupingSuite {
  private static final int[] ONE_AND_EIGHT = {1, 8};
  private static final int[] EIGHT = {8};
  private static final List<Contestant> ALL = List.of(Contestant.values());
  private static final List<Contestant> RIVALS =
      List.of(Contestant.PARTIAL_KEY, Contestant.SKEW_AWARE);

  private GroupingSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    int rounds = options.rounds(1);
    TopologyCases topologies = new TopologyCases(options.quick(), rounds);

    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("balance", () -> balance(options));
    cases.put("few-keys", () -> BalanceCases.run("Few keys", Inputs.hard(), EIGHT, 16, 128));
    cases.put("sizes", GroupingSuite::sizes);
    cases.put("plot", () -> LoadPlot.draw(Path.of("target", "grouping-load.svg")));
    cases.put("memory", CostCases::memory);
    cases.put("route", () -> route(options.quick(), rounds));
    cases.put("route-wide", () -> routeWide(rounds));
    cases.put("topology", topologies::slowTasks);
    cases.put("two-stage", topologies::twoStages);
    cases.put("two-stage-skewed", () -> topologies.twoStagesWithNoBottleneck(1.5));
    cases.put("two-stage-uniform", () -> topologies.twoStagesWithNoBottleneck(0));
    options.runAndExit(cases, "balance", "route", "topology");
  }

  private static void balance(Options options) throws IOException {
    Map<String, KeyStream> streams = Inputs.files(options.files());
    if (options.quick()) {
      streams.putAll(Inputs.few());
      BalanceCases.run("Balance", streams, EIGHT, 16, 128);
    } else {
      streams.putAll(Inputs.usual());
      BalanceCases.run("Balance", streams, ONE_AND_EIGHT, 4, 16, 64, 128);
    }
  }

  private static void sizes() {
    Map<String, KeyStream> tenMillion =
        Map.of("Zipf 1.0", KeyStream.zipf(10 * Inputs.LENGTH, 10 * Inputs.KEYS, 1, Inputs.SEED));
    BalanceCases.run("Ten times the tuples and keys", tenMillion, EIGHT, 2, 128, 1_000);
    BalanceCases.run("More senders", Inputs.few(), new int[] {32}, 16, 128);
  }

  private static void route(boolean quick, int rounds) throws Exception {
    Route text = new Route(KeyKind.STRING, 1.0, 16);
    if (quick) {
      CostCases.time(rounds, RIVALS, text);
    } else {
      CostCases.time(rounds, ALL, text, new Route(KeyKind.STRING, 1.5, 128));
    }
  }

  private static void routeWide(int rounds) throws Exception {
    CostCases.time(
        rounds,
        RIVALS,
        new Route(KeyKind.STRING, 1.0, 2),
        new Route(KeyKind.STRING, 0, 128),
        new Route(KeyKind.STRING, 2.0, 128),
        new Route(KeyKind.STRING, 1.0, 1_000),
        new Route(KeyKind.NUMBER, 1.0, 16),
        new Route(KeyKind.BYTES, 1.0, 16),
        new Route(KeyKind.LONG_BYTES, 1.0, 16),
        new Route(KeyKind.COMPOSITE, 1.0, 16),
        new Route(KeyKind.LIST, 1.0, 16),
        new Route(KeyKind.NEW_STRING, 1.0, 16),
        new Route(KeyKind.NEW_LONG_STRING, 1.0, 16));
  }
}
