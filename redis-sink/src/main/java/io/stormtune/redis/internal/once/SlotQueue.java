package io.stormtune.redis.internal.once;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A batch's parts for one slot, in order. They go to Redis one script call at a time. */
final class SlotQueue {
  /** Redis serves nobody else during a script, so a call is kept to a few milliseconds. */
  private static final int MOST_WRITES = 4_000;

  final int slot;
  private final Deque<TuplePart> waiting = new ArrayDeque<>();
  private int mostParts = MOST_WRITES;

  SlotQueue(int slot) {
    this.slot = slot;
  }

  void add(TuplePart part) {
    waiting.addLast(part);
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Takes the parts for the next call: at least one, however large. */
  List<TuplePart> take() {
    List<TuplePart> parts = new ArrayList<>(Math.min(waiting.size(), mostParts));
    int writes = 0;
    while (!waiting.isEmpty() && parts.size() < mostParts && writes < MOST_WRITES) {
      TuplePart part = waiting.removeFirst();
      parts.add(part);
      writes += part.writes.size();
    }
    return parts;
  }

  /**
   * Takes back those of a call's parts that are not done.
   *
   * @param tangled whether the call was refused for what its tuples would do together. Then calls
   *     shrink until the bad tuple is found, and grow again afterwards.
   */
  void putBack(List<TuplePart> parts, boolean tangled) {
    int before = waiting.size();
    for (int i = parts.size() - 1; i >= 0; i--) {
      if (!parts.get(i).done) {
        waiting.addFirst(parts.get(i));
      }
    }
    if (tangled) {
      mostParts = Math.max(1, parts.size() / 2);
    } else if (waiting.size() == before) {
      mostParts = Math.min(MOST_WRITES, 2 * mostParts);
    }
  }
}
