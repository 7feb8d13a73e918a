package io.stormtune.metrics.internal.advice;

import static io.stormtune.metrics.internal.advice.Wording.count;
import static io.stormtune.metrics.internal.advice.Wording.number;
import static io.stormtune.metrics.internal.advice.Wording.percent;
import static io.stormtune.metrics.internal.advice.Wording.time;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.Optional;

/**
 * Judges the tuples that a bolt keeps after {@code execute}, for a store or for threads of its own.
 *
 * <p>That it holds many says nothing: so does a batch that is filling. Nor does a store that is
 * always busy, since batches grow to fill the time. The signs of trouble are that each tuple is
 * held for longer than the one before, or that the input is being held back.
 */
final class HeldWorkAdvisor {
  private static final double BUSY_STORE = 0.9;
  private static final long SLOWDOWN_MICROS = 500_000;

  private final BoltView view;
  private final Figures.Bolt bolt;
  private final double timeoutMicros;

  HeldWorkAdvisor(BoltView view, double timeoutMicros) {
    this.view = view;
    this.bolt = view.sustained();
    this.timeoutMicros = timeoutMicros;
  }

  Optional<Advice> advise() {
    Figures.Store store = bolt.store();
    return store == null ? ownThreads() : slowStore(store);
  }

  private Optional<Advice> slowStore(Figures.Store store) {
    // With both its batches full, the bolt waits in execute.
    boolean buffersFull =
        (view.isSaturated() || bolt.stuck() != null || bolt.service().max() >= SLOWDOWN_MICROS)
            && Math.max(store.waitingMicros(), bolt.timeToAck().p50()) >= 100_000;
    Optional<Figures.Spout> throttled = view.throttledSource();
    if (store.load() < BUSY_STORE || !(buffersFull || fallsBehind() || throttled.isPresent())) {
      return Optional.empty();
    }
    boolean fixedLimit = throttled.filter(spout -> !spout.adaptiveLimit()).isPresent();
    return view.found(
        Cause.SLOW_STORE,
        "The bottleneck is "
            + Wording.printable(store.name())
            + ", which is at work "
            + percent(Math.min(1, store.load()))
            + " of the time."
            + backlog(),
        "Make the writes cheaper, or give the store more capacity. More tasks help only if the store can serve more connections at once."
            + (fixedLimit
                ? " If it is quicker with larger batches, allow the spout more pending messages."
                : ""));
  }

  private Optional<Advice> ownThreads() {
    if (bolt.kind() == ComponentKind.MULTILANG
        || view.gathers()
        || !view.holdsTuples()
        || !bolt.held().steady()) {
      return Optional.empty();
    }
    // Under a fixed limit that can safely rise, the limit is the first thing to try.
    boolean limitIsNoCure =
        view.throttledSource()
            .filter(
                spout -> spout.adaptiveLimit() || SpoutAdvisor.safeRise(spout, timeoutMicros) < 1.5)
            .isPresent();
    if (!fallsBehind() && !limitIsNoCure && bolt.timeToAck().p50() < timeoutMicros) {
      return Optional.empty();
    }
    return view.found(
        Cause.HELD_WORK,
        "It hands its work to other threads, which do not keep up." + backlog(),
        "Give the bolt more threads or connections, or make what they call faster. A higher pending limit would only lengthen the wait.");
  }

  /** Finds a bolt that lets messages time out, where no slowness explains that. */
  Optional<Advice> missingAcks() {
    Figures.Bolt whole = view.whole();
    if (whole.held().overdue() == 0
        || (!view.isWindowedOrStateful() && whole.timeToAck().p99() >= timeoutMicros * 0.9)) {
      return Optional.empty();
    }
    return view.found(
        Cause.MISSING_ACKS,
        "It kept "
            + count(whole.held().overdue(), "tuple")
            + " for longer than the message timeout of "
            + time(timeoutMicros)
            + ", and acked "
            + count(whole.acked(), "other")
            + ".",
        view.isWindowedOrStateful()
            ? "Its windows or checkpoints do not end in time. A window that goes by a count or by timestamps ends only when more input comes."
            : "Ack or fail every tuple, also those that it filters out. If it gathers a batch, flush that on a timer too.");
  }

  /** A store's batches may have grown so long that only the whole window has several. */
  private boolean fallsBehind() {
    boolean slows = slows(bolt.held()) || (bolt.store() != null && slows(view.whole().held()));
    return slows && bolt.acked() + bolt.failed() < 0.95 * bolt.service().count();
  }

  private boolean slows(Figures.Held held) {
    // A few large batches differ in age by chance, so they must differ by more.
    long expected = bolt.held().steady() ? held.earlierMicros() : 2 * held.earlierMicros();
    return held.laterMicros() >= expected + SLOWDOWN_MICROS;
  }

  private String backlog() {
    long tuples = bolt.service().count();
    double offered = bolt.inputs().stream().mapToDouble(Figures.Edge::offeredRate).sum();
    double settled =
        bolt.rate() * (double) (bolt.acked() + bolt.failed()) / (double) Math.max(1, tuples);
    return " The bolt holds "
        + count(bolt.held().tuples(), "tuple")
        + (bolt.timeToAck().isEmpty() ? "" : ", and acks after " + time(bolt.timeToAck().p50()))
        + view.throttledSource()
            .map(spout -> "; " + Wording.quoted(spout.id()) + " waits at its pending limit")
            .orElse(
                settled > 0 && settled < 0.95 * offered
                    ? "; it finishes "
                        + number(settled)
                        + " of the "
                        + number(offered)
                        + " that come each second"
                    : "")
        + ".";
  }
}
