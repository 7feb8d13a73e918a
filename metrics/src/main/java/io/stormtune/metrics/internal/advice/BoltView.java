package io.stormtune.metrics.internal.advice;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.GroupingKind;
import io.stormtune.metrics.internal.aggregate.Observation;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One bolt over the three spans of an {@link Observation}.
 *
 * @param sources the spouts whose tuples reach it, over the sustained span
 */
record BoltView(
    TopologyLayout.Member member,
    Figures.Bolt whole,
    Figures.Bolt sustained,
    Figures.Bolt latest,
    List<Figures.Spout> sources) {
  /** The load at which a thread or process counts as never resting. */
  static final double SATURATED = 0.93;

  /** The p99 wait from which tuples count as held up. */
  static final long LONG_WAIT_MICROS = 100_000;

  /** Returns the measured bolts, those with the longest waits first. */
  static List<BoltView> allIn(Observation seen) {
    Map<String, TopologyLayout.Member> members =
        seen.layout().components().stream()
            .collect(Collectors.toMap(TopologyLayout.Member::id, member -> member));
    List<BoltView> bolts = new ArrayList<>();
    for (int i = 0; i < seen.whole().bolts().size(); i++) {
      Figures.Bolt whole = seen.whole().bolts().get(i);
      bolts.add(
          new BoltView(
              Objects.requireNonNull(members.get(whole.id())),
              whole,
              seen.sustained().bolts().get(i),
              seen.latest().bolts().get(i),
              seen.sustained().spouts().stream()
                  .filter(spout ->
                      Objects.requireNonNull(members.get(spout.id()))
                          .downstream()
                          .contains(whole.id()))
                  .toList()));
    }
    bolts.sort(Comparator.comparingLong(bolt -> -bolt.whole().delay().p99()));
    return bolts;
  }

  String id() {
    return member.id();
  }

  /** Returns a finding about this bolt. */
  Optional<Advice> found(Cause cause, String evidence, String change) {
    return Optional.of(new Advice(cause, id(), evidence, change));
  }

  boolean isFedBy(Figures.Spout spout) {
    return sources.stream().anyMatch(source -> source.id().equals(spout.id()));
  }

  /** Returns whether an executor, or a multilang process, has not rested of late. */
  boolean isSaturated() {
    return sustained.taskFigures().stream().anyMatch(task -> task.serverLoad() >= SATURATED);
  }

  /** Returns whether Storm keeps its tuples or its state, task by task. */
  boolean isWindowedOrStateful() {
    return member.kind() == ComponentKind.WINDOWED || member.kind() == ComponentKind.STATEFUL;
  }

  /** Returns whether it keeps tuples until a window closes, a state is saved or a tick comes. */
  boolean gathers() {
    return isWindowedOrStateful() || (member.ticks() && whole.store() == null && holdsTuples());
  }

  /** Returns whether it acks well after {@code execute} has returned. */
  boolean holdsTuples() {
    return whole.timeToAck().isEmpty()
        ? whole.held().tuples() > whole.tasks()
        : whole.timeToAck().mean() > 2 * whole.service().mean() + 100;
  }

  /** Returns a spout that is at its pending limit mostly for tuples that this bolt holds. */
  Optional<Figures.Spout> throttledSource() {
    double held =
        Math.max(
            (double) sustained.held().tuples(),
            sustained.rate() * sustained.timeToAck().mean() / 1e6);
    return sources.stream()
        .filter(spout -> spout.isAtPendingLimit() && holdsTuples() && held >= spout.pending() / 2.0)
        .findFirst();
  }

  /**
   * Returns whether its results are known to depend on which tuples share a task. Windows of time
   * under a fields grouping do not, since a key stays whole.
   */
  boolean needsItsTasks() {
    boolean keyed = whole.mainInput().routing() == GroupingKind.FIELDS;
    return switch (member.kind()) {
      case STATEFUL -> true;
      case WINDOWED -> !keyed || member.slideMillis() == 0 || whole.tasks() == 1;
      default -> whole.tasks() == 1 && member.ticks();
    };
  }
}
