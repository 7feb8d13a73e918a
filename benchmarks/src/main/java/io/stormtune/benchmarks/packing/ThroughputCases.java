package io.stormtune.benchmarks.packing;

import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.packing.Setup.ByHand;
import io.stormtune.testbed.LocalStorm;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.storm.topology.TopologyBuilder;

/** Floods a workload, and compares how many messages each contestant acks a second. */
final class ThroughputCases {
  private static final String PIPELINE = "pipeline by hand";
  private static final String PACKED_PIPELINE = "pipeline packed";

  /** The one tuning with enough messages pending to fill a pipeline of 1,000 in each task. */
  private static final ByHand FOR_PIPELINE = ByHand.WINNERS.getFirst();

  /** The adaptive limit starts too low to fill a pipeline, which then waits for its tick. */
  private static final Setup FOR_PACKED_PIPELINE = new Setup.Tuned(PACKED_PIPELINE, true, 20_000);

  private final LocalStorm storm;
  private final Selection selection;
  private final Duration window;

  ThroughputCases(LocalStorm storm, Selection selection) {
    this.storm = storm;
    this.selection = selection;
    this.window = selection.window(Duration.ofMillis(1_500));
  }

  void thoroughly(Workload workload) throws Exception {
    compare(workload, selection.options().quick() ? 1 : ByHand.WINNERS.size());
  }

  void briefly(Workload workload) throws Exception {
    compare(workload, 2);
  }

  private void compare(Workload workload, int tunings) throws Exception {
    int rounds = selection.options().rounds(1);
    Table table =
        new Table(
            workload.title() + " (messages a second)",
            "",
            ByHand.NAME,
            Setup.UNPACKED.name(),
            Setup.PACKED.name(),
            "over the better",
            OtherEngine.FLINK,
            "over Flink");
    Table pipelines =
        new Table(
            workload.title() + ", beside a folding pipeline of 1,000 (messages a second)",
            "",
            PIPELINE,
            PACKED_PIPELINE,
            "unpacked sink over by hand",
            "packed sink over by hand",
            "packed sink over packed");
    for (int workers : selection.workers(workload.title())) {
      Rounds<Double> results = race(workload, workers, rounds, tunings);
      double byHand = best(results, ByHand.NAME);
      double unpacked = best(results, Setup.UNPACKED.name());
      double packed = best(results, Setup.PACKED.name());
      double flink = best(results, OtherEngine.FLINK);
      table.row(
          Selection.rowName(workers),
          cell(byHand),
          cell(unpacked),
          cell(packed),
          ratio(packed, Math.max(byHand, unpacked)),
          cell(flink),
          ratio(packed, flink));
      double pipeline = best(results, PIPELINE);
      double packedPipeline = best(results, PACKED_PIPELINE);
      pipelines.row(
          Selection.rowName(workers),
          cell(pipeline),
          cell(packedPipeline),
          ratio(unpacked, pipeline),
          ratio(packed, pipeline),
          ratio(packed, packedPipeline));
    }
    table.print();
    if (workload.withPipeline().isPresent()) {
      pipelines.print();
    }
  }

  /** With several rounds, a heat first picks the one hand tuning that runs in them. */
  private Rounds<Double> race(Workload workload, int workers, int rounds, int tunings)
      throws Exception {
    Map<String, Callable<Double>> runs = new LinkedHashMap<>();
    for (ByHand tuning : selection.sweeps() ? ByHand.grid() : ByHand.WINNERS.subList(0, tunings)) {
      enter(runs, tuning.name(), () -> run(workload, tuning, workers));
    }
    if (rounds > 1 && runs.size() > 1) {
      Rounds<Double> heat = Rounds.run(1, runs);
      runs.keySet().removeIf(name -> speed(heat, name) < best(heat, ByHand.NAME));
    }
    for (Setup ours : List.of(Setup.UNPACKED, Setup.PACKED)) {
      enter(runs, ours.name(), () -> run(workload, ours, workers));
    }
    workload
        .withPipeline()
        .ifPresent(peer -> {
          enter(runs, PIPELINE, () -> run(peer, FOR_PIPELINE, workers));
          enter(runs, PACKED_PIPELINE, () -> run(peer, FOR_PACKED_PIPELINE, workers));
        });
    OtherEngine.flink()
        .filter(flink -> workers == 1 && flink.hasJobFor(workload))
        .ifPresent(flink -> enter(runs, OtherEngine.FLINK, () -> flink.measure(workload, window)));
    return Rounds.run(rounds, runs);
  }

  private void enter(Map<String, Callable<Double>> runs, String name, Callable<Double> run) {
    if (selection.includes(name)) {
      runs.put(
          name,
          () -> {
            double perSecond = run.call();
            System.err.printf(Locale.ROOT, "  %s: %,.0f%n", name, perSecond);
            return perSecond;
          });
    }
  }

  /** Returns the highest speed of those whose names start so, or 0 if none has run. */
  private static double best(Rounds<Double> results, String prefix) {
    return results.names().stream()
        .filter(name -> name.startsWith(prefix))
        .mapToDouble(name -> speed(results, name))
        .max()
        .orElse(0);
  }

  private static double speed(Rounds<Double> results, String name) {
    return results.median(name, perSecond -> perSecond);
  }

  private static Object cell(double perSecond) {
    return perSecond == 0 ? "" : perSecond;
  }

  private static String ratio(double ours, double theirs) {
    return ours == 0 || theirs == 0 ? "" : Table.times(ours / theirs);
  }

  private double run(Workload workload, Setup setup, int workers) throws Exception {
    try (Trial trial = new Trial(workload)) {
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout(Workload.SPOUT, new FloodSpout(trial, workload.fields()), Workload.TASKS);
      workload.addBolts(builder, trial);
      try (var _ = setup.submit(storm, builder.createTopology(), workers)) {
        double perSecond = trial.measure(Source::acked, window);
        // Storm's own batches can strand a few tuples when the input stops.
        boolean mayStrand = setup instanceof ByHand tuning && tuning.batch() > 1;
        if (!trial.drainsIn(Duration.ofMillis(mayStrand ? 500 : 20_000)) && !mayStrand) {
          throw new IllegalStateException(
              "%s left %,d messages unacked".formatted(setup.name(), trial.unsettled()));
        }
        trial.check(trial.unsettled());
        return perSecond;
      }
    }
  }
}
