package io.stormtune.internal.packing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parcel that is filling for one task. Guarded by the lock of its {@link Outbox}. */
abstract class OpenParcel {
  static final int MOST_TUPLES = 1_024;
  static final int MOST_BYTES = 256 << 10;

  final Integer task;
  final Window window;
  int size;
  long bytes;

  /** How many of the tuples the receiver's ledger knows of. */
  int counted;

  /** Whether the outbox has it on its list of what to send. */
  boolean listed;

  OpenParcel(int task, Window window) {
    this.task = task;
    this.window = window;
  }

  /** Adds a tuple with the anchors of a {@link PackedTuple}. If this throws, nothing is added. */
  abstract void add(
      PackedStream stream,
      List<Object> values,
      long root,
      long edge,
      @Nullable Anchors anchors,
      long stamp);

  /** Returns what to give Storm, and starts on another. The caller resets the counts. */
  abstract Object close(long position);

  boolean isFull() {
    return size >= MOST_TUPLES || bytes >= MOST_BYTES;
  }
}
