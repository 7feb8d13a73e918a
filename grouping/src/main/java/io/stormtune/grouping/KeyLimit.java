package io.stormtune.grouping;

import io.stormtune.internal.ledger.HeapSize;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a merging task may keep one more total. A heap that fills gives no error for a long
 * time, only a worker that does little but collect garbage.
 */
final class KeyLimit implements AutoCloseable {
  /** The map's entry, the total, its tuple, and its place in the queue of repeats. */
  private static final int BYTES_A_TOTAL = 200;

  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 3;

  /** What the tasks in this JVM that go by the heap have taken, until they close. */
  private static final AtomicLong WORKERS_BYTES = new AtomicLong();

  private final @Nullable Integer maxKeys;
  private final AtomicLong bytes = new AtomicLong();

  /** With no number of keys, the limit is the worker's heap. */
  KeyLimit(@Nullable Integer maxKeys) {
    this.maxKeys = maxKeys;
  }

  /** Throws unless there is room for a key beside those that are kept. */
  void requireRoom(int kept) {
    if (maxKeys != null ? kept >= maxKeys : WORKERS_BYTES.get() >= MOST_BYTES) {
      String limit =
          maxKeys != null
              ? "all that maxKeys allows"
              : "and totals fill a third of the worker's heap";
      throw new IllegalStateException(
          ("a new key was refused: this task keeps %d totals, %s. If the keys have no"
                  + " bound, call increments() and let a store add them up; otherwise set a higher maxKeys")
              .formatted(kept, limit));
    }
  }

  /** Counts a total that is kept from now on. */
  void keep(List<Object> total) {
    if (maxKeys == null) {
      long more = BYTES_A_TOTAL + HeapSize.of(total);
      bytes.addAndGet(more);
      WORKERS_BYTES.addAndGet(more);
    }
  }

  @Override
  public void close() {
    WORKERS_BYTES.addAndGet(-bytes.getAndSet(0));
  }
}
