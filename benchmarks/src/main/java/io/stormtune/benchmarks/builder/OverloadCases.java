package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Shared;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.WorkBolt;
import io.stormtune.benchmarks.builder.HardCase.Outcome;
import io.stormtune.testbed.LocalStorm;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.topology.TopologyBuilder;

/** An endless spout into slow bolts. They only sleep, so one round tells all. */
final class OverloadCases {
  private static final String ADAPTIVE = "adaptive";

  private record Overload(double share, long failed) {}

  private record Recovery(double start, double slowShare, double recovery, long failed) {}

  private final LocalStorm storm;
  private final boolean quick;
  private final int roundCount;

  OverloadCases(LocalStorm storm, Options options) {
    this.storm = storm;
    this.quick = options.quick();
    this.roundCount = options.rounds(1);
  }

  void besideFixedLimits(HardCase workload) throws Exception {
    Table table =
        new Table(
            workload.title(),
            "Limit",
            "acked a second",
            "timeouts",
            "most in flight",
            "ours over this");
    Map<String, Callable<Outcome>> runs = new LinkedHashMap<>();
    runs.put(ADAPTIVE, () -> workload.run(storm, 0));
    for (int limit : workload.fixedLimits()) {
      runs.put(
          limit == Integer.MAX_VALUE ? "none" : "%,d".formatted(limit),
          () -> workload.run(storm, limit));
    }
    Rounds<Outcome> rounds =
        workload.limitsCanRunAtOnce()
            ? Rounds.runAtOnce(roundCount, runs)
            : Rounds.run(roundCount, runs);
    for (String name : rounds.names()) {
      double perSecond = rounds.median(name, Outcome::ackedPerSecond);
      table.row(
          name,
          perSecond,
          (long) rounds.median(name, Outcome::timedOut),
          (long) rounds.median(name, Outcome::peakInFlight),
          Table.times(rounds.median(ADAPTIVE, Outcome::ackedPerSecond) / perSecond));
    }
    table.print();
  }

  void timeouts() throws Exception {
    Duration window = Duration.ofSeconds(quick ? 10 : 120);
    Rounds<Overload> rounds =
        Rounds.runAtOnce(
            roundCount, Contestant.runs(Contestant.ALL, each -> overload(each, window)));
    Table table =
        new Table(
            "An endless spout into two tasks that take 100 ms, for " + window.toSeconds() + " s",
            "",
            "acked, % of capacity",
            "timeouts");
    for (String name : rounds.names()) {
      table.row(
          name,
          100 * rounds.median(name, Overload::share),
          (long) rounds.median(name, Overload::failed));
    }
    table.print();
  }

  private Overload overload(Contestant contestant, Duration window) throws Exception {
    try (Flood flood = new Flood()) {
      TopologyBuilder builder = flood.topology(1);
      contestant.bolt(builder, "slow", new WorkBolt(tuple -> WorkBolt.sleep(100)), 2, Flood.SPOUT);
      try (var _ = contestant.submit(storm, builder, Map.of())) {
        flood.awaitFirstAck();
        Flood.Flow flow = flood.measure(window);
        return new Overload(flow.perSecond() / (10 * contestant.tasks(2)), flood.failed());
      }
    }
  }

  void slowdown() throws Exception {
    Rounds<Recovery> rounds =
        Rounds.runAtOnce(roundCount, Contestant.runs(Contestant.ALL, this::recovery));
    Table table =
        new Table(
            "Ten tasks that take 10 ms slow down tenfold for 20 s (full is 90% of capacity)",
            "",
            "s from first ack to full",
            "% of capacity while slow",
            "s from recovery to full",
            "timeouts");
    for (String name : rounds.names()) {
      table.row(
          name,
          rounds.median(name, Recovery::start),
          100 * rounds.median(name, Recovery::slowShare),
          rounds.median(name, Recovery::recovery),
          (long) rounds.median(name, Recovery::failed));
    }
    table.print();
  }

  private Recovery recovery(Contestant contestant) throws Exception {
    double capacity = 100.0 * contestant.tasks(10);
    try (Flood flood = new Flood();
        Shared<AtomicInteger> millis = new Shared<>(new AtomicInteger(10))) {
      TopologyBuilder builder = flood.topology(1);
      WorkBolt bolt = new WorkBolt(tuple -> WorkBolt.sleep(millis.get().get()));
      contestant.bolt(builder, "varying", bolt, 10, Flood.SPOUT);
      try (var _ = contestant.submit(storm, builder, Map.of())) {
        flood.awaitFirstAck();
        double start = flood.secondsUntil(0.9 * capacity);
        millis.get().set(100);
        double slowShare = flood.measure(Duration.ofSeconds(20)).perSecond() / (capacity / 10);
        millis.get().set(10);
        return new Recovery(start, slowShare, flood.secondsUntil(0.9 * capacity), flood.failed());
      }
    }
  }
}
