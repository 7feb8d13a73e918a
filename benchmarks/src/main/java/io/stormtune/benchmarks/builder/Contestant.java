package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.TopologyBuilder;

/** The ways to run the same spouts and bolts. */
enum Contestant {
  DEFAULTS("Storm's defaults"),
  HAND_TUNED("hand tuning"),
  BUILDER("TunedTopology"),
  PACKED("packed");

  static final List<Contestant> ALL = List.of(values());

  private final String label;

  Contestant(String label) {
    this.label = label;
  }

  /** Measures one contestant once. */
  interface Trial<R> {
    R run(Contestant contestant) throws Exception;
  }

  /** Lets them take turns. */
  static <R> Rounds<R> compare(int rounds, List<Contestant> contestants, Trial<R> trial)
      throws Exception {
    return Rounds.run(rounds, runs(contestants, trial));
  }

  /** The system property {@code rows} picks, by a pattern, those that run beside the builder. */
  static <R> Map<String, Callable<R>> runs(List<Contestant> contestants, Trial<R> trial) {
    Map<String, Callable<R>> runs = new LinkedHashMap<>();
    contestants.stream()
        .filter(each -> each == BUILDER || Options.wantsRow(each.label))
        .forEach(each -> runs.put(each.label, () -> trial.run(each)));
    return runs;
  }

  String label() {
    return label;
  }

  /** Hand tuning doubles them. */
  int tasks(int declared) {
    return this == HAND_TUNED ? 2 * declared : declared;
  }

  /** Adds a bolt whose tasks may each take any tuple of {@code source}. */
  BoltDeclarer bolt(TopologyBuilder builder, String id, IRichBolt bolt, int tasks, String source) {
    BoltDeclarer declarer = builder.setBolt(id, bolt, tasks(tasks));
    return this == HAND_TUNED
        ? declarer.localOrShuffleGrouping(source)
        : declarer.shuffleGrouping(source);
  }

  LocalStorm.Running submit(LocalStorm storm, TopologyBuilder builder, Map<String, Object> given)
      throws Exception {
    return submit(storm, builder.createTopology(), given);
  }

  LocalStorm.Running submit(LocalStorm storm, StormTopology topology, Map<String, Object> given)
      throws Exception {
    Config config = new Config();
    if (this == HAND_TUNED) {
      config.setMaxSpoutPending(1_000);
    }
    config.putAll(given);
    String name = name().toLowerCase(Locale.ROOT);
    if (this == DEFAULTS || this == HAND_TUNED) {
      return storm.submit(name, config, topology);
    }
    TunedTopologyBuilder builder = TunedTopology.of(name, topology, config);
    TunedTopology tuned = (this == PACKED ? builder.packed() : builder).build();
    return storm.submit(tuned.name(), tuned.config(), tuned.stormTopology());
  }
}
