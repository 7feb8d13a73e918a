package io.stormtune.metrics.internal.stamp;

import io.stormtune.batch.TaskClock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One task's source of time. Stamps must mean the same in every worker, so they count from the
 * epoch. They are made from the monotonic clock, which is cheaper to read and needed anyway, plus
 * an offset that follows the wall clock when that is set.
 */
public final class StampClock {
  private static final long CHECK_INTERVAL = TimeUnit.SECONDS.toNanos(1);
  private static final long SMALLEST_STEP = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long QUICK_READING = TimeUnit.MICROSECONDS.toNanos(20);
  private static final int READINGS = 100;

  // Shared by the worker's tasks, so that it cancels out exactly between them.
  private static final AtomicLong EPOCH_OFFSET = new AtomicLong(readOffset());

  private final TaskClock clock;
  private long nextCheck;

  public StampClock(TaskClock clock) {
    this.clock = clock;
    this.nextCheck = clock.nanoTime();
  }

  public long nanoTime() {
    return clock.nanoTime();
  }

  /** Turns a reading of {@link #nanoTime} into nanoseconds since the epoch. */
  public long toStamp(long nanoTime) {
    if (nanoTime - nextCheck >= 0) {
      nextCheck = nanoTime + CHECK_INTERVAL; // A race here only makes one check too many.
      followWallClock();
    }
    return nanoTime + EPOCH_OFFSET.getOpaque();
  }

  private static void followWallClock() {
    long offset = readOffset();
    if (Math.abs(offset - EPOCH_OFFSET.get()) > SMALLEST_STEP) {
      EPOCH_OFFSET.set(offset);
    }
  }

  /** Reads both clocks, again if the thread was held up between the two. */
  private static long readOffset() {
    for (int reading = 1; ; reading++) {
      long before = System.nanoTime();
      Instant wall = Instant.now();
      if (System.nanoTime() - before < QUICK_READING || reading == READINGS) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, wall) - before;
      }
    }
  }
}
