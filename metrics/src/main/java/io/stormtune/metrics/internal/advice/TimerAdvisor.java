package io.stormtune.metrics.internal.advice;

import static io.stormtune.metrics.internal.advice.BoltView.LONG_WAIT_MICROS;
import static io.stormtune.metrics.internal.advice.BoltView.SATURATED;
import static io.stormtune.metrics.internal.advice.Wording.percent;
import static io.stormtune.metrics.internal.advice.Wording.time;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.GroupingKind;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges the work that a bolt does by the clock: on ticks, and on windows. */
final class TimerAdvisor {

  private static final double HEAVY_TICKS = 0.25;

  private final BoltView view;
  private final Rebalance rebalance;

  TimerAdvisor(BoltView view, Rebalance rebalance) {
    this.view = view;
    this.rebalance = rebalance;
  }

  Optional<Advice> advise() {
    return slowWindow().or(this::slowTick);
  }

  /** Returns whether the longest waits are those behind a tick. */
  static boolean ticksExplainWaits(Figures.Bolt bolt) {
    long wait = bolt.delay().p99();
    long tick = bolt.ticks().longestMicros();
    return bolt.ticks().runs() > 0 && tick >= wait / 4 && tick > bolt.service().max();
  }

  static String describeTicks(Figures.Bolt bolt) {
    return (bolt.kind() == ComponentKind.STATEFUL
            ? "Each tick or checkpoint takes "
            : "Each tick takes ")
        + time(bolt.ticks().meanMicros())
        + ", which is "
        + percent(bolt.ticks().load())
        + " of a task's time, and tuples wait "
        + time(bolt.delay().p99())
        + " at p99.";
  }

  private Optional<Advice> slowWindow() {
    Figures.Bolt bolt = view.sustained();
    Figures.Recurring windows = bolt.windows();
    double slide = view.member().slideMillis() * 1e3;
    // One long window can fill the span and yet end in good time for the next.
    boolean overruns = slide > 0 && windows.longestMicros() >= SATURATED * slide;
    if (windows.load() < SATURATED || !(overruns || windows.runs() >= 3)) {
      return Optional.empty();
    }
    double each = windows.runs() >= 3 ? windows.meanMicros() : (double) windows.longestMicros();
    String evidence =
        "The work on one window takes "
            + time(each)
            + (slide > 0 ? ", and one is due every " + time(slide) : "")
            + ". The thread that runs them never rests.";
    double meanLoad =
        bolt.taskFigures().stream().mapToDouble(Figures.Task::windowLoad).average().orElse(0);
    if (bolt.mainInput().routing() == GroupingKind.FIELDS
        && meanLoad < 0.8
        && BoltAdvisor.hottestTask(bolt).isPresent()) {
      return Optional.of(
          TwoStageRecipe.forHotKey(
              view, "One task gets far more tuples than the others. " + evidence));
    }
    if (view.needsItsTasks() || !overruns) {
      return Optional.of(TwoStageRecipe.forKeptState(Cause.SLOW_WINDOW, view, evidence));
    }
    // A window that is late has more tuples, so the time that it takes overstates the need.
    int tasks = (int) Math.ceil(bolt.tasks() * Math.min(2, each / slide) / 0.6);
    return Optional.of(
        rebalance.resubmit(
            Cause.SLOW_WINDOW,
            bolt,
            tasks,
            evidence,
            " Each key stays in one task, so results by key stay the same. This helps as far as the work grows with the tuples in a window."));
  }

  private Optional<Advice> slowTick() {
    return Stream.of(view.sustained(), view.whole())
        .filter(bolt ->
            bolt.ticks().runs() >= 2
                && bolt.ticks().load() >= HEAVY_TICKS
                && bolt.ticks().load() >= bolt.load() / 2
                && bolt.delay().p99() >= LONG_WAIT_MICROS)
        .findFirst()
        .map(bolt ->
            new Advice(
                Cause.SLOW_TICK,
                bolt.id(),
                describeTicks(bolt),
                "Make the tick shorter: copy what it needs, and do the slow part on another thread, in the same order."));
  }
}
