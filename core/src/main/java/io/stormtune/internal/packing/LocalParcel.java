package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.HeapSize;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parcel for a task in this worker, which gets the very lists of values, as it does from Storm.
 *
 * <p>Each tuple has three numbers in one array, and its values in another. There the values may
 * follow its stream, if that has changed, and its anchors, if it has several.
 */
final class LocalParcel extends OpenParcel {
  private static final int NUMBERS_A_TUPLE = 3;
  private static final int MOST_OBJECTS_A_TUPLE = 3;
  private static final Object[] NO_OBJECTS = {};
  private static final long[] NO_NUMBERS = {};

  private static final int TUPLE_BYTES = 80;
  private static final int ANCHOR_BYTES = 2 * Long.BYTES;
  private static final int LARGE = 4_096;
  private static final int TUPLES_A_SAMPLE = 32;
  private static final int MEASURED_AFTER_A_LARGE_ONE = 4_096;

  private Object[] objects = NO_OBJECTS;
  private long[] numbers = NO_NUMBERS;
  private int objectCount;
  private @Nullable PackedStream lastStream;
  private int expectedSize = 1;
  private long usualBytes;
  private int measureNext = TUPLES_A_SAMPLE;

  LocalParcel(int task, Window window) {
    super(task, window);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A task has one object for each of its streams.
  void add(
      PackedStream stream,
      List<Object> values,
      long root,
      long edge,
      @Nullable Anchors anchors,
      long stamp) {
    bytes += weigh(values, edge);
    if (objectCount + MOST_OBJECTS_A_TUPLE > objects.length) {
      grow();
    }
    if (stream != lastStream) {
      lastStream = stream;
      objects[objectCount++] = stream;
    }
    if (anchors != null) {
      objects[objectCount++] = anchors;
      bytes += (long) ANCHOR_BYTES * anchors.size();
    }
    objects[objectCount++] = values;
    int at = NUMBERS_A_TUPLE * size++;
    numbers[at] = root;
    numbers[at + 1] = edge;
    numbers[at + 2] = stamp;
  }

  /** While tuples are small, a sample is enough. Edge ids are random, and pick it. */
  private long weigh(List<Object> values, long edge) {
    boolean sampling = measureNext == 0;
    if (sampling && (edge & (TUPLES_A_SAMPLE - 1)) != 0) {
      return usualBytes;
    }
    long measured = TUPLE_BYTES + HeapSize.of(values);
    if (measured <= LARGE) {
      usualBytes = measured;
      measureNext = Math.max(0, measureNext - 1);
      return measured;
    }
    measureNext = MEASURED_AFTER_A_LARGE_ONE;
    // One that the sample has found stands for those that it has missed.
    return sampling ? TUPLES_A_SAMPLE * measured : measured;
  }

  private void grow() {
    objects =
        Arrays.copyOf(objects, Math.max(expectedSize, 2 * objectCount) + MOST_OBJECTS_A_TUPLE);
    numbers = Arrays.copyOf(numbers, NUMBERS_A_TUPLE * objects.length);
  }

  @Override
  Reader close(long position) {
    Reader parcel = new Reader(objects, numbers, size, window, position);
    expectedSize = Math.min(size + size / 8 + 1, MOST_TUPLES);
    objects = NO_OBJECTS;
    numbers = NO_NUMBERS;
    objectCount = 0;
    lastStream = null;
    return parcel;
  }

  /** A closed parcel. */
  static final class Reader implements Parcel {
    final Window window;
    final long position;

    private final Object[] objects;
    private final long[] numbers;
    private final int size;
    private int nextObject;
    private int nextNumber;
    private PackedStream stream;

    private Reader(Object[] objects, long[] numbers, int size, Window window, long position) {
      this.objects = objects;
      this.numbers = numbers;
      this.size = size;
      this.window = window;
      this.position = position;
      this.stream = (PackedStream) objects[nextObject++];
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    @SuppressWarnings("unchecked")
    public PackedTuple next() {
      Object object = objects[nextObject++];
      if (object instanceof PackedStream changed) {
        stream = changed;
        object = objects[nextObject++];
      }
      Anchors anchors = null;
      if (object instanceof Anchors several) {
        anchors = several;
        object = objects[nextObject++];
      }
      int at = nextNumber;
      nextNumber += NUMBERS_A_TUPLE;
      return new PackedTuple(
          stream, (List<Object>) object, numbers[at], numbers[at + 1], anchors, numbers[at + 2]);
    }
  }
}
