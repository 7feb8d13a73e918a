package io.stormtune.benchmarks.packing;

import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.packing.Setup.ByHand;
import io.stormtune.testbed.LocalStorm;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.storm.topology.TopologyBuilder;

/** Floods a workload, and compares how many messages each contestant acks a second. */
final class ThroughputCases {
  private static final Duration WINDOW = Duration.ofMillis(1_500);

  private final LocalStorm storm;
  private final Selection selection;

  ThroughputCases(LocalStorm storm, Selection selection) {
    this.storm = storm;
    this.selection = selection;
  }

  void thoroughly(Workload workload) throws Exception {
    compare(workload, selection.rounds(3), selection.quick() ? 1 : ByHand.WINNERS.size());
  }

  void briefly(Workload workload) throws Exception {
    compare(workload, selection.rounds(1), 2);
  }

  private void compare(Workload workload, int rounds, int tunings) throws Exception {
    for (int workers : selection.workers(workload.title())) {
      String title = workload.title() + ", " + Selection.rowName(workers);
      Map<String, Callable<Double>> runs = new LinkedHashMap<>();
      for (ByHand tuning :
          selection.sweeps() ? ByHand.grid() : ByHand.WINNERS.subList(0, tunings)) {
        if (selection.includes(tuning.name())) {
          runs.put(tuning.name(), () -> run(workload, tuning, workers));
        }
      }
      if (rounds > 1 && runs.size() > 1) {
        runs.keySet().retainAll(List.of(fastest(Rounds.run(1, runs))));
      }
      for (Setup ours : List.of(Setup.UNPACKED, Setup.PACKED)) {
        runs.put(ours.name(), () -> run(workload, ours, workers));
      }
      Optional<OtherEngine> flink = OtherEngine.flink().filter(it -> it.hasJobFor(workload));
      if (workers == 1 && flink.isPresent()) {
        runs.put(OtherEngine.FLINK, () -> flink.get().measure(workload, selection.window(WINDOW)));
      }
      runs.keySet().removeIf(name -> !selection.includes(name));
      print(title, Rounds.run(rounds, runs));
    }
  }

  private static String fastest(Rounds<Double> heats) {
    return Collections.max(heats.names(), Comparator.comparingDouble(name -> speed(heats, name)));
  }

  private static double speed(Rounds<Double> rounds, String name) {
    return rounds.median(name, perSecond -> perSecond);
  }

  private static void print(String title, Rounds<Double> rounds) {
    String packed = Setup.PACKED.name();
    Table table = new Table(title, "", "messages a second", "packed over this");
    for (String name : rounds.names()) {
      double speed = speed(rounds, name);
      table.row(
          name,
          speed,
          rounds.names().contains(packed) ? Table.times(speed(rounds, packed) / speed) : "");
    }
    table.print();
  }

  private double run(Workload workload, Setup setup, int workers) throws Exception {
    try (Trial trial = new Trial(workload)) {
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout(Workload.SPOUT, new FloodSpout(trial, workload.fields()), Workload.TASKS);
      workload.addBolts(builder, trial);
      try (var unused = setup.submit(storm, builder.createTopology(), workers)) {
        double perSecond = trial.measure(Source::acked, selection.window(WINDOW));
        // Storm's own batches can strand a few tuples when the input stops.
        boolean mayStrand = setup instanceof ByHand tuning && tuning.batch() > 1;
        if (!trial.drainsIn(Duration.ofMillis(mayStrand ? 500 : 20_000)) && !mayStrand) {
          throw new IllegalStateException(
              "%s left %,d messages unacked".formatted(setup.name(), trial.unsettled()));
        }
        trial.check(trial.unsettled());
        System.err.printf(Locale.ROOT, "  %s: %,.0f%n", setup.name(), perSecond);
        return perSecond;
      }
    }
  }
}
