package io.stormtune.redis.internal.once;

import io.stormtune.batch.Delivery;
import io.stormtune.redis.internal.client.Routes;
import io.stormtune.redis.internal.fold.Write;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A batch's parts for one slot, in order. They go to Redis one script call at a time. */
final class SlotQueue {
  private static final int MOST_PARTS = 1 << 14;

  final RecordSlot slot;

  /** Whether the last call found the slot on its way to another node. */
  boolean moving;

  private final Deque<TuplePart> waiting = new ArrayDeque<>();
  private int mostParts = MOST_PARTS;

  private SlotQueue(RecordSlot slot) {
    this.slot = slot;
  }

  /** Divides the open tuples of a batch by slot, and confirms those that write nothing. */
  static Collection<SlotQueue> of(List<Delivery<MarkedWrites>> batch, Routes routes) {
    Map<Integer, SlotQueue> queues = new HashMap<>();
    Function<Integer, SlotQueue> open =
        slot -> new SlotQueue(new RecordSlot(slot, routes.isCluster()));
    for (Delivery<MarkedWrites> delivery : batch) {
      MarkedWrites tuple = delivery.value();
      List<Write> writes = tuple.writes.list;
      if (!delivery.isOpen()) {
        continue;
      }
      if (writes.isEmpty()) {
        delivery.confirm();
      } else if (writes.size() == 1 || !routes.isCluster()) {
        tuple.openParts = 1;
        int slot = routes.slotOf(writes.get(0).key);
        queues.computeIfAbsent(slot, open).waiting.add(new TuplePart(delivery, writes));
      } else {
        Map<Integer, List<Write>> bySlot =
            writes.stream().collect(Collectors.groupingBy(write -> routes.slotOf(write.key)));
        tuple.openParts = bySlot.size();
        bySlot.forEach((slot, some) ->
            queues.computeIfAbsent(slot, open).waiting.add(new TuplePart(delivery, some)));
      }
    }
    return queues.values();
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Returns how many parts the next call may take. */
  int available() {
    return Math.min(waiting.size(), mostParts);
  }

  TuplePart peek() {
    return waiting.getFirst();
  }

  TuplePart take() {
    return waiting.removeFirst();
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
      mostParts = Math.min(MOST_PARTS, 2 * mostParts);
    }
  }
}
