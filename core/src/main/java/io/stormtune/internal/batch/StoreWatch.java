package io.stormtune.internal.batch;

import io.stormtune.batch.TaskClock;
import io.stormtune.internal.ledger.StoreStatus;
import org.apache.storm.task.OutputCollector;
import org.jspecify.annotations.Nullable;

/**
 * Hears how a task fares with its store, and tells the operator: errors go to Storm, and the rest
 * makes up the task's {@link StoreStatus}. One thread at a time tells it; any may ask.
 */
public final class StoreWatch {
  /** A message may quote a whole value, and the status travels between workers. */
  private static final int LONGEST_ERROR = 500;

  private final TaskClock clock;

  // Apart, so that a flood of one kind does not hide the other.
  private final ErrorReports passingErrors;
  private final ErrorReports lastingErrors;

  private boolean busy;
  private long busySince;
  private long busyNanos;
  private boolean failing;
  private long stored;
  private long rejected;
  private long deadLetters;
  private @Nullable Throwable lastError;

  /** Reports to this collector. */
  public StoreWatch(OutputCollector collector, TaskClock clock) {
    this.clock = clock;
    this.passingErrors = new ErrorReports(collector, clock);
    this.lastingErrors = new ErrorReports(collector, clock);
  }

  /** The store has been given a batch. */
  public synchronized void began(long now) {
    busy = true;
    busySince = now;
  }

  /** An attempt has ended, with or without tuples that must be tried again. */
  public synchronized void attempted(boolean completely) {
    failing = !completely;
  }

  /** The task is done with its batch. */
  public synchronized void ended(long now) {
    busy = false;
    busyNanos += now - busySince;
  }

  /** The store has confirmed these many tuples. */
  public synchronized void stored(int tuples) {
    stored += tuples;
  }

  /** The store is in trouble that may pass. */
  public void troubled(Throwable error) {
    synchronized (this) {
      lastError = error;
    }
    passingErrors.accept(error);
  }

  /** The writer thread has ended, so nothing will be written any more. */
  public void died(Throwable error) {
    synchronized (this) {
      failing = true;
      lastError = error;
    }
    passingErrors.reportAlways(error);
  }

  void rejected(Throwable cause) {
    synchronized (this) {
      rejected++;
      lastError = cause;
    }
    lastingErrors.accept(cause);
  }

  synchronized void sentDeadLetter() {
    deadLetters++;
  }

  void slowedDown(Throwable why) {
    lastingErrors.reportAlways(why);
  }

  /** From now on errors are only logged. */
  public void shutDown() {
    passingErrors.shutDown();
    lastingErrors.shutDown();
  }

  /** Returns the status as of now. */
  public synchronized StoreStatus status(String store, long duplicates) {
    long waiting = busy ? clock.nanoTime() - busySince : 0;
    String error = lastError == null ? null : Causes.describe(lastError);
    if (error != null && error.length() > LONGEST_ERROR) {
      error = error.substring(0, LONGEST_ERROR) + "...";
    }
    return new StoreStatus(
        store,
        waiting,
        busyNanos + waiting,
        failing,
        stored,
        duplicates,
        rejected,
        deadLetters,
        error);
  }
}
