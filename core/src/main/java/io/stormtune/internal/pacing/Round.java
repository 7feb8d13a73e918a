package io.stormtune.internal.pacing;

/**
 * What a spout task saw over one stretch of time. By Little's law, the time that tuples spent in
 * flight over the number that came back is their mean latency, so no tuple needs a timestamp.
 */
final class Round {
  private long nanos;
  private double tupleNanos;
  private long settled;
  private long acked;
  private int peak;
  private long gap;
  private long longestGap;
  private long sinceAck;
  private boolean reachedLimit;
  private Activity calmest = Activity.SATURATED;

  /** Records a step in which {@code inFlight} tuples were out, and at whose end some came back. */
  void record(long stepNanos, int inFlight, int settledNow, int ackedNow) {
    nanos += stepNanos;
    tupleNanos += (double) stepNanos * inFlight;
    peak = Math.max(peak, inFlight);
    gap += stepNanos;
    sinceAck = ackedNow > 0 ? 0 : sinceAck + stepNanos;
    if (settledNow > 0) {
      settled += settledNow;
      acked += ackedNow;
      longestGap = Math.max(longestGap, gap);
      gap = 0;
    }
  }

  void recordLimitReached() {
    reachedLimit = true;
  }

  boolean reachedLimit() {
    return reachedLimit;
  }

  /** Records what the bolts did while no tuple came back. */
  void recordGapActivity(Activity activity) {
    if (activity.compareTo(calmest) < 0) {
      calmest = activity;
    }
  }

  /**
   * Returns whether all tuples came back at once, as from a bolt that flushes on a tick. A busy
   * bolt that many spout tasks share looks alike, so where it cannot be seen the test is strict.
   */
  boolean wasOneBurst() {
    return switch (calmest) {
      case IDLE -> longestGap() > 0.9 * latency();
      case UNSEEN -> longestGap() > 0.99 * latency();
      case WORKING, SATURATED -> false;
    };
  }

  boolean mostlyFailed() {
    return 2 * acked < settled;
  }

  long nanosSinceAck() {
    return sinceAck;
  }

  long nanos() {
    return nanos;
  }

  long settled() {
    return settled;
  }

  /** Returns the most tuples that were in flight at once. */
  int peak() {
    return peak;
  }

  /** Returns the longest time in which no tuple came back. */
  long longestGap() {
    return Math.max(longestGap, gap);
  }

  double latency() {
    return Math.max(1, tupleNanos / Math.max(1, settled));
  }

  double acksPerNano() {
    return (double) acked / Math.max(1, nanos);
  }
}
