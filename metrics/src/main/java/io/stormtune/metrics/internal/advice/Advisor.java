package io.stormtune.metrics.internal.advice;

import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.Observation;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Draws the advice from what was observed, causes before their symptoms, and says what it cannot
 * judge. A bolt gets one finding at most: the first of the rules that fits, from outcomes to
 * queues.
 */
public final class Advisor {
  private static final int FEWEST_SECONDS = 10;
  private static final int FEWEST_TUPLES = 100;

  private final Observation seen;
  private final TopologyLayout layout;
  private final Figures figures;
  private final List<BoltView> bolts;
  private final Rebalance rebalance;
  private final DemandForecast demand;
  private final DemandForecast sustainedDemand;
  private final boolean inputHeldBack;
  private final boolean overloaded;
  private final List<Advice> advice = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  private Advisor(Observation seen) {
    this.seen = seen;
    this.layout = seen.layout();
    this.figures = seen.whole();
    this.bolts = BoltView.allIn(seen);
    this.rebalance = new Rebalance(layout.name());
    this.demand = new DemandForecast(figures);
    this.sustainedDemand = new DemandForecast(seen.sustained());
    this.overloaded = bolts.stream().anyMatch(BoltView::isSaturated);
    this.inputHeldBack =
        seen.sustained().spouts().stream().anyMatch(Figures.Spout::isAtPendingLimit)
            || seen.sustained().bolts().stream().anyMatch(this::holdsInputBack);
  }

  /** Judges an observation that ends at {@code now}. */
  public static Report report(Observation seen, Instant now) {
    return new Advisor(seen).report(now);
  }

  private Report report(Instant now) {
    boolean settledIn = figures.seconds() >= FEWEST_SECONDS - 0.5;
    for (BoltView bolt : bolts) {
      new FailureAdvisor(bolt, layout.timeoutSeconds())
          .advise()
          .filter(item -> settledIn || item.cause() != Cause.DUPLICATES)
          .or(() -> settledIn ? adviseOnPace(bolt) : Optional.empty())
          .ifPresent(advice::add);
    }
    seen.sustained().spouts().forEach(spout -> checkSilence(spout.id(), spout.silentTasks()));
    seen.sustained().bolts().forEach(bolt -> checkSilence(bolt.id(), bolt.silentTasks()));
    sortAdvice();
    if (settledIn) {
      advice.addAll(new WorkerAdvisor(figures, layout.resources(), rebalance).advise());
      advice.addAll(new SpoutAdvisor(seen, bolts, advice).advise());
      sortAdvice();
      noteWaits();
    }
    boolean alarmed = advice.stream().anyMatch(Advice::isAlarm);
    if (alarmed) {
      // What reaches a bolt while another is in trouble is no guide to its size.
      advice.removeIf(item -> !item.isAlarm());
    }
    noteMissingData(settledIn);
    noteLimits();
    boolean judged = settledIn && bolts.stream().anyMatch(bolt -> hasDataEnough(bolt.whole()));
    return new Report(
        layout.name(),
        now.truncatedTo(ChronoUnit.SECONDS).toString(),
        alarmed
            ? Report.Status.ALARM
            : judged ? Report.Status.HEALTHY : Report.Status.TOO_LITTLE_DATA,
        advice.stream()
            .filter(item -> item.cause().rank() == Cause.Rank.BOTTLENECK)
            .map(Advice::subject)
            .findFirst()
            .orElse(null),
        advice,
        rebalance.combine(advice),
        notes,
        figures);
  }

  private Set<String> subjects() {
    return advice.stream().map(Advice::subject).collect(Collectors.toSet());
  }

  private void sortAdvice() {
    advice.sort(Comparator.comparing(item -> item.cause().rank()));
  }

  private Optional<Advice> adviseOnPace(BoltView bolt) {
    if (bolt.whole().inputs().isEmpty()) {
      return Optional.empty();
    }
    HeldWorkAdvisor held = new HeldWorkAdvisor(bolt, layout.timeoutMicros());
    Optional<Advice> queues = adviseOnQueues(bolt);
    return held.advise()
        .or(new TimerAdvisor(bolt, rebalance)::advise)
        .or(() -> queues.filter(Advice::isAlarm))
        .or(held::missingAcks)
        .or(() -> queues);
  }

  /**
   * Judges an overloaded topology by its last ten seconds, since the calm before would hide how bad
   * it is.
   */
  private Optional<Advice> adviseOnQueues(BoltView bolt) {
    boolean recent = overloaded && hasDataEnough(bolt.sustained());
    Figures.Bolt span = recent ? bolt.sustained() : bolt.whole();
    Figures.Store store = span.store();
    // A batching bolt that waits in execute for its store is not at work.
    boolean waitsForStore =
        store != null && bolt.whole().service().max() >= 100_000 && store.load() >= span.load() / 2;
    if (!hasDataEnough(span) || waitsForStore) {
      return Optional.empty();
    }
    double growth = (recent ? sustainedDemand : demand).growth(bolt.id());
    return new BoltAdvisor(bolt, span, growth, inputHeldBack, rebalance)
        .advise()
        .filter(item -> item.isAlarm() || !waitsWhileIdle(bolt.whole()));
  }

  /** A bolt that is busy with a few long calls has shown enough, too. */
  private static boolean hasDataEnough(Figures.Bolt bolt) {
    long tuples = bolt.service().count();
    return bolt.isHeardFrom() && (tuples >= FEWEST_TUPLES || (tuples >= 10 && bolt.load() >= 0.9));
  }

  private static boolean waitsWhileIdle(Figures.Bolt bolt) {
    return bolt.delay().p99() >= 1_000_000 && bolt.load() < 0.5;
  }

  /** Its queues are full, or it never rests and yet is sent no more than it serves. */
  private boolean holdsInputBack(Figures.Bolt bolt) {
    return bolt.meanQueueLength() >= layout.queueSize() / 2.0
        || (bolt.load() >= 0.99 && sustainedDemand.growth(bolt.id()) < 1.02);
  }

  private void checkSilence(String id, List<Integer> tasks) {
    if (!tasks.isEmpty()) {
      advice.add(
          new Advice(
              Cause.SILENT_TASKS,
              id,
              "No sample has come of late from "
                  + Wording.count(tasks.size(), "task")
                  + "; the first is task "
                  + tasks.getFirst()
                  + ".",
              "See in the Storm UI whether its worker is up. If it is, take a thread dump: the task has not started, or its samples cannot leave."));
    }
  }

  private void noteWaits() {
    Set<String> explained = subjects();
    List<String> unexplained = new ArrayList<>();
    for (BoltView view : bolts) {
      Figures.Bolt bolt = view.whole();
      if (explained.contains(bolt.id()) || bolt.delay().p99() < BoltView.LONG_WAIT_MICROS) {
        continue;
      }
      if (TimerAdvisor.ticksExplainWaits(bolt)) {
        notes.add(
            "Tuples for "
                + Wording.quoted(bolt.id())
                + " wait behind its ticks. "
                + TimerAdvisor.describeTicks(bolt));
      } else if (waitsWhileIdle(bolt)) {
        unexplained.add(bolt.id());
      }
    }
    if (!unexplained.isEmpty()) {
      notes.add(
          "Tuples wait a second or more at p99 for "
              + Wording.list(unexplained)
              + ", although the load is low."
              + " A slow start, bursts of input, back pressure from later bolts or a busy host would do that.");
    }
  }

  private void noteMissingData(boolean settledIn) {
    Set<String> explained = subjects();
    List<String> unjudged =
        bolts.stream()
            .filter(bolt -> !hasDataEnough(bolt.whole()) && !explained.contains(bolt.id()))
            .map(BoltView::id)
            .toList();
    if (figures.spouts().isEmpty() && bolts.isEmpty()) {
      notes.add(
          "Nothing is measured. Submit the topology that QueueDelay.instrument(topology) returns.");
    } else if (!settledIn) {
      notes.add(
          "Too little data for advice on speed: it takes "
              + FEWEST_SECONDS
              + " s of samples, and there are "
              + Math.round(figures.seconds())
              + " s.");
    } else if (!unjudged.isEmpty()) {
      notes.add(
          "Too little data for advice on "
              + Wording.list(unjudged)
              + ": it takes "
              + FEWEST_TUPLES
              + " tuples, and word from every task.");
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
