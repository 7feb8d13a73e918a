package io.stormtune.metrics.internal.advice;

import io.stormtune.metrics.internal.advice.Advice.Cause;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Draws the advice from a topology's figures, causes before their symptoms, and says what it cannot
 * judge.
 */
public final class Advisor {
  static final int FEWEST_SECONDS = 10;
  static final int FEWEST_TUPLES = 100;

  private final TopologyLayout shape;
  private final Figures figures;
  private final Rebalance rebalance;
  private final List<Advice> advice = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  private Advisor(TopologyLayout shape, Figures figures) {
    this.shape = shape;
    this.figures = figures;
    this.rebalance = new Rebalance(shape.name());
  }

  public static Report report(TopologyLayout shape, Figures figures, Instant now) {
    return new Advisor(shape, figures).report(now);
  }

  private Report report(Instant now) {
    boolean judged = false;
    if (figures.spouts().isEmpty() && figures.bolts().isEmpty()) {
      notes.add(
          "Nothing is measured. Submit the topology that QueueDelay.instrument(topology) returns.");
    } else if (figures.seconds() < FEWEST_SECONDS - 0.5) {
      notes.add(
          "Too little data for advice: it takes "
              + FEWEST_SECONDS
              + " s of samples, and there are "
              + Math.round(figures.seconds())
              + " s.");
    } else {
      judged = adviseOnBolts();
      adviseOnSpoutsAndWorkers();
    }
    figures.spouts().forEach(spout -> checkSilence(spout.id(), spout.silentTasks()));
    figures.bolts().forEach(bolt -> checkSilence(bolt.id(), bolt.silentTasks()));
    noteLimits();

    advice.sort(Comparator.comparingInt(item -> item.cause().rank()));
    String bottleneck =
        advice.stream()
            .filter(item -> item.cause().isBottleneck())
            .map(Advice::subject)
            .findFirst()
            .orElse(null);
    Report.Status status =
        advice.stream().anyMatch(item -> item.cause().isAlarm())
            ? Report.Status.ALARM
            : judged ? Report.Status.HEALTHY : Report.Status.TOO_LITTLE_DATA;
    return new Report(
        shape.name(),
        now.truncatedTo(ChronoUnit.SECONDS).toString(),
        status,
        bottleneck,
        advice,
        rebalance.combine(advice),
        notes,
        figures);
  }

  /** Takes the bolts with the longest waits first. Returns whether any had data enough. */
  private boolean adviseOnBolts() {
    DemandForecast demand = new DemandForecast(figures);
    boolean heldBack =
        figures.spouts().stream().anyMatch(Figures.Spout::isAtPendingLimit)
            || figures.bolts().stream().anyMatch(bolt -> holdsInputBack(bolt, demand));
    List<String> unjudged = new ArrayList<>();
    List<Figures.Bolt> bolts = new ArrayList<>(figures.bolts());
    bolts.sort(Comparator.comparingLong(bolt -> -bolt.delay().p99()));
    for (Figures.Bolt bolt : bolts) {
      if (!hasDataEnough(bolt)) {
        unjudged.add(bolt.id());
        continue;
      }
      Optional<Advice> found =
          new BoltAdvisor(bolt, demand.growth(bolt.id()), heldBack, rebalance).advise();
      if (bolt.delay().p99() >= 1_000_000
          && bolt.load() < 0.5
          && found.filter(item -> item.cause().isAlarm()).isEmpty()) {
        notes.add(
            "Tuples wait "
                + Wording.time(bolt.delay().p99())
                + " at p99 for "
                + Wording.quoted(bolt.id())
                + ", which its own work does not explain."
                + " A slow start, bursts of input, back pressure from later bolts or a busy host would.");
      } else {
        found.ifPresent(advice::add);
      }
    }
    if (!unjudged.isEmpty()) {
      notes.add(
          "Too little data for advice on "
              + Wording.list(unjudged)
              + ": it takes "
              + FEWEST_TUPLES
              + " tuples, and word from every task.");
    }
    return unjudged.size() < bolts.size();
  }

  /** A bolt that is busy with a few long calls has shown enough, too. */
  private static boolean hasDataEnough(Figures.Bolt bolt) {
    long tuples = bolt.service().count();
    return bolt.taskFigures().size() == bolt.tasks()
        && (tuples >= FEWEST_TUPLES || (tuples >= 10 && bolt.load() >= 0.9));
  }

  /** Its queues are full, or it never rests and yet is sent no more than it serves. */
  private boolean holdsInputBack(Figures.Bolt bolt, DemandForecast demand) {
    return bolt.meanQueueLength() >= shape.queueSize() / 2.0
        || (bolt.load() >= 0.99 && demand.growth(bolt.id()) < 1.02);
  }

  private void adviseOnSpoutsAndWorkers() {
    WorkerAdvisor workers = new WorkerAdvisor(figures.workers(), rebalance);
    workers.heap().ifPresent(advice::add);
    workers
        .cpu(figures.bolts().stream().mapToLong(bolt -> bolt.delay().p99()).max().orElse(0))
        .ifPresent(advice::add);

    boolean limitedElsewhere = advice.stream().anyMatch(item -> item.cause().isAlarm());
    for (Figures.Spout spout : figures.spouts()) {
      SpoutAdvisor advisor = new SpoutAdvisor(spout);
      advisor.timeout(shape.timeoutSeconds()).ifPresent(advice::add);
      advisor.kafkaPartitions().ifPresent(advice::add);
      if (!limitedElsewhere && !waitsInQueues(spout)) {
        advisor
            .pendingLimit(figures.bolts().stream().mapToDouble(Figures.Bolt::load).max().orElse(0))
            .ifPresent(advice::add);
      }
    }
  }

  /**
   * If the pending messages are mostly deep in queues, more of them would only lengthen the queues.
   */
  private boolean waitsInQueues(Figures.Spout spout) {
    return figures.bolts().stream().anyMatch(bolt -> bolt.meanQueueLength() >= 100)
        && spout.pendingLimit() >= 1000;
  }

  private void checkSilence(String id, List<Integer> tasks) {
    if (!tasks.isEmpty()) {
      advice.add(
          new Advice(
              Cause.SILENT_TASKS,
              id,
              "No sample has come from "
                  + Wording.count(tasks.size(), "task")
                  + " for a minute or more; the first is task "
                  + tasks.get(0)
                  + ".",
              "Take a thread dump of its worker: the task is stuck in a call or behind a full queue, or the worker is down."));
    }
  }

  private void noteLimits() {
    if (!figures.unmeasured().isEmpty()) {
      notes.add("Not measured: " + Wording.list(figures.unmeasured()) + ".");
    }
    long negative =
        figures.bolts().stream()
            .flatMap(bolt -> bolt.inputs().stream())
            .mapToLong(Figures.Edge::negativeDelays)
            .sum();
    if (negative > 0) {
      notes.add(
          Wording.count(negative, "tuple")
              + " arrived before being sent, and count as no wait: the hosts' clocks differ,"
              + " and waits between workers are wrong by that much.");
    }
  }
}
