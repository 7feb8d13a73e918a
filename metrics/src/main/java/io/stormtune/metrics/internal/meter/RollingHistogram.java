package io.stormtune.metrics.internal.meter;

import com.codahale.metrics.Histogram;
import com.codahale.metrics.Snapshot;
import io.stormtune.metrics.internal.stamp.StampClock;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import org.HdrHistogram.IntCountsHistogram;
import org.jspecify.annotations.Nullable;

/**
 * A Dropwizard histogram, in microseconds, of every duration of the last one to two minutes.
 * Reading it resets nothing, and any thread may read or record.
 *
 * <p>Values go into the histogram of the current minute, and a reader sees that and the one before.
 * A third holds what the report has not yet been sent. They grow with the largest value, to 13 KB
 * each at the limit of an hour.
 *
 * <p>Nearly all values come from the executor's thread, which created this object. It takes no lock
 * for them, and no memory fence, but puts them in a small ring in which zero marks a free slot.
 * Whoever takes the lock empties the ring first. The executor does so when the ring is full or the
 * minute is over, so it reuses a slot only after the lock has shown it to be free, and the ring
 * only ever holds values of the current minute.
 */
final class RollingHistogram extends Histogram {
  private static final long MINUTE = TimeUnit.MINUTES.toNanos(1);
  private static final long LIMIT_MICROS = TimeUnit.HOURS.toMicros(1);
  private static final int RING_SIZE = 128;

  private final StampClock clock;
  private final Thread owner = Thread.currentThread();
  private final AtomicLongArray ring = new AtomicLongArray(RING_SIZE);

  // Only the owner uses these: how much it has written, and when it must next take the lock.
  private long written;
  private long ringFullAt;
  private long ringValidUntil;

  // Guarded by this.
  private IntCountsHistogram current = new IntCountsHistogram(Distribution.DIGITS);
  private IntCountsHistogram previous = new IntCountsHistogram(Distribution.DIGITS);
  private final @Nullable IntCountsHistogram unsent;
  private long minuteEnd;
  private long drained;
  private long count;

  /** Only a histogram that is {@code sampled} keeps what {@link #takeUnsent} returns. */
  RollingHistogram(StampClock clock, boolean sampled) {
    super(null); // Every method that would use the reservoir is overridden.
    this.clock = clock;
    this.unsent = sampled ? new IntCountsHistogram(Distribution.DIGITS) : null;
    this.minuteEnd = clock.nanoTime() + MINUTE;
  }

  /** Records a duration that ended at {@code now}. One below zero counts as zero. */
  void record(long nanos, long now) {
    if (Thread.currentThread() != owner) {
      recordLocked(nanos, now);
      return;
    }
    if (written == ringFullAt || now - ringValidUntil >= 0) {
      renewRing(now);
    }
    ring.setOpaque(slot(written++), Math.max(1, nanos));
  }

  @Override
  public void update(long micros) {
    record(TimeUnit.MICROSECONDS.toNanos(micros), clock.nanoTime());
  }

  /** Returns the number of values since the task started, as Dropwizard's own histograms do. */
  @Override
  public synchronized long getCount() {
    catchUp(clock.nanoTime());
    return count;
  }

  @Override
  public synchronized Snapshot getSnapshot() {
    catchUp(clock.nanoTime());
    return new DistributionSnapshot(Distribution.of(previous).plus(Distribution.of(current)));
  }

  /** Returns the values since the last call. Dropwizard's readers do not notice. */
  synchronized Distribution takeUnsent() {
    catchUp(clock.nanoTime());
    if (unsent == null || unsent.getTotalCount() == 0) {
      return Distribution.EMPTY;
    }
    Distribution taken = Distribution.of(unsent);
    unsent.reset();
    return taken;
  }

  private synchronized void recordLocked(long nanos, long now) {
    if (now - minuteEnd >= 0) {
      catchUp(now);
    }
    add(toMicros(nanos), 1);
  }

  private synchronized void renewRing(long now) {
    catchUp(now);
    ringFullAt = drained + RING_SIZE;
    ringValidUntil = minuteEnd;
  }

  private void catchUp(long now) {
    drainRing();
    long overdue = now - minuteEnd;
    if (overdue >= 0) {
      IntCountsHistogram recycled = previous;
      recycled.reset();
      previous = current;
      current = recycled;
      if (overdue >= MINUTE) {
        previous.reset();
      }
      minuteEnd += (overdue / MINUTE + 1) * MINUTE;
    }
  }

  private static int slot(long index) {
    return (int) index & (RING_SIZE - 1);
  }

  /** Neighbours mostly fall in one bucket, and are then added in one step. */
  private void drainRing() {
    long lowest = 0;
    long beyond = 0;
    int run = 0;
    long next = drained;
    for (long nanos; (nanos = ring.getOpaque(slot(next))) != 0; next++, run++) {
      ring.setOpaque(slot(next), 0);
      long micros = toMicros(nanos);
      if (micros < lowest || micros >= beyond) {
        add(lowest, run);
        run = 0;
        lowest = current.lowestEquivalentValue(micros);
        beyond = lowest + current.sizeOfEquivalentValueRange(micros);
      }
    }
    drained = next;
    add(lowest, run);
  }

  private static long toMicros(long nanos) {
    return Math.clamp((nanos + 500) / 1000, 0, LIMIT_MICROS);
  }

  private void add(long micros, int times) {
    if (times > 0) {
      count += times;
      current.recordValueWithCount(micros, times);
      if (unsent != null) {
        unsent.recordValueWithCount(micros, times);
      }
    }
  }
}
