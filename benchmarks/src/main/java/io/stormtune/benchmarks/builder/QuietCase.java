package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Arrivals;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Shared;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.WorkBolt;
import io.stormtune.testbed.LocalStorm;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.JavaObject;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;

/** One tuple every two seconds over four hops, so that each finds its executor fast asleep. */
final class QuietCase {
  private static final int HOPS = 4;

  /** Where the tuples come from. */
  enum Senders {
    IN_OTHER_WORKERS,
    /** Every other bolt is created by the worker, so the builder cannot wrap it. */
    NOT_WRAPPED
  }

  private QuietCase() {}

  static void compare(LocalStorm storm, Senders senders, int roundCount) throws Exception {
    Rounds<Double> rounds =
        Contestant.compare(
            roundCount,
            List.of(Contestant.DEFAULTS, Contestant.BUILDER, Contestant.PACKED),
            each -> run(storm, each, senders).waitMillis(0.5));
    Table table = new Table("One tuple every 2 s over four hops: " + senders, "", "median ms");
    rounds.names().forEach(name -> table.row(name, rounds.median(name, millis -> millis)));
    table.print();
  }

  /** Returns the times from each arrival to the last bolt. */
  static Arrivals run(LocalStorm storm, Contestant contestant, Senders senders) throws Exception {
    Arrivals arrivals = new Arrivals(0.5, 4, 18);
    try (Shared<Arrivals> shared = new Shared<>(arrivals)) {
      // The scheduler deals tasks out in the order of these names, so each hop changes the worker.
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout("hop0", new Arrivals.Spout(shared));
      WorkBolt last = new WorkBolt(tuple -> shared.get().recordWait(tuple.getLong(0)));
      for (int hop = 1; hop <= HOPS; hop++) {
        WorkBolt bolt = hop == HOPS ? last : WorkBolt.trivial();
        builder.setBolt("hop" + hop, bolt).shuffleGrouping("hop" + (hop - 1));
      }
      StormTopology topology = builder.createTopology();
      if (senders == Senders.NOT_WRAPPED) {
        ComponentObject byName =
            ComponentObject.java_object(new JavaObject(WorkBolt.class.getName(), List.of()));
        for (String id : List.of("hop1", "hop3")) {
          Objects.requireNonNull(topology.get_bolts().get(id)).set_bolt_object(byName);
        }
      }
      int workers = senders == Senders.IN_OTHER_WORKERS ? 2 : 1;
      try (var _ = contestant.submit(storm, topology, Map.of(Config.TOPOLOGY_WORKERS, workers))) {
        arrivals.awaitWarmUp();
        arrivals.awaitServed();
        return arrivals;
      }
    }
  }
}
