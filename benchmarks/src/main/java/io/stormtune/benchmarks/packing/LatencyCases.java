package io.stormtune.benchmarks.packing;

import static io.stormtune.benchmarks.WorkBolt.FIELDS;
import static io.stormtune.benchmarks.packing.Workload.SPOUT;
import static io.stormtune.benchmarks.packing.Workload.TASKS;

import io.stormtune.benchmarks.Arrivals;
import io.stormtune.benchmarks.Shared;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.WorkBolt;
import io.stormtune.benchmarks.packing.Bolts.Forward;
import io.stormtune.testbed.LocalStorm;
import java.time.Duration;
import java.util.List;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;

/**
 * The time from a message's arrival to its ack, in a chain of three bolts that is far from full.
 * The cores are mostly idle, so both contestants run at once and meet the same pauses.
 */
final class LatencyCases {
  private record Traffic(String title, int perSecond, int seconds, boolean slow) {}

  private static final int WARM_UP_SECONDS = 4;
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
      int seconds = (int) selection.window(Duration.ofSeconds(traffic.seconds())).toSeconds();
      for (int workers : selection.workers(traffic.title())) {
        Arrivals unpacked = new Arrivals(traffic.perSecond(), WARM_UP_SECONDS, seconds);
        Arrivals packed = new Arrivals(traffic.perSecond(), WARM_UP_SECONDS, seconds);
        try (Shared<Arrivals> one = new Shared<>(unpacked);
            Shared<Arrivals> other = new Shared<>(packed);
            var _ = Setup.UNPACKED.submit(storm, chain(one, traffic), workers);
            var _ = Setup.PACKED.submit(storm, chain(other, traffic), workers)) {
          awaitAcked(unpacked);
          awaitAcked(packed);
          table.row(
              traffic.title() + ", " + Selection.rowName(workers),
              unpacked.completionMillis(0.5),
              packed.completionMillis(0.5),
              unpacked.completionMillis(0.99),
              packed.completionMillis(0.99));
        }
      }
    }
    table.print();
  }

  private static void awaitAcked(Arrivals arrivals) throws InterruptedException {
    arrivals.awaitWarmUp();
    if (arrivals.awaitServed() < 1) {
      throw new IllegalStateException("Some messages were never acked");
    }
  }

  private static StormTopology chain(Shared<Arrivals> arrivals, Traffic traffic) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(SPOUT, new Arrivals.Spout(arrivals));
    builder.setBolt("first", new Forward(FIELDS), TASKS).shuffleGrouping(SPOUT);
    if (traffic.slow()) {
      builder
          .setBolt("second", new WorkBolt(tuple -> WorkBolt.callRemote(tuple, 10)), 20)
          .shuffleGrouping("first");
    } else {
      builder.setBolt("second", new Forward(FIELDS), TASKS).shuffleGrouping("first");
    }
    builder.setBolt("last", new Forward(FIELDS), TASKS).shuffleGrouping("second");
    return builder.createTopology();
  }
}
