package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.HeapSize;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
      @Nullable Map<Long, Long> anchors,
      long stamp);

  /** Returns what to give Storm, and starts on another. The caller resets the counts. */
  abstract Object close(long position);

  boolean isFull() {
    return size >= MOST_TUPLES || bytes >= MOST_BYTES;
  }

  /** For a task in this worker, which gets the very objects, as it does from Storm. */
  static final class Local extends OpenParcel {
    private static final PackedTuple[] NONE = {};
    private static final int TUPLE_BYTES = 128;
    private static final int SMALL = 1_024;
    private static final int SAMPLE_MASK = 15;

    private PackedTuple[] tuples = NONE;
    private int expectedSize = 1;
    private long tupleBytes = Long.MAX_VALUE;

    Local(int task, Window window) {
      super(task, window);
    }

    @Override
    void add(
        PackedStream stream,
        List<Object> values,
        long root,
        long edge,
        @Nullable Map<Long, Long> anchors,
        long stamp) {
      if (size == tuples.length) {
        tuples = Arrays.copyOf(tuples, Math.max(expectedSize, 2 * size));
      }
      // While tuples are small, a random sample is enough. Edge ids are random.
      if (tupleBytes > SMALL || (edge & SAMPLE_MASK) == 0) {
        tupleBytes = TUPLE_BYTES + HeapSize.of(values);
      }
      tuples[size++] = new PackedTuple(stream, values, root, edge, anchors, stamp);
      bytes += tupleBytes;
    }

    @Override
    Object close(long position) {
      Parcel parcel = new Parcel.Local(tuples, size, window, position);
      expectedSize = Math.min(size + size / 4 + 1, MOST_TUPLES);
      tuples = NONE;
      return parcel;
    }
  }
}
