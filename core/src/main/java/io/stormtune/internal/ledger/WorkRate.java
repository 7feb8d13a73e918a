package io.stormtune.internal.ledger;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** Follows, from running totals, how long a tuple takes. It is told the time. */
final class WorkRate {
  private static final long SHORTEST_SAMPLE = MILLISECONDS.toNanos(50);

  /** The estimate rests on about this many tuples at least, and on several samples. */
  private static final int MEMORY = 32;

  private static final int MOST_TUPLES_IN_SAMPLE = MEMORY / 4;

  private double nanosPerTuple;
  private long remembered;
  private long sampledAt;
  private long busyThen;
  private long startedThen;
  private long finishedThen;

  /**
   * Returns the recent nanoseconds of work for one tuple, or 0 if none is done yet. A bolt may work
   * on a tuple when it takes it or, as in a flush, when it settles it, so the larger count holds.
   */
  double update(long now, long busyNanos, long executed, long settled) {
    long tuples = Math.max(executed - startedThen, settled - finishedThen);
    boolean first = nanosPerTuple == 0;
    if (tuples > 0 && (first || now - sampledAt >= SHORTEST_SAMPLE)) {
      double sample = Math.max(1, (double) (busyNanos - busyThen) / tuples);
      long weight = Math.min(tuples, MOST_TUPLES_IN_SAMPLE);
      remembered = Math.min(remembered + weight, MEMORY);
      nanosPerTuple += (sample - nanosPerTuple) * weight / remembered;
      sampledAt = now;
      busyThen = busyNanos;
      startedThen = executed;
      finishedThen = settled;
    }
    return nanosPerTuple;
  }
}
