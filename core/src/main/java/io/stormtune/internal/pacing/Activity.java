package io.stormtune.internal.pacing;

import io.stormtune.internal.ledger.Ledger;
import java.util.Arrays;
import java.util.List;

/** What the bolts behind a spout are doing at one moment, as far as its worker can see. */
enum Activity {
  /** No task is executing a tuple. */
  IDLE,
  /** No task is seen executing a tuple, but some work in other processes. */
  UNSEEN,
  WORKING,
  /** One bolt has no task to spare, so more tuples would only queue. */
  SATURATED;

  /**
   * Looks at the bolts.
   *
   * @param bolts the ledgers that each bolt has in this worker
   * @param allInSight whether all their tasks do their work in this worker
   */
  static Activity of(List<Ledger[]> bolts, boolean allInSight) {
    if (bolts.stream().flatMap(Arrays::stream).noneMatch(Ledger::isBusy)) {
      return allInSight ? IDLE : UNSEEN;
    }
    return bolts.stream().anyMatch(Activity::isSaturated) ? SATURATED : WORKING;
  }

  private static boolean isSaturated(Ledger[] tasks) {
    return tasks.length > 0 && Arrays.stream(tasks).allMatch(task -> task.load() > 0);
  }
}
