package io.stormtune.metrics.internal.meter;

import java.util.List;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;

/**
 * A tuple as the wrapped bolt sees it: without the stamp, and carrying its own times, so that
 * nothing is left behind when a bolt never acks.
 *
 * <p>Storm's collector casts anchors to {@link TupleImpl} and notes each anchoring in them. This
 * class passes the notes on, so only an ack or a fail needs to be swapped for the original.
 */
final class TimedTuple extends TupleImpl {
  private final TupleImpl original;
  private final EdgeMeter edge;
  private final long delay;
  private final long start;

  TimedTuple(
      TupleImpl original,
      List<Object> values,
      GeneralTopologyContext context,
      EdgeMeter edge,
      long delay,
      long start) {
    super(
        context,
        values,
        original.getSourceComponent(),
        original.getSourceTask(),
        original.getSourceStreamId(),
        original.getMessageId());
    this.original = original;
    this.edge = edge;
    this.delay = delay;
    this.start = start;
  }

  /** Returns the tuple that Storm delivered, given what the wrapped bolt holds. */
  static Tuple original(Tuple tuple) {
    return tuple instanceof TimedTuple timed ? timed.original : tuple;
  }

  EdgeMeter edge() {
    return edge;
  }

  long delay() {
    return delay;
  }

  long start() {
    return start;
  }

  @Override
  public Fields getFields() {
    return edge.fields();
  }

  @Override
  public void updateAckVal(long value) {
    original.updateAckVal(value);
  }

  @Override
  public long getAckVal() {
    return original.getAckVal();
  }
}
