package io.stormtune.internal.pacing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.stormtune.internal.ledger.DatedReading;
import io.stormtune.internal.ledger.LedgerReading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What the ledgers of all the tasks behind a spout come to, at one moment. */
final class Downstream {
  /** A queue this long outlasts any turn of the scheduler. */
  private static final long AMPLE_NANOS = MILLISECONDS.toNanos(100);

  /** While each of a bolt's tasks has this many tuples waiting, none runs dry. */
  private static final int AMPLE_IN_ALL = 3;

  /** If one keyed task has this many, the others are short of keys and not of luck. */
  private static final int AMPLE_IN_ONE = 128;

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
  private long settledByThreads;
  private int holdingTasks;
  private boolean ample;
  private boolean idle = true;
  private boolean worksElsewhere;
  private boolean mayWorkElsewhere;
  private boolean storeHoldsTuples;
  private boolean hidesTasks;

  /** Reads the ledgers. {@code readings} gives null for a task of which nothing is known. */
  Downstream(List<Bolt> bolts, IntFunction<@Nullable DatedReading> readings) {
    for (Bolt bolt : bolts) {
      if (bolt.opaque()) {
        addHidden(bolt.tasks().size());
      } else {
        add(bolt, readings);
      }
    }
  }

  private void add(Bolt bolt, IntFunction<@Nullable DatedReading> readings) {
    List<DatedReading> known = new ArrayList<>(bolt.tasks().size());
    for (int task : bolt.tasks()) {
      DatedReading dated = readings.apply(task);
      if (dated == null) {
        addHidden(1);
        unaccountedNanos = Math.max(unaccountedNanos, WAIT_FOR_NEWS);
      } else {
        known.add(dated);
        add(dated);
      }
    }
    if (known.isEmpty()) {
      return;
    }
    if (bolt.routed()) {
      addSharedQueue(known);
    } else {
      known.forEach(this::addOwnQueue);
    }
    ample |= known.stream().allMatch(dated -> isAmple(dated.reading().queue(), AMPLE_IN_ALL));
  }

  private void addHidden(int tasks) {
    hidesTasks = true;
    holdingTasks += tasks;
  }

  private void addOwnQueue(DatedReading dated) {
    LedgerReading.Queue queue = dated.reading().queue();
    queueNanos = Math.max(queueNanos, waiting(queue) * queue.nanosPerTuple());
    ample |= isAmple(queue, AMPLE_IN_ONE);
    addStall(dated);
  }

  /** New tuples avoid a slow or stuck task, so the tasks are like one with all their speed. */
  private void addSharedQueue(List<DatedReading> tasks) {
    double tuples = 0;
    double perNano = 0;
    DatedReading liveliest = tasks.get(0);
    for (DatedReading dated : tasks) {
      LedgerReading.Queue queue = dated.reading().queue();
      tuples += waiting(queue);
      perNano += queue.nanosPerTuple() == 0 ? 0 : 1 / queue.nanosPerTuple();
      if (queue.stalledNanos() < liveliest.reading().queue().stalledNanos()) {
        liveliest = dated;
      }
    }
    queueNanos = Math.max(queueNanos, perNano == 0 ? 0 : tuples / perNano);
    addStall(liveliest);
  }

  private void addStall(DatedReading dated) {
    long stalled = dated.reading().queue().stalledNanos();
    drainNanos = Math.max(drainNanos, (double) stalled);
    oldestNanos = Math.max(oldestNanos, stalled);
    unaccountedNanos = Math.max(unaccountedNanos, 2 * stalled + dated.ageNanos());
  }

  /** One tuple is no queue, however long it takes. */
  private static long waiting(LedgerReading.Queue queue) {
    return Math.max(0, queue.tuples() - 1);
  }

  private static boolean isAmple(LedgerReading.Queue queue, int tuples) {
    return waiting(queue) >= tuples && waiting(queue) * queue.nanosPerTuple() >= AMPLE_NANOS;
  }

  private void add(DatedReading dated) {
    LedgerReading.Queue queue = dated.reading().queue();
    LedgerReading.Held held = dated.reading().held();
    unfinished += queue.tuples() / Math.max(1, queue.tasks()) + held.tuples();
    passedOver += held.passedOver();
    idle &= queue.tuples() == 0;
    settledByThreads +=
        held.worksElsewhere() ? dated.reading().acked() + dated.reading().failed() : 0;
    mayWorkElsewhere |= held.worksElsewhere();
    if (held.tuples() == 0) {
      return;
    }
    holdingTasks++;
    oldestNanos = Math.max(oldestNanos, held.oldestNanos());
    boolean hasStore = dated.reading().store() != null;
    if (hasStore) {
      // One of our batching tasks has a timer, and so never needs more input to go on.
      storeHoldsTuples = true;
      idle = false;
    }
    if (held.worksElsewhere() && !hasStore) {
      worksElsewhere = true;
      drainNanos = Math.max(drainNanos, (double) held.oldestNanos());
      unaccountedNanos = Math.max(unaccountedNanos, 2 * held.oldestNanos() + dated.ageNanos());
    } else {
      drainNanos = Math.max(drainNanos, (queue.tuples() + held.tuples()) * queue.nanosPerTuple());
    }
  }

  /** Returns the longest that a new tuple would wait in an executor's queue. */
  double queueNanos() {
    return queueNanos;
  }

  /** Returns the longest that a task would need for the work that it has, as far as it is seen. */
  double drainNanos() {
    return Math.max(queueNanos, drainNanos);
  }

  /** Returns the longest that a task has now spent on one tuple. */
  long oldestNanos() {
    return oldestNanos;
  }

  /**
   * Returns how long a trip must be, so that the tasks are known to be done with its first half.
   */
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

  /** Returns the running total of what the tasks with threads of their own have acked or failed. */
  long settledByThreads() {
    return settledByThreads;
  }

  /** Returns whether no task is known to have anything in its queue, nor with its store. */
  boolean isIdle() {
    return idle;
  }

  /** Returns whether nothing can be going on at all, not even on tuples that are long overdue. */
  boolean isAtRest() {
    return idle && !mayWorkElsewhere && !hidesTasks;
  }

  /** Returns whether tuples wait for a flush, so that their latency is no measure of the work. */
  boolean awaitsFlush() {
    return holdingTasks > 0 && !hasUnseenWork();
  }

  /** Returns whether tuples may be queueing elsewhere than before an executor. */
  boolean mayHideQueue() {
    return storeHoldsTuples || hasUnseenWork();
  }

  /** Returns whether work may be going on that no ledger times, such as that of a bolt's pool. */
  boolean hasUnseenWork() {
    return worksElsewhere || hidesTasks;
  }
}
