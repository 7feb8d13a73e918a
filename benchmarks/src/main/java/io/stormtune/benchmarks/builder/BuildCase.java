package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.WorkBolt;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;

/** How long it takes to declare and check a chain of bolts. */
final class BuildCase {
  private static final String THEIRS = "TopologyBuilder and Nimbus's check";
  private static final String OURS = "TunedTopology";

  private BuildCase() {}

  /** A build is so short that each round has five. */
  static void run(int roundCount) throws Exception {
    Table table = new Table("Building a chain of bolts (ms)", "bolts", "tasks each", THEIRS, OURS);
    try (Load load = Load.of(WorkBolt.FIELDS, n -> new Values(n))) {
      for (int[] shape : new int[][] {{20, 100}, {200, 10}, {2_000, 1}}) {
        Rounds<Double> rounds =
            Rounds.run(
                5 * roundCount,
                Map.of(
                    THEIRS, () -> millis(() -> plain(load.spout(), shape[0], shape[1])),
                    OURS, () -> millis(() -> tuned(load.spout(), shape[0], shape[1]))));
        table.row(
            shape[0], shape[1], rounds.median(THEIRS, ms -> ms), rounds.median(OURS, ms -> ms));
      }
    }
    table.print();
  }

  private static Object plain(IRichSpout spout, int bolts, int tasks) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("c0", spout, 1);
    for (int i = 1; i <= bolts; i++) {
      builder.setBolt("c" + i, WorkBolt.trivial(), tasks).shuffleGrouping("c" + (i - 1));
    }
    var topology = builder.createTopology();
    StormCommon.validateBasic(topology);
    StormCommon.validateStructure(topology);
    return topology;
  }

  private static Object tuned(IRichSpout spout, int bolts, int tasks) {
    TunedTopologyBuilder builder = TunedTopology.named("chain").spout("c0", spout, 1);
    for (int i = 1; i <= bolts; i++) {
      builder.bolt("c" + i, WorkBolt.trivial(), tasks).from("c" + (i - 1));
    }
    return builder.build();
  }

  private static double millis(Callable<Object> build) throws Exception {
    long start = System.nanoTime();
    build.call();
    return (System.nanoTime() - start) / 1e6;
  }
}
