package io.stormtune.benchmarks.together;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.sink.Peers;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.IRichBolt;

/** All four blocks, beside plain Storm that is tuned by hand, with Redis 1 ms away. */
final class SpeedCase {
  private static final String OURS = "four blocks, atLeastOnce";
  private static final Duration WINDOW = Duration.ofSeconds(3);

  private enum Use {
    PLAIN,
    MEASURED,
    MEASURED_AND_PACKED
  }

  private final LocalStorm storm;
  private final int rounds;

  SpeedCase(LocalStorm storm, int rounds) {
    this.storm = storm;
    this.rounds = rounds;
  }

  void run(int workers) throws Exception {
    try (RedisServer redis = RedisServer.start();
        LoopbackProxy proxy = LoopbackProxy.to(redis.port()).delay(Duration.ofMillis(1))) {
      Map<String, Callable<Double>> contestants = new LinkedHashMap<>();
      contestants.put(
          "by hand, folding pipeline of 1,000",
          () -> byHand(workers, Peers.foldingPipeline(proxy.port(), 1_000)));
      contestants.put(
          "by hand, folding pipeline of 100",
          () -> byHand(workers, Peers.foldingPipeline(proxy.port(), 100)));
      contestants.put(
          "three blocks, nothing measured",
          () -> tuned(workers, Views.atLeastOnce(proxy.uri()), Use.PLAIN));
      contestants.put(OURS, () -> tuned(workers, Views.atLeastOnce(proxy.uri()), Use.MEASURED));
      contestants.put(
          "four blocks, oncePerId",
          () -> {
            redis.call(client -> client.flushAll());
            return tuned(workers, Views.oncePerId(proxy.uri()), Use.MEASURED);
          });
      contestants.put(
          "four blocks, packed",
          () -> tuned(workers, Views.atLeastOnce(proxy.uri()), Use.MEASURED_AND_PACKED));
      contestants.keySet().removeIf(name -> !name.equals(OURS) && !Options.wantsRow(name));
      // The compiler shares the cores, and takes longer than one run's warm-up to finish. A single
      // round has no time for all to run twice, so there the first contestant and ours do.
      Map<String, Callable<Double>> unmeasured = new LinkedHashMap<>(contestants);
      if (rounds == 1) {
        String first = contestants.keySet().iterator().next();
        unmeasured.keySet().removeIf(name -> !name.equals(first) && !name.equals(OURS));
      }
      Rounds.run(1, unmeasured);
      print(workers, Rounds.run(rounds, contestants));
    }
  }

  private static void print(int workers, Rounds<Double> results) {
    Table table =
        new Table(
            "All four blocks on " + workers + " worker(s), with Redis 1 ms away",
            "Topology",
            "Tuples a second",
            "Four blocks are");
    double ours = results.median(OURS, rate -> rate);
    for (String name : results.names()) {
      double rate = results.median(name, each -> each);
      table.row(name, rate, Table.times(ours / rate));
    }
    table.print();
  }

  private double tuned(int workers, IRichBolt store, Use use) throws Exception {
    try (Load load = Load.of(Views.FIELDS, Views::values)) {
      TunedTopologyBuilder builder =
          use == Use.PLAIN ? Views.tuned(load.spout(), store) : Views.measured(load.spout(), store);
      TunedTopology topology =
          (use == Use.MEASURED_AND_PACKED ? builder.packed() : builder).workers(workers).build();
      return measure(load, topology.config(), topology.stormTopology());
    }
  }

  private double byHand(int workers, IRichBolt store) throws Exception {
    Map<String, Object> config =
        Map.of(
            Config.TOPOLOGY_WORKERS,
            workers,
            Config.TOPOLOGY_MAX_SPOUT_PENDING,
            8_000,
            Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT,
            2,
            Config.TOPOLOGY_STATS_SAMPLE_RATE,
            0.001,
            Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING,
            true);
    try (Load load = Load.of(Views.FIELDS, Views::values)) {
      return measure(load, config, Views.plain(load.spout(), store));
    }
  }

  private double measure(Load load, Map<String, Object> config, StormTopology topology)
      throws Exception {
    try (var _ = storm.submit("views", config, topology)) {
      return load.ackedPerSecond(WINDOW, WINDOW);
    }
  }
}
