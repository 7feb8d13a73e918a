package io.stormtune.internal.packing;

import java.util.concurrent.TimeUnit;

/** How fast a bolt's task gets through tuples, from its latest parcels. Not thread-safe. */
final class Appetite {
  private static final double RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final double SLOW_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
  private static final double MEMORY = 0.9;

  // A task is taken to be slow until it shows otherwise.
  private double nanos = RUN_NANOS;
  private double tuples = 1;

  void record(int parcelSize, long parcelNanos) {
    nanos = MEMORY * nanos + parcelNanos;
    tuples = MEMORY * tuples + parcelSize;
  }

  /** Returns whether a tuple takes so long that sending its results alone costs little. */
  boolean isSlow() {
    return nanos > SLOW_NANOS * tuples;
  }

  /** Returns the number of tuples that take about a millisecond. */
  int tuplesInARun() {
    return isSlow() ? 1 : (int) Math.min(RUN_NANOS * tuples / nanos, OpenParcel.MOST_TUPLES);
  }
}
