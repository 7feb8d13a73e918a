package io.stormtune.internal.packing;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The acks that an executor makes while it works through a parcel. It adds them with no lock and no
 * memory barrier, and whoever holds the lock of the {@link Outbox} can still take them out.
 *
 * <p>That is safe because each slot is written once, from zero to another number. A reader that
 * sees both numbers of an ack has all of it, in whatever order they were stored.
 */
final class AckLog {
  /** Takes one ack. */
  interface Reader {
    void ack(long root, long edges);
  }

  private final AtomicLongArray slots = new AtomicLongArray(OpenParcel.MOST_TUPLES);
  private int written;
  private int read;

  /** Adds an ack, on the executor's thread, and returns whether the log is now full. */
  boolean add(long root, long edges) {
    slots.setOpaque(written, root);
    slots.setOpaque(written + 1, edges);
    written += 2;
    return written == slots.length();
  }

  /** Reads what this thread can see of the new acks. Under the lock. */
  void readSome(Reader reader) {
    while (read < slots.length() && slots.getOpaque(read) != 0 && slots.getOpaque(read + 1) != 0) {
      reader.ack(slots.getOpaque(read), slots.getOpaque(read + 1));
      read += 2;
    }
  }

  /** Reads all new acks and empties the log. Under the lock, on the executor's thread. */
  void readAll(Reader reader) {
    for (; read < written; read += 2) {
      reader.ack(slots.getPlain(read), slots.getPlain(read + 1));
    }
    for (int i = 0; i < written; i++) {
      slots.setPlain(i, 0);
    }
    written = 0;
    read = 0;
  }
}
