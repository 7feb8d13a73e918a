package io.stormtune.batch;

import io.stormtune.internal.batch.DeadLetters;
import io.stormtune.internal.batch.StoreWatch;
import io.stormtune.internal.ledger.StoreStatus;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/**
 * A bolt that batches into a {@link Destination}: it acks, retries, times out and reports. A
 * subclass only opens the destination.
 *
 * <pre>{@code
 * protected Destination<?> open(Map<String, Object> config, TopologyContext context,
 *     OutputCollector collector, Consumer<Throwable> errors) {
 *   return new TableDestination();
 * }
 * }</pre>
 *
 * <p>A tuple is acked only when the destination has confirmed it, or as a dead letter. While the
 * destination throws, the batch is tried again and again, and later tuples wait behind it. An
 * anchored tuple is failed once it has been held for the message timeout, unless the destination
 * {@linkplain Destination#ignoresReplays ignores replays}; one without anchors, which nobody would
 * replay, is kept. One thread at a time uses the collector.
 */
public abstract class DestinationBolt extends BaseRichBolt {
  /**
   * The stream for rejected tuples. Its fields are {@code values}, a list; {@code cause}; {@code
   * source} and {@code stream}, where the tuple came from; and {@code fields}, the values' names.
   */
  public static final String DEAD_LETTER_STREAM = DeadLetters.STREAM;

  private static final long serialVersionUID = 1;

  private final BatchLimits limits;
  private transient BatchingTask<?> task;

  /** Makes a bolt whose batches keep to these limits. */
  protected DestinationBolt(BatchLimits limits) {
    this.limits = limits;
  }

  /**
   * Makes one task's destination, as the task is prepared.
   *
   * @param collector for a destination whose {@code write} emits; it must not ack or fail
   * @param errors where its {@code write} can report trouble that it is waiting out
   */
  protected abstract Destination<?> open(
      Map<String, Object> config,
      TopologyContext context,
      OutputCollector collector,
      Consumer<Throwable> errors);

  @Override
  public final void prepare(
      Map<String, Object> config, TopologyContext context, OutputCollector collector) {
    StoreWatch watch = new StoreWatch(collector, TaskClock.of(context));
    Destination<?> destination = open(config, context, collector, watch::troubled);
    task = new BatchingTask<>(config, context, collector, limits, destination, watch);
    String store = destination.storeName();
    StoreStatus.publish(context, () -> watch.status(store, destination.duplicates()));
    context.registerGauge("buffered", task::held);
  }

  @Override
  public final void execute(Tuple tuple) {
    task.execute(tuple);
  }

  @Override
  public final void cleanup() {
    // Storm also cleans up a bolt whose prepare threw.
    if (task != null) {
      task.close();
    }
  }

  /** Declares the dead-letter stream. A subclass that declares more must call this too. */
  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream(DEAD_LETTER_STREAM, DeadLetters.fields());
  }
}
