package io.stormtune.metrics.internal.meter;

import io.stormtune.metrics.internal.stamp.Stamps;
import java.util.BitSet;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** What one task measures about one incoming stream. */
final class EdgeMeter {
  private final GlobalStreamId id;
  private final Fields fields;
  private final boolean stamped;
  private final @Nullable RollingHistogram localDelay;
  private final @Nullable RollingHistogram remoteDelay;
  private final @Nullable RollingHistogram multilangDelay;
  private final TaskMetrics.@Nullable Tally negativeDelays;
  private final RollingHistogram execute;
  private final RollingHistogram timeToAck;

  EdgeMeter(
      GlobalStreamId id,
      TopologyContext context,
      BitSet localTasks,
      boolean multilang,
      TaskMetrics instruments) {
    Fields declared = context.getComponentOutputFields(id);
    this.id = id;
    this.fields = Stamps.without(declared);
    this.stamped = Stamps.isStamped(declared);

    List<Integer> senders = context.getComponentTasks(id.get_componentId());
    boolean local = stamped && senders.stream().anyMatch(localTasks::get);
    boolean remote = stamped && !senders.stream().allMatch(localTasks::get);
    String edge =
        "."
            + TaskMetrics.escape(id.get_componentId())
            + ":"
            + TaskMetrics.escape(id.get_streamId());
    localDelay = local ? instruments.histogram("queue-delay-micros.local" + edge) : null;
    remoteDelay = remote ? instruments.histogram("queue-delay-micros.remote" + edge) : null;
    multilangDelay =
        stamped && multilang ? instruments.histogram("queue-delay-micros.multilang" + edge) : null;
    negativeDelays = stamped ? instruments.counter("negative-delays" + edge) : null;
    execute = instruments.histogram("execute-micros" + edge);
    timeToAck = instruments.histogram("time-to-ack-micros" + edge);
  }

  /** Returns whether this is the meter for a tuple. Storm's names are mostly the same objects. */
  boolean measures(Tuple tuple) {
    return id.get_componentId().equals(tuple.getSourceComponent())
        && id.get_streamId().equals(tuple.getSourceStreamId());
  }

  boolean isStamped() {
    return stamped;
  }

  /** Returns the fields as the user declared them. */
  Fields fields() {
    return fields;
  }

  /**
   * Records the time from an emit to {@code execute}, below zero if the sender's clock is ahead.
   */
  void recordDelay(long nanos, boolean local, long now) {
    if (nanos < 0 && negativeDelays != null) {
      negativeDelays.inc();
    }
    record(local ? localDelay : remoteDelay, nanos, now);
  }

  /** Records the time from an emit until a multilang bolt's process turned to the tuple. */
  void recordMultilangDelay(long nanos, long now) {
    record(multilangDelay, nanos, now);
  }

  void recordExecute(long nanos, long now) {
    execute.record(nanos, now);
  }

  void recordTimeToAck(long nanos, long now) {
    timeToAck.record(nanos, now);
  }

  TaskSample.Input takeSample() {
    return new TaskSample.Input(
        id.get_componentId(),
        id.get_streamId(),
        take(localDelay),
        take(remoteDelay),
        take(multilangDelay),
        negativeDelays == null ? 0 : negativeDelays.takeUnsent(),
        take(execute),
        take(timeToAck));
  }

  private static void record(@Nullable RollingHistogram histogram, long nanos, long now) {
    if (histogram != null) {
      histogram.record(nanos, now);
    }
  }

  private static Distribution take(@Nullable RollingHistogram histogram) {
    return histogram == null ? Distribution.EMPTY : histogram.takeUnsent();
  }
}
