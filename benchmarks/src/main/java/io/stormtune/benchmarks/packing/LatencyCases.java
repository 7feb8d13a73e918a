package io.stormtune.benchmarks.packing;

import static io.stormtune.benchmarks.packing.Schedule.FIELDS;
import static io.stormtune.benchmarks.packing.Workload.SPOUT;
import static io.stormtune.benchmarks.packing.Workload.TASKS;

import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.packing.Bolts.Forward;
import io.stormtune.testbed.LocalStorm;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Tuple;

/**
 * The time from a message's arrival to its ack, in a chain of three bolts that is far from full.
 * The cores are mostly idle, so both contestants run at once and meet the same pauses.
 */
final class LatencyCases {
  private record Traffic(String title, int perSecond, int seconds, boolean slow) {}

  private static final List<Traffic> TRAFFIC =
      List.of(
          new Traffic("1,000 a second", 1_000, 4, false),
          new Traffic("1,000 a second, 20 tasks that take 10 ms", 1_000, 4, true),
          new Traffic("10 a second", 10, 15, false));

  private final LocalStorm storm;
  private final Selection selection;

  LatencyCases(LocalStorm storm, Selection selection) {
    this.storm = storm;
    this.selection = selection;
  }

  void run() throws Exception {
    Table table =
        new Table(
            "Milliseconds from arrival to ack",
            "",
            "unpacked p50",
            "packed p50",
            "unpacked p99",
            "packed p99");
    for (Traffic traffic : TRAFFIC) {
      Duration window = selection.window(Duration.ofSeconds(traffic.seconds()));
      for (int workers : selection.workers(traffic.title())) {
        try (Schedule unpacked = new Schedule(traffic.perSecond(), window);
            Schedule packed = new Schedule(traffic.perSecond(), window);
            var _ = Setup.UNPACKED.submit(storm, chain(unpacked, traffic), workers);
            var unusedToo = Setup.PACKED.submit(storm, chain(packed, traffic), workers)) {
          table.row(
              traffic.title() + ", " + Selection.rowName(workers),
              unpacked.millis(0.5),
              packed.millis(0.5),
              unpacked.millis(0.99),
              packed.millis(0.99));
        }
      }
    }
    table.print();
  }

  private static StormTopology chain(Schedule schedule, Traffic traffic) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(SPOUT, schedule.spout());
    builder.setBolt("first", new Forward(FIELDS), TASKS).shuffleGrouping(SPOUT);
    if (traffic.slow()) {
      builder.setBolt("second", new RemoteCall(), 20).shuffleGrouping("first");
    } else {
      builder.setBolt("second", new Forward(FIELDS), TASKS).shuffleGrouping("first");
    }
    builder.setBolt("last", new Forward(FIELDS), TASKS).shuffleGrouping("second");
    return builder.createTopology();
  }

  /** Waits 10 ms on average. The message decides how long, so both contestants get the same. */
  private static final class RemoteCall extends Bolts.Emitting {
    private static final long serialVersionUID = 1;

    RemoteCall() {
      super(FIELDS);
    }

    @Override
    public void execute(Tuple input) {
      double nanos = new SplittableRandom(input.getLong(0)).nextExponential() * 10e6;
      long end = System.nanoTime() + (long) nanos;
      while (end - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(end - System.nanoTime());
      }
      collector.emit(input, input.getValues());
      collector.ack(input);
    }
  }
}
