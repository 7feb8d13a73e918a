package io.stormtune.metrics.internal.meter;

import io.stormtune.internal.ledger.StoreStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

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
          "maxdepth=10;io.stormtune.metrics.internal.meter.*;"
              + StoreStatus.class.getName()
              + ";java.lang.*;java.util.*;!*");

  /** The part that differs between spouts and bolts. */
  public sealed interface Work extends Serializable {}

  /**
   * What a bolt's task did.
   *
   * @param busyNanos the time in {@code execute}, ticks included, or in a multilang process
   * @param windows the work on windows that Storm does on a thread of its own
   * @param store has the counts and the busy time since the last sample
   * @param call the call that the executor is in, if it has lasted a second
   */
  public record BoltWork(
      long busyNanos,
      Outcomes outcomes,
      Runs ticks,
      Runs windows,
      @Nullable StoreStatus store,
      @Nullable Call call,
      List<Input> inputs)
      implements Work {}

  /**
   * What became of a bolt's tuples.
   *
   * @param overdue those that it held for longer than the message timeout
   * @param held those that it has been given and has not settled yet
   * @param lastError the latest error that it reported during this sample
   */
  public record Outcomes(
      long acked, long failed, long overdue, long held, @Nullable String lastError)
      implements Serializable {}

  /** Work that recurs. A run that has not ended counts in the times, and not in {@code ended}. */
  public record Runs(long ended, long nanos, long longestNanos) implements Serializable {}

  /** A call that has not returned, and the line of code that it is at. */
  public record Call(long nanos, String frame) implements Serializable {}

  /** What was measured on one incoming stream. */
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

  /**
   * What became of a spout's messages.
   *
   * @param pendingNanos the time from emit to ack or fail, summed over the messages
   * @param atLimitNanos the time for which the pending limit was all but used up
   * @param unreadNanos for how long the active spout has not been asked for a tuple, or has not
   *     answered
   * @param frame the line of code that it is at, if it has not answered
   */
  public record Messages(
      long pendingNanos,
      long failed,
      long timedOut,
      long pending,
      int pendingLimit,
      boolean adaptiveLimit,
      long atLimitNanos,
      long unreadNanos,
      @Nullable String frame,
      int kafkaPartitions)
      implements Serializable {}

  /** What a spout's task did. */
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
