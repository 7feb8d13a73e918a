package io.stormtune.internal.packing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.jspecify.annotations.Nullable;

/** A tuple that travels in a parcel. To a bolt it is like any other. */
public final class PackedTuple extends TupleImpl implements Anchor {
  // None is final, since that would cost a second memory barrier for each tuple.
  PackedStream stream;

  /** Its one message, or 0 if it has none or {@link #anchors}. */
  long root;

  long edge;

  /** The edge id for each message, if it descends from several. */
  @Nullable Map<Long, Long> anchors;

  /** The parcel, if Storm tracks that for this tuple alone. */
  @Nullable Tuple carrier;

  boolean acked;
  boolean failed;

  private long stamp;
  private long startedAt;

  PackedTuple(
      PackedStream stream,
      List<Object> values,
      long root,
      long edge,
      @Nullable Map<Long, Long> anchors,
      long stamp) {
    super(PackedStream.UNCHECKED, values, stream.component(), stream.task(), stream.id(), null);
    this.stream = stream;
    this.root = root;
    this.edge = edge;
    this.anchors = anchors;
    this.stamp = stamp;
  }

  /** Returns what the sender's probe gave for the emit. */
  public long stamp() {
    return stamp;
  }

  /** Returns what the receiver's probe has noted here. */
  public long startedAt() {
    return startedAt;
  }

  public void startedAt(long nanoTime) {
    startedAt = nanoTime;
  }

  @Override
  public long root() {
    return root;
  }

  @Override
  public void link(long childEdge) {
    updateAckVal(childEdge);
  }

  /** Returns the edge id for each packed message that the tuple descends from. */
  Map<Long, Long> edgesByRoot() {
    if (anchors != null) {
      return anchors;
    }
    return root == 0 ? Map.of() : Map.of(root, edge);
  }

  @Override
  public MessageId getMessageId() {
    if (carrier == null) {
      return MessageId.makeId(edgesByRoot());
    }
    Map<Long, Long> all = new HashMap<>(edgesByRoot());
    all.putAll(carrier.getMessageId().getAnchorsToIds());
    return MessageId.makeId(all);
  }

  @Override
  public Fields getFields() {
    return stream.fields();
  }

  @Override
  public GeneralTopologyContext getContext() {
    return stream.context();
  }

  @Override
  public String toString() {
    return new TupleImpl(this).toString();
  }
}
