package io.stormtune.benchmarks.metrics;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.metrics.QueueDelay;
import io.stormtune.metrics.TuningReport;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/**
 * The throughput of an acked chain of three bolts, with and without measurement. Both topologies
 * stay up, and take short turns at running.
 */
final class Overhead {
  private static final String PLAIN = "plain";
  private static final String MEASURED = "measured";

  /** How both topologies are built. */
  private enum Build {
    STORM,
    TUNED,
    PACKED
  }

  private record Chain(
      String name, Build build, int fields, int streams, long workNanos, String target) {}

  private final LocalStorm storm;
  private final int rounds;

  /** A turn is so short that each round has ten. */
  Overhead(LocalStorm storm, int rounds) {
    this.storm = storm;
    this.rounds = 10 * rounds + 1;
  }

  void emptyBolts() throws Exception {
    compare(
        "Cost of measuring a chain of three bolts",
        new Chain("empty", Build.STORM, 1, 1, 0, "90%"));
  }

  void workingBolts() throws Exception {
    compare(
        "Cost of measuring a chain of three bolts",
        new Chain("50 us of work a tuple", Build.STORM, 1, 1, 50_000, "98%"));
  }

  void withTheBuilder() throws Exception {
    compare(
        "Cost of measuring a chain of three empty bolts, with the builder",
        new Chain("tuned", Build.TUNED, 1, 1, 0, "90%"),
        new Chain("packed", Build.PACKED, 1, 1, 0, ""));
  }

  void wideTuplesAndManyStreams() throws Exception {
    compare(
        "Cost of measuring a chain of three empty bolts, on other input",
        new Chain("200 fields", Build.STORM, 200, 1, 0, "85%"),
        new Chain("10 streams", Build.STORM, 1, 10, 0, "85%"),
        new Chain("100 streams", Build.STORM, 1, 100, 0, "85%"));
  }

  private void compare(String title, Chain... chains) throws Exception {
    Table table =
        new Table(
            title + " (acked tuples a second)", "Bolts", "Plain", "Measured", "Kept, %", "Target");
    for (Chain chain : chains) {
      Rounds<Double> result = run(chain);
      double plain = result.median(PLAIN, rate -> rate);
      double measured = result.median(MEASURED, rate -> rate);
      table.row(chain.name(), plain, measured, 100 * measured / plain, chain.target());
    }
    table.print();
  }

  private Rounds<Double> run(Chain chain) throws Exception {
    try (Reports reports = new Reports();
        Load plain = load(chain);
        Load measured = load(chain)) {
      Config measuredConfig = config(chain);
      TuningReport.register(measuredConfig, reports.folder());
      try (var _ = submit(chain, PLAIN, config(chain), topology(chain, plain));
          var _ =
              submit(
                  chain,
                  MEASURED,
                  measuredConfig,
                  QueueDelay.instrument(topology(chain, measured)))) {
        Map<String, Callable<Double>> turns = new LinkedHashMap<>();
        turns.put(PLAIN, () -> turn(plain));
        turns.put(MEASURED, () -> turn(measured));
        Rounds.run(5, turns); // For the JIT.
        return Rounds.run(rounds, turns);
      }
    }
  }

  private static Config config(Chain chain) {
    // Two adaptive limits would settle at different values, and hide the difference that is sought.
    Config config = chain.build() == Build.STORM ? MetricsSuite.calmConfig() : new Config();
    int unpacked = chain.workNanos() == 0 ? 4_000 : 200; // 10 to 20 ms of work.
    config.setMaxSpoutPending(chain.build() == Build.PACKED ? 40_000 : unpacked);
    return config;
  }

  private LocalStorm.Running submit(Chain chain, String name, Config config, StormTopology topology)
      throws Exception {
    if (chain.build() == Build.STORM) {
      return storm.submit(name, config, topology);
    }
    TunedTopologyBuilder builder = TunedTopology.of(name, topology, config);
    TunedTopology tuned = (chain.build() == Build.PACKED ? builder.packed() : builder).build();
    return storm.submit(name, tuned.config(), tuned.stormTopology());
  }

  /** Runs one topology alone, and then lets its pending tuples drain. */
  private static double turn(Load load) throws InterruptedException {
    load.pause(false);
    double rate = load.ackedPerSecond(Duration.ofMillis(60), Duration.ofMillis(300));
    load.pause(true);
    for (long acked = -1; acked != load.acked(); Thread.sleep(30)) {
      acked = load.acked();
    }
    return rate;
  }

  private static Load load(Chain chain) {
    Object[] values = IntStream.range(0, chain.fields()).boxed().toArray();
    Load load = Load.of(fields(chain.fields()), n -> new ArrayList<>(Arrays.asList(values)));
    load.pause(true);
    return load;
  }

  private static Fields fields(int count) {
    return new Fields(IntStream.range(0, count).mapToObj(i -> "field" + i).toList());
  }

  private static StormTopology topology(Chain chain, Load load) {
    String[] streams =
        IntStream.range(0, chain.streams()).mapToObj(i -> "stream" + i).toArray(String[]::new);
    Fields fields = fields(chain.fields());
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", load.spout());
    builder
        .setBolt("a", new BusyRelay(fields, chain.workNanos(), streams))
        .shuffleGrouping("source");
    BoltDeclarer b = builder.setBolt("b", new BusyRelay(fields, chain.workNanos(), streams));
    BoltDeclarer c = builder.setBolt("c", new BusyRelay(fields, chain.workNanos()));
    for (String stream : streams) {
      b.shuffleGrouping("a", stream);
      c.shuffleGrouping("b", stream);
    }
    return builder.createTopology();
  }
}
