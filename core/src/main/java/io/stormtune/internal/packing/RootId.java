package io.stormtune.internal.packing;

/**
 * The id of a packed message, which says where its receipts must go. From the top, it has 12 bits
 * for the worker and 12 for the spout task in it (together its address), 38 for a sequence number,
 * and 2 in which a receipt says what has happened. No id is zero, since spouts count from one.
 */
final class RootId {
  static final int MOST_WORKERS = (1 << 12) - 1;
  static final int MOST_SPOUTS = (1 << 12) - 1;

  static final int ACK = 0;
  static final int FAIL = 1;
  static final int RESET_TIMEOUT = 2;

  private static final int VERDICT_BITS = 2;
  private static final int ADDRESS_SHIFT = 40;
  private static final long SEQUENCE_MASK = (1L << (ADDRESS_SHIFT - VERDICT_BITS)) - 1;

  private RootId() {}

  static int address(int worker, int spout) {
    return (worker << 12) | spout;
  }

  static int worker(int address) {
    return address >>> 12;
  }

  static int spout(int address) {
    return address & MOST_SPOUTS;
  }

  static long of(int address, long sequence) {
    return ((long) address << ADDRESS_SHIFT) | ((sequence & SEQUENCE_MASK) << VERDICT_BITS);
  }

  static int addressOf(long root) {
    return (int) (root >>> ADDRESS_SHIFT);
  }

  /** Returns the low bits of the sequence number. */
  static int sequenceOf(long root) {
    return (int) (root >>> VERDICT_BITS);
  }

  static int verdictOf(long receipt) {
    return (int) receipt & ((1 << VERDICT_BITS) - 1);
  }
}
