package io.stormtune.metrics.internal.meter;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.storm.utils.Utils;

/**
 * What one task did since its last sample. It travels to the report as the value of a metric.
 *
 * @param executor the first task of the executor that runs this one
 * @param nanos the time that the sample covers
 * @param emitted the number of emits on each stamped stream
 */
public record TaskSample(
    int executor, long nanos, Map<String, Long> emitted, Work work, WorkerReading worker)
    implements Serializable {
  public static final String METRIC = "stormtune-sample";

  /** The setting that holds the seconds between samples. Without it, tasks send none. */
  public static final String INTERVAL_KEY = "stormtune.report.sample.secs";

  private static final ObjectInputFilter OUR_CLASSES_ONLY =
      ObjectInputFilter.Config.createFilter(
          "maxdepth=10;io.stormtune.metrics.internal.meter.*;java.lang.*;java.util.*;!*");

  /** The part that differs between spouts and bolts. */
  public sealed interface Work extends Serializable {}

  public record BoltWork(BoltKind kind, long busyNanos, long failed, List<Input> inputs)
      implements Work {}

  public record Input(
      String source,
      String stream,
      Distribution localDelay,
      Distribution remoteDelay,
      Distribution multilangDelay,
      long negativeDelays,
      Distribution execute,
      Distribution timeToAck)
      implements Serializable {

    public static Input none(String source, String stream) {
      Distribution empty = Distribution.EMPTY;
      return new Input(source, stream, empty, empty, empty, 0, empty, empty);
    }

    public Input plus(Input other) {
      return new Input(
          source,
          stream,
          localDelay.plus(other.localDelay),
          remoteDelay.plus(other.remoteDelay),
          multilangDelay.plus(other.multilangDelay),
          negativeDelays + other.negativeDelays,
          execute.plus(other.execute),
          timeToAck.plus(other.timeToAck));
    }

    /** Returns the whole wait, which for a multilang bolt goes on after {@code execute}. */
    public Distribution delay() {
      return multilangDelay.isEmpty() ? localDelay.plus(remoteDelay) : multilangDelay;
    }
  }

  /** {@code pendingNanos} is the time from emit to ack or fail, summed over the messages. */
  public record Messages(
      long pendingNanos,
      long failed,
      long timedOut,
      int pendingLimit,
      boolean adaptiveLimit,
      int kafkaPartitions)
      implements Serializable {}

  public record SpoutWork(Distribution completeLatency, Messages messages) implements Work {}

  byte[] toBytes() {
    return Utils.javaSerialize(this);
  }

  public static TaskSample fromBytes(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      in.setObjectInputFilter(OUR_CLASSES_ONLY);
      return (TaskSample) in.readObject();
    } catch (IOException | ClassNotFoundException | ClassCastException e) {
      throw new IllegalArgumentException(
          "the metric " + METRIC + " does not hold a task's sample", e);
    }
  }
}
