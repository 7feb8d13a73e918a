package io.stormtune.internal.packing;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one spout task that are in flight, each with the XOR of its open edges. It does
 * what Storm's acker and the spout's executor do between them. It is passive, and not thread-safe.
 *
 * <p>A message lies in the slot that its sequence number names. Numbers whose slot is taken are
 * skipped, so a message that stays for long holds up no other. As an {@link Anchor}, this object
 * stands for the message that is being emitted.
 */
final class PendingMessages implements Anchor {
  /** Learns how messages end. It may emit others. */
  interface Listener {
    void settled(Object messageId, boolean acked);
  }

  private static final int FIRST_CAPACITY = 64;

  private final int address;
  private final Listener listener;

  /** For each slot, the root id or 0, and the open edges. */
  private long[] trees = new long[2 * FIRST_CAPACITY];

  private @Nullable Object[] messageIds = new Object[FIRST_CAPACITY];
  private int[] periods = new int[FIRST_CAPACITY];
  private int size;
  private int period;
  private long sequence;
  private long newRoot;
  private long newEdges;

  /** Starts with a random sequence number, so that receipts for an earlier life match nothing. */
  PendingMessages(int address, long firstSequence, Listener listener) {
    this.address = address;
    this.sequence = firstSequence;
    this.listener = listener;
  }

  int size() {
    return size;
  }

  /** Finds a root id for a new message, to which tuples can then be linked. */
  void begin() {
    if (2 * size >= messageIds.length) {
      grow();
    }
    do {
      newRoot = RootId.of(address, sequence++);
    } while (trees[2 * slotOf(newRoot)] != 0);
    newEdges = 0;
  }

  @Override
  public long root() {
    return newRoot;
  }

  @Override
  public void link(long edge) {
    newEdges ^= edge;
  }

  /** Takes in the message that was begun. Without any tuple, it waits for an empty receipt. */
  void commit(Object messageId) {
    int slot = slotOf(newRoot);
    trees[2 * slot] = newRoot;
    trees[2 * slot + 1] = newEdges;
    messageIds[slot] = messageId;
    periods[slot] = period;
    size++;
  }

  /** Applies a {@link ReceiptBatch}. Receipts for messages that have ended are ignored. */
  void apply(long[] receipts) {
    for (int i = 0; i < receipts.length; i += 2) {
      int verdict = RootId.verdictOf(receipts[i]);
      long root = receipts[i] - verdict;
      int slot = slotOf(root);
      if (trees[2 * slot] != root) {
        continue;
      }
      if (verdict == RootId.ACK) {
        trees[2 * slot + 1] ^= receipts[i + 1];
        if (trees[2 * slot + 1] == 0) {
          listener.settled(remove(slot), true);
        }
      } else if (verdict == RootId.FAIL) {
        listener.settled(remove(slot), false);
      } else {
        periods[slot] = period;
      }
    }
  }

  /**
   * Ends a period, and fails the messages that were there for all of it. Called once in each
   * message timeout, this gives a message between one timeout and two, as Storm does.
   */
  void endPeriod() {
    List<Object> expired = new ArrayList<>();
    for (int slot = 0; slot < messageIds.length; slot++) {
      if (trees[2 * slot] != 0 && periods[slot] != period) {
        expired.add(remove(slot));
      }
    }
    period++;
    expired.forEach(messageId -> listener.settled(messageId, false));
  }

  private Object remove(int slot) {
    Object messageId = Objects.requireNonNull(messageIds[slot]);
    messageIds[slot] = null;
    trees[2 * slot] = 0;
    size--;
    return messageId;
  }

  private int slotOf(long root) {
    return RootId.sequenceOf(root) & (messageIds.length - 1);
  }

  /** Numbers that had different slots still have in a table of twice the size. */
  private void grow() {
    long[] oldTrees = trees;
    @Nullable Object[] oldIds = messageIds;
    int[] oldPeriods = periods;
    trees = new long[2 * oldTrees.length];
    messageIds = new Object[2 * oldIds.length];
    periods = new int[2 * oldPeriods.length];
    for (int old = 0; old < oldIds.length; old++) {
      if (oldTrees[2 * old] != 0) {
        int slot = slotOf(oldTrees[2 * old]);
        System.arraycopy(oldTrees, 2 * old, trees, 2 * slot, 2);
        messageIds[slot] = oldIds[old];
        periods[slot] = oldPeriods[old];
      }
    }
  }
}
