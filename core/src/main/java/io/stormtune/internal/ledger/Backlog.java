package io.stormtune.internal.ledger;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * The work that stands before one executor, and the time that it spends on it. Senders add to it
 * from any thread; {@link #begin} and {@link #end} belong to the executor's.
 *
 * <p>Reading the clock costs more than all the rest, so it is read only when the executor finds
 * work and when it runs out. Under load that is seldom, and without load it does not matter. For
 * the same reason the counts have no memory barriers: a reader may see one a moment before another.
 */
final class Backlog {
  private final LongSupplier clock;
  private final long origin;
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong done = new AtomicLong();
  private final AtomicLong executed = new AtomicLong();

  /**
   * Twice the busy time while idle. While busy, one more than twice what must be added to the time
   * since the origin. One word, so that a reader cannot see half of a change.
   */
  private final AtomicLong stopwatch = new AtomicLong();

  /** Spares the executor the senders' cache line until it has caught up with them. */
  private long knownSent;

  private volatile int tasks;
  private volatile long fromOtherWorkers;

  private final WorkRate rate = new WorkRate();
  private long executedAtLastReading;
  private long busyAtLastProgress;

  Backlog(LongSupplier clock) {
    this.clock = clock;
    this.origin = clock.getAsLong();
  }

  void add(long tuples) {
    sent.addAndGet(tuples);
  }

  void takeOver(Backlog other) {
    add(other.sent.getAndSet(0));
  }

  /** Counts a task that runs on this executor. Only the executor's thread calls it. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  void join() {
    tasks++;
  }

  void begin(int tuples, boolean counted) {
    if (!counted) {
      done.setOpaque(done.getPlain() - tuples);
    }
    long watch = stopwatch.getPlain();
    if ((watch & 1) == 0) {
      stopwatch.setOpaque(watch - 2 * elapsed() + 1);
    }
  }

  void end(int tuples) {
    executed.setOpaque(executed.getPlain() + tuples);
    long through = done.getPlain() + tuples;
    done.setOpaque(through);
    if (through >= knownSent) {
      knownSent = sent.getOpaque();
      if (through >= knownSent) {
        stopwatch.setOpaque(stopwatch.getPlain() - 1 + 2 * elapsed());
      }
    }
  }

  /** Returns the tuples that this worker's senders have queued, and the one being executed. */
  long size() {
    // A sender counts a tuple after it has sent it, so the executor can be one step ahead.
    return Math.max(0, sent.getOpaque() - done.getOpaque());
  }

  /** Returns one task's part of all that this worker's senders have queued. */
  long sentToEachTask() {
    return sent.get() / Math.max(1, tasks);
  }

  void setFromOtherWorkers(long tuples) {
    fromOtherWorkers = tuples;
  }

  /** Returns the state of the queue, whose task has settled and used its store as given. */
  synchronized LedgerReading.Queue read(long settled, long storeBusyNanos) {
    long finished = executed.get();
    long watch = stopwatch.get();
    long now = elapsed();
    long busy = (watch >> 1) + ((watch & 1) == 0 ? 0 : now);
    long here = size();
    if (finished != executedAtLastReading || here == 0) {
      executedAtLastReading = finished;
      busyAtLastProgress = busy;
    }
    // The totals of one task say nothing about an executor that has several.
    double nanosPerTuple =
        tasks == 1
            ? rate.update(now, busy + storeBusyNanos, finished, settled)
            : rate.update(now, busy, finished, 0);
    // The other workers' count is up to one piece of news old.
    long tuples = here == 0 ? 0 : here + fromOtherWorkers;
    return new LedgerReading.Queue(tuples, nanosPerTuple, busy - busyAtLastProgress, busy, tasks);
  }

  private long elapsed() {
    return clock.getAsLong() - origin;
  }
}
