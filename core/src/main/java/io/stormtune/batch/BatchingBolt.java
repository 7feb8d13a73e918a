package io.stormtune.batch;

import io.stormtune.internal.plan.Serialization;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;

/**
 * A bolt that batches tuples into any store, by size and by time.
 *
 * <pre>{@code
 * BatchingBolt bolt = BatchingBolt.of(batch -> Tables.events().insertAll(batch))
 *     .flushSize(500)
 *     .build();
 * }</pre>
 *
 * <p>The writer runs on a thread of its own, one batch at a time, while the next batch fills.
 * Delivery is at least once: a tuple is acked only after the writer has returned from a batch that
 * held it. A store that is down is waited for, and a bad tuple goes alone to {@link
 * #DEAD_LETTER_STREAM}, or is failed if no bolt subscribes to that.
 */
public final class BatchingBolt extends DestinationBolt {
  private static final long serialVersionUID = 1;

  private final BatchWriter writer;

  private BatchingBolt(BatchWriter writer, BatchLimits limits) {
    super(limits);
    this.writer = writer;
  }

  /** Starts to build a bolt that gives its batches to this writer. */
  public static Builder of(BatchWriter writer) {
    return new Builder(Objects.requireNonNull(writer, "writer must not be null"));
  }

  @Override
  protected Destination<?> open(
      Map<String, Object> config,
      TopologyContext context,
      OutputCollector collector,
      Consumer<Throwable> errors) {
    writer.prepare(config, context);
    return new WholeBatchDestination(writer);
  }

  /** Builds a {@link BatchingBolt}. */
  public static final class Builder extends BatchingBuilder<Builder> {
    private final BatchWriter writer;

    private Builder(BatchWriter writer) {
      this.writer = writer;
    }

    /**
     * Returns the bolt.
     *
     * @throws IllegalArgumentException if a setting is wrong or the writer cannot be serialized
     */
    public BatchingBolt build() {
      Serialization.requireSerializable(writer, "the writer");
      return new BatchingBolt(writer, limits());
    }
  }
}
