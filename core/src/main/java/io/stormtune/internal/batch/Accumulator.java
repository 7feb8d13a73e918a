package io.stormtune.internal.batch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * The batch that is filling. It is passive, is told the time, and is not thread-safe.
 *
 * @param <T> the type of the items
 */
public final class Accumulator<T> {
  private final int flushSize;
  private final long intervalNanos;
  private final int mostItems;
  private final LongSupplier mostBytes;
  private List<T> items = new ArrayList<>();
  private long bytes;
  private long deadline;

  /** The limit in bytes may change, as other tasks start and stop. */
  public Accumulator(int flushSize, Duration flushInterval, int mostItems, LongSupplier mostBytes) {
    this.flushSize = flushSize;
    this.intervalNanos = flushInterval.toNanos();
    this.mostItems = mostItems;
    this.mostBytes = mostBytes;
  }

  /** Adds an item. The time counts only for the first item of a batch. */
  void add(T item, long itemBytes, long now) {
    if (items.isEmpty()) {
      deadline = now + intervalNanos;
    }
    items.add(item);
    bytes += itemBytes;
  }

  int size() {
    return items.size();
  }

  boolean isEmpty() {
    return items.isEmpty();
  }

  boolean isFull() {
    return items.size() >= mostItems || (bytes > 0 && bytes >= mostBytes.getAsLong());
  }

  boolean isDueBySize() {
    return items.size() >= flushSize || isFull();
  }

  boolean isDue(long now) {
    return isDueBySize() || (!items.isEmpty() && now - deadline >= 0);
  }

  /** Makes what the batch holds now due at once. */
  void hurry(long now) {
    deadline = now;
  }

  /** Returns when the batch, which must not be empty, becomes due by time. */
  long deadline() {
    return deadline;
  }

  List<T> take() {
    List<T> batch = items;
    items = new ArrayList<>(batch.size());
    bytes = 0;
    return batch;
  }
}
