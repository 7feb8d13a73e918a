package io.stormtune.batch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings that every batching bolt's builder has.
 *
 * <pre>{@code
 * builder.flushSize(10).flushInterval(Duration.ofMillis(5)).build();
 * }</pre>
 *
 * <p>A builder is not thread-safe. Its {@code build} method checks the settings.
 *
 * @param <B> the builder's own type
 */
public abstract class BatchingBuilder<B extends BatchingBuilder<B>> {
  private static final int DEFAULT_FLUSH_SIZE = 100;
  private static final int DEFAULT_MAX_BATCH_SIZE = 10_000;

  private @Nullable Integer flushSize;
  private Duration flushInterval = Duration.ofMillis(10);
  private @Nullable Integer maxBatchSize;
  private long maxBatchBytes = 8 << 20;

  /** Makes a builder with the default settings. */
  protected BatchingBuilder() {}

  /** Makes a batch due once it holds this many tuples. The default is 100. */
  public final B flushSize(int tuples) {
    flushSize = tuples;
    return self();
  }

  /** Makes a batch due once its first tuple has waited this long. The default is 10 ms. */
  public final B flushInterval(Duration interval) {
    flushInterval = interval;
    return self();
  }

  /**
   * Limits the tuples that a batch gathers while the one before it is being written; then the bolt
   * takes no more input. The default is 10,000, or the flush size if that is larger.
   */
  public final B maxBatchSize(int tuples) {
    maxBatchSize = tuples;
    return self();
  }

  /**
   * Limits a batch's estimated heap in the same way. The default is 8 MiB. The limit is lower where
   * the batches of all the worker's tasks could otherwise take more than a quarter of its heap.
   */
  public final B maxBatchBytes(long bytes) {
    maxBatchBytes = bytes;
    return self();
  }

  /** Returns the checked limits. A default gives way to what the user has set. */
  protected final BatchLimits limits() {
    int size = DEFAULT_FLUSH_SIZE;
    if (flushSize != null) {
      size = flushSize;
    } else if (maxBatchSize != null) {
      size = Math.clamp(maxBatchSize, 1, size);
    }
    int most = maxBatchSize != null ? maxBatchSize : Math.max(size, DEFAULT_MAX_BATCH_SIZE);
    return new BatchLimits(size, flushInterval, most, maxBatchBytes);
  }

  @SuppressWarnings("unchecked") // B is the subclass's own type.
  private B self() {
    return (B) this;
  }
}
