package io.stormtune.internal.batch;

import java.util.concurrent.atomic.AtomicLong;

/**
 * One task's limit on the bytes in a batch. A task holds two batches, and all tasks in this JVM
 * together get a quarter of the heap: if they ask for more, each is cut in proportion. Thread-safe.
 */
public final class HeapShare implements AutoCloseable {
  private static final long ONE_BATCH_OF_EACH = Runtime.getRuntime().maxMemory() / 8;

  /** What the open shares have asked for. */
  private static final AtomicLong ASKED = new AtomicLong();

  private final long asked;

  /** Takes a share, until it is closed. */
  public HeapShare(long maxBatchBytes) {
    asked = Math.min(maxBatchBytes, ONE_BATCH_OF_EACH);
    ASKED.addAndGet(asked);
  }

  /** Returns the limit as of now. */
  public long batchBytes() {
    long all = ASKED.get();
    return all <= ONE_BATCH_OF_EACH ? asked : (long) ((double) asked * ONE_BATCH_OF_EACH / all);
  }

  /** Gives the share back. Call it once. */
  @Override
  public void close() {
    ASKED.addAndGet(-asked);
  }
}
