package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Rounds;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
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

  /** Three, unless the system property {@code rounds} says otherwise. */
  static int rounds(boolean quick) {
    return Integer.getInteger("rounds", quick ? 1 : 3);
  }

  /** The system property {@code rows} picks, by a pattern, those that run beside the builder. */
  static <R> Rounds<R> compare(int rounds, List<Contestant> contestants, Trial<R> trial)
      throws Exception {
    Map<String, Callable<R>> runs = new LinkedHashMap<>();
    contestants.forEach(contestant -> runs.put(contestant.label, () -> trial.run(contestant)));
    Pattern rows = Pattern.compile(System.getProperty("rows", ""));
    runs.keySet().removeIf(label -> !label.equals(BUILDER.label) && !rows.matcher(label).find());
    return Rounds.run(rounds, runs);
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
    if (this == DEFAULTS || this == HAND_TUNED) {
      return storm.submit("workload", config, topology);
    }
    TunedTopologyBuilder builder = TunedTopology.of("workload", topology, config);
    TunedTopology tuned = (this == PACKED ? builder.packed() : builder).build();
    return storm.submit(tuned.name(), tuned.config(), tuned.stormTopology());
  }
}
