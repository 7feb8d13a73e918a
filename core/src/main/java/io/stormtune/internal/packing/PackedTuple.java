package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.Tracked;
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
public final class PackedTuple extends TupleImpl implements Anchor, Tracked {
  // None is final, since that would cost a second memory barrier for each tuple.
  PackedStream stream;

  /** Its one message, or 0 if it has none or {@link #anchors}. */
  long root;

  long edge;

  /** The edge id for each message, if it descends from several. */
  @Nullable Anchors anchors;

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
      @Nullable Anchors anchors,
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

  /** Returns the number of packed messages that the tuple descends from. */
  int roots() {
    return anchors != null ? anchors.size() : root == 0 ? 0 : 1;
  }

  @Override
  public boolean isAnchored() {
    return root != 0 || anchors != null || carrier != null;
  }

  /** Gives a child an edge in the tree of each of those messages. */
  void passOn(Anchors ofChild, long childEdge) {
    for (int i = 0; i < roots(); i++) {
      ofChild.link(anchors == null ? root : anchors.root(i), childEdge);
    }
  }

  private Map<Long, Long> edgesByRoot() {
    if (anchors != null) {
      return anchors.toMap();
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
