package io.stormtune.internal.routing;

import io.stormtune.internal.ledger.Ledger;

/**
 * Picks, for one sender, the least loaded of a bolt's tasks in this worker.
 *
 * <p>The search starts behind the last pick and stops at the first idle task, so an idle bolt is
 * served in turns. The longer the queues, the less the very shortest matters, and the sooner the
 * search gives up: its cost does not grow with the number of tasks.
 *
 * <p>A task that fails its tuples at once always looks idle. Such a task is passed over, except
 * when it is its turn: it gets what shuffle would give it, which is enough to see it recover.
 */
final class ShortestQueue {
  private static final int FEWEST_LOOKS = 4;
  private static final int MOST_LOOKS = 64;

  private final Ledger[] ledgers;
  private int cursor;
  private int turn;

  /** Senders should start at different places, or they would all go for the same idle task. */
  ShortestQueue(Ledger[] ledgers, int start) {
    this.ledgers = ledgers;
    this.cursor = start % ledgers.length;
    this.turn = cursor;
  }

  Ledger pick() {
    Ledger due = ledgers[turn];
    turn = after(turn);

    int best = -1;
    long bestLoad = Integer.MAX_VALUE;
    int index = cursor;
    for (int looks = 1; looks <= ledgers.length && looks <= MOST_LOOKS; looks++) {
      Ledger ledger = ledgers[index];
      long load = ledger.load();
      if (load < bestLoad && !ledger.isFailing()) {
        best = index;
        bestLoad = load;
      }
      index = after(index);
      boolean seenEnough = best >= 0 && looks >= FEWEST_LOOKS && looks * bestLoad >= MOST_LOOKS;
      if (bestLoad == 0 || seenEnough) {
        break;
      }
    }
    if (best >= 0 && !(due.isFailing() && due.load() <= bestLoad)) {
      cursor = after(best);
      return ledgers[best];
    }
    if (best < 0) {
      cursor = index;
    }
    return due;
  }

  private int after(int index) {
    return index + 1 == ledgers.length ? 0 : index + 1;
  }
}
