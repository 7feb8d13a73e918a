package io.stormtune.internal.pacing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.stormtune.internal.ledger.DatedReading;
import io.stormtune.internal.ledger.LedgerReading;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What the ledgers of all the tasks behind a spout come to, at one moment. */
final class Downstream {
  /** A queue this deep and this long outlasts any unlucky streak and any turn of the scheduler. */
  private static final int AMPLE_TUPLES = 64;

  private static final long AMPLE_NANOS = MILLISECONDS.toNanos(100);

  /** How long to wait for news that may never come. */
  private static final long WAIT_FOR_NEWS = SECONDS.toNanos(1);

  /**
   * One bolt behind the spout.
   *
   * @param routed whether new tuples go to its shortest queue, so that only its best task counts
   * @param opaque whether it keeps no ledger
   */
  record Bolt(List<Integer> tasks, boolean routed, boolean opaque) {}

  private double queueNanos;
  private double drainNanos;
  private long oldestNanos;
  private long unaccountedNanos;
  private long unfinished;
  private long passedOver;
  private int holdingTasks;
  private boolean ample;
  private boolean idle = true;
  private boolean worksElsewhere;
  private boolean hidesWork;

  /** Reads the ledgers. {@code readings} gives null for a task of which nothing is known. */
  Downstream(List<Bolt> bolts, IntFunction<@Nullable DatedReading> readings) {
    for (Bolt bolt : bolts) {
      if (bolt.opaque()) {
        hidesWork = true;
        holdingTasks += bolt.tasks().size();
      } else {
        add(bolt, readings);
      }
    }
  }

  private void add(Bolt bolt, IntFunction<@Nullable DatedReading> readings) {
    double queue = -1;
    long stalled = -1;
    boolean ampleInAll = true;
    boolean ampleInAny = false;
    for (int task : bolt.tasks()) {
      DatedReading dated = readings.apply(task);
      if (dated == null) {
        hidesWork = true;
        idle = false;
        unaccountedNanos = Math.max(unaccountedNanos, WAIT_FOR_NEWS);
        continue;
      }
      LedgerReading.Queue its = dated.reading().queue();
      // One tuple is no queue, however long it takes.
      double waiting = Math.max(0, its.tuples() - 1) * its.nanosPerTuple();
      long itsStall = its.stalledNanos() + dated.ageNanos();
      boolean first = queue < 0;
      queue = first || waiting < queue == bolt.routed() ? waiting : queue;
      stalled = first || itsStall < stalled == bolt.routed() ? itsStall : stalled;
      boolean itsAmple = its.tuples() >= AMPLE_TUPLES && waiting >= AMPLE_NANOS;
      ampleInAll &= itsAmple;
      ampleInAny |= itsAmple;
      add(dated);
    }
    ample |= ampleInAny && (ampleInAll || !bolt.routed());
    queueNanos = Math.max(queueNanos, queue);
    oldestNanos = Math.max(oldestNanos, stalled);
    unaccountedNanos = Math.max(unaccountedNanos, stalled);
  }

  private void add(DatedReading dated) {
    LedgerReading.Queue queue = dated.reading().queue();
    LedgerReading.Held held = dated.reading().held();
    unfinished += queue.tuples() / Math.max(1, queue.tasks()) + held.tuples();
    passedOver += held.passedOver();
    holdingTasks += held.tuples() > 0 ? 1 : 0;
    // One of our batching tasks has a timer, and so never needs more input to go on.
    boolean hasStore = dated.reading().store() != null;
    idle &= queue.tuples() == 0 && !(hasStore && held.tuples() > 0);
    worksElsewhere |= held.worksElsewhere() && !hasStore;
    oldestNanos = Math.max(oldestNanos, held.oldestNanos());
    unaccountedNanos = Math.max(unaccountedNanos, held.oldestNanos() + dated.ageNanos());
    if (held.tuples() > 0) {
      double work = (queue.tuples() + held.tuples()) * queue.nanosPerTuple();
      drainNanos = Math.max(drainNanos, work);
    }
  }

  /** Returns the longest that a new tuple would wait in an executor's queue. */
  double queueNanos() {
    return queueNanos;
  }

  /** Returns the longest that a task would need for the work that it has, as far as it is seen. */
  double drainNanos() {
    return Math.max(Math.max(queueNanos, drainNanos), worksElsewhere ? oldestNanos : 0);
  }

  /** Returns the longest that a task has now spent on one tuple. */
  long oldestNanos() {
    return oldestNanos;
  }

  /** Returns how far back one must go to be sure that what the tasks had begun then is done. */
  long unaccountedNanos() {
    return unaccountedNanos;
  }

  /** Returns the tuples that are queued or being worked on. */
  long unfinished() {
    return unfinished;
  }

  long passedOver() {
    return passedOver;
  }

  int holdingTasks() {
    return holdingTasks;
  }

  /** Returns whether a bolt has so long a queue that more of it cannot help. */
  boolean hasAmpleQueue() {
    return ample;
  }

  /** Returns whether every task is known to have nothing in its queue, nor with its store. */
  boolean isIdle() {
    return idle;
  }

  /** Returns whether work may be going on that no ledger times, such as that of a bolt's pool. */
  boolean hasUnseenWork() {
    return worksElsewhere || hidesWork;
  }
}
