package io.stormtune.internal.packing;

import java.util.Arrays;

/**
 * The receipts that one task has for one spout task. Each is two numbers: a {@link RootId} with its
 * verdict, and for an ack the edge ids that it accounts for. Not thread-safe.
 */
final class ReceiptBatch {
  private static final int MOST_NUMBERS = 2 * OpenParcel.MOST_TUPLES;

  final int address;

  /** Whether the outbox has it on its list of what to send. */
  boolean listed;

  private long[] numbers = new long[2];
  private int length;

  ReceiptBatch(int address) {
    this.address = address;
  }

  /** Adds a receipt, and returns whether the batch is full. */
  boolean add(long receipt, long edges) {
    // The tuples of one message tend to come together.
    if (length > 0 && numbers[length - 2] == receipt) {
      numbers[length - 1] ^= edges;
      return false;
    }
    if (length == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * length);
    }
    numbers[length++] = receipt;
    numbers[length++] = edges;
    return length >= MOST_NUMBERS;
  }

  boolean isEmpty() {
    return length == 0;
  }

  long[] take() {
    long[] taken = Arrays.copyOf(numbers, length);
    length = 0;
    return taken;
  }
}
