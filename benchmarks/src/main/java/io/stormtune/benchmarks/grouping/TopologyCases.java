package io.stormtune.benchmarks.grouping;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.grouping.TwoStageAggregation;
import io.stormtune.testbed.KeyStream;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** Acked tuples a second in running topologies. In each table the last row is ours. */
final class TopologyCases {
  private static final Fields KEY = new Fields("key");
  private static final long MILLISECOND = 1_000_000;
  private static final int SLOW_TASKS = 32;
  private static final String ONE_STAGE = "one stage, fieldsGrouping";
  private static final String TWO_STAGES = "TwoStageAggregation";
  private static final String PACKED = ", packed";

  private final boolean quick;
  private final int rounds;
  private final Set<Boolean> compiled = new HashSet<>();
  private int submitted;

  TopologyCases(boolean quick, int rounds) {
    this.quick = quick;
    this.rounds = rounds;
  }

  void slowTasks() throws Exception {
    Map<String, Consumer<TopologyBuilder>> bolts = new LinkedHashMap<>();
    for (Contestant each : Contestant.values()) {
      if (!quick || each != Contestant.W_CHOICES) {
        bolts.put(
            each.label,
            builder ->
                builder
                    .setBolt("count", new CountingBolt.Totals(MILLISECOND), SLOW_TASKS)
                    .customGrouping("keys", each.on(KEY)));
      }
    }
    compare("32 tasks that wait 1 ms a tuple, Zipf 1.5", Inputs.zipf(1.5), 2_000, bolts);
  }

  void twoStages() throws Exception {
    compare(
        "Counting by key, 32 tasks that wait 1 ms a tuple, Zipf 1.5",
        Inputs.zipf(1.5),
        2_000,
        counters(SLOW_TASKS, MILLISECOND, 10));
  }

  void twoStagesWithNoBottleneck(double exponent) throws Exception {
    Map<String, Consumer<TopologyBuilder>> bolts = counters(4, 0, 100);
    bolts.put(ONE_STAGE + PACKED, bolts.get(ONE_STAGE));
    bolts.put(TWO_STAGES + PACKED, bolts.get(TWO_STAGES));
    compare(
        "Counting by key, 4 tasks with no wait, Zipf " + exponent,
        Inputs.zipf(exponent),
        8_000,
        bolts);
  }

  /** The hand-written stage has no fast timer, so its batches must be small enough to fill. */
  private static Map<String, Consumer<TopologyBuilder>> counters(
      int tasks, long waitNanos, int handFlushSize) {
    Map<String, Consumer<TopologyBuilder>> bolts = new LinkedHashMap<>();
    bolts.put(
        ONE_STAGE,
        builder ->
            builder
                .setBolt("count", new CountingBolt.Totals(waitNanos), tasks)
                .fieldsGrouping("keys", KEY));
    bolts.put(
        "two stages by hand, PartialKeyGrouping",
        builder -> {
          builder
              .setBolt("partial", new CountingBolt.Partials(waitNanos, handFlushSize), tasks)
              .customGrouping("keys", new PartialKeyGrouping(KEY));
          builder.setBolt("count", new CountingBolt.Totals(0)).fieldsGrouping("partial", KEY);
        });
    bolts.put(
        TWO_STAGES,
        builder ->
            TwoStageAggregation.of("count", tuple -> CountingBolt.work(waitNanos), Long::sum)
                .by("key")
                .tasks(tasks, 1)
                .addTo(builder, "count", "keys"));
    return bolts;
  }

  private void compare(
      String title, KeyStream keys, int pending, Map<String, Consumer<TopologyBuilder>> bolts)
      throws Exception {
    bolts.keySet().removeIf(name -> !Options.wantsRow(name));
    Rounds<Double> speeds;
    try (LocalStorm storm = LocalStorm.start()) {
      Map<String, Callable<Double>> runs = new LinkedHashMap<>();
      bolts.forEach((name, each) ->
          runs.put(name, () -> speed(storm, keys, pending, each, name.endsWith(PACKED))));
      speeds = Rounds.run(rounds, runs);
    }
    Table table = new Table(title, "Contestant", "Acked tuples a second", "Ours over it");
    double ours = speeds.median(speeds.names().get(bolts.size() - 1), speed -> speed);
    for (String name : speeds.names()) {
      double median = speeds.median(name, speed -> speed);
      table.row(name, median, Table.times(ours / median));
    }
    table.print();
  }

  private double speed(
      LocalStorm storm,
      KeyStream keys,
      int pending,
      Consumer<TopologyBuilder> bolts,
      boolean packed)
      throws Exception {
    Config config = new Config();
    config.setMaxSpoutPending(pending);
    // Idle tasks would otherwise spin, which costs most to the peers, whose tasks idle most.
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 2);
    try (Load load = Load.of(KEY, keys::tuple)) {
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout("keys", load.spout());
      bolts.accept(builder);
      String name = "grouping-" + submitted++;
      if (packed) {
        TunedTopology tuned =
            TunedTopology.of(name, builder.createTopology(), new Config()).packed().build();
        storm.submit(name, tuned.config(), tuned.stormTopology());
      } else {
        storm.submit(name, config, builder.createTopology());
      }
      // The first topology of each kind also waits for the compiler.
      Duration warmUp = Duration.ofMillis(compiled.add(packed) && !quick ? 4_000 : 2_000);
      double speed = load.ackedPerSecond(warmUp, Duration.ofMillis(quick ? 1_000 : 2_000));
      if (load.failed() > 0) {
        throw new IllegalStateException(load.failed() + " tuples failed");
      }
      storm.kill(name);
      return speed;
    }
  }
}
