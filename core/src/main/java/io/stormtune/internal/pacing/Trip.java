package io.stormtune.internal.pacing;

/**
 * What a spout task sees under one limit, until its messages have been round at least once. By
 * Little's law, the time that messages spend in flight over the number that come back is their mean
 * latency, so no message needs a timestamp.
 */
final class Trip {
  private final long start;
  private long end;
  private double messageNanos;
  private long settled;
  private long acked;
  private long peak;
  private boolean heldBack;
  private boolean alwaysAmple = true;
  private boolean awaitedFlush;
  private boolean mayHideQueue;
  private double longestDrain;

  Trip(long now) {
    start = now;
    end = now;
  }

  /** Records that {@code inFlight} messages were out until now. */
  void advance(long now, long inFlight) {
    messageNanos += (double) (now - end) * inFlight;
    end = now;
    peak = Math.max(peak, inFlight);
  }

  void recordSettled(long messages, long acks) {
    settled += messages;
    acked += acks;
  }

  void recordHeldBack() {
    heldBack = true;
  }

  void record(Downstream downstream, boolean ownsQueue) {
    alwaysAmple &= ownsQueue && downstream.hasAmpleQueue();
    awaitedFlush |= downstream.awaitsFlush();
    mayHideQueue |= downstream.mayHideQueue();
    longestDrain = Math.max(longestDrain, downstream.drainNanos());
  }

  long nanos() {
    return end - start;
  }

  long settled() {
    return settled;
  }

  /** Returns the most messages that were in flight at once. */
  long peak() {
    return peak;
  }

  /** Returns whether the spout ran into the limit. */
  boolean wasHeldBack() {
    return heldBack;
  }

  /** Returns whether there was an ample queue from start to end, and not just after a burst. */
  boolean hadStandingQueue() {
    return alwaysAmple;
  }

  /** Returns how long the slowest task needed for its work, which more messages would multiply. */
  double longestDrain() {
    return Math.max(longestDrain, awaitedFlush ? 1 : latency());
  }

  boolean mayHideQueue() {
    return mayHideQueue;
  }

  /** Only acks count: messages that fail fast say nothing about how many could succeed. */
  double acksPerNano() {
    return (double) acked / Math.max(1, nanos());
  }

  double latency() {
    return messageNanos / Math.max(1, acked);
  }
}
