package io.stormtune.metrics.internal.meter;

import io.stormtune.internal.ledger.LedgerReading;
import io.stormtune.internal.ledger.StoreStatus;
import org.jspecify.annotations.Nullable;

/** Turns the running totals in a task's ledger into what has happened since the last sample. */
final class OutcomeMeter {
  private volatile @Nullable String lastError;
  private long acked;
  private long failed;
  private long overdue;
  private StoreStatus store = new StoreStatus("", 0, 0, false, 0, 0, 0, 0, null);

  /** Any thread may call it. */
  void errorReported(Throwable error) {
    lastError = TaskMeter.shorten(String.valueOf(error));
  }

  TaskSample.Outcomes takeOutcomes(LedgerReading now) {
    TaskSample.Outcomes outcomes =
        new TaskSample.Outcomes(
            now.acked() - acked,
            now.failed() - failed,
            now.held().overdue() - overdue,
            now.held().tuples() + now.held().passedOver(),
            lastError);
    acked = now.acked();
    failed = now.failed();
    overdue = now.held().overdue();
    lastError = null;
    return outcomes;
  }

  @Nullable StoreStatus takeStore(LedgerReading reading) {
    StoreStatus now = reading.store();
    if (now == null) {
      return null;
    }
    StoreStatus before = store;
    store = now;
    return new StoreStatus(
        now.store(),
        now.waitingNanos(),
        now.busyNanos() - before.busyNanos(),
        now.failing(),
        now.stored() - before.stored(),
        now.duplicates() - before.duplicates(),
        now.rejected() - before.rejected(),
        now.deadLetters() - before.deadLetters(),
        TaskMeter.shorten(now.lastError()));
  }
}
