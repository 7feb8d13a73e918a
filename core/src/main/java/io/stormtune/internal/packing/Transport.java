package io.stormtune.internal.packing;

import java.util.Collection;
import java.util.List;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** The calls of Storm's own collector that an {@link Outbox} needs, for a spout or for a bolt. */
interface Transport {
  /** Emits on the stream of parcels. A spout has no anchors. */
  void sendParcel(List<Object> values, @Nullable Collection<Tuple> anchors);

  /** Emits to a task of the channel. A spout never does. */
  void sendNote(int channelTask, List<Object> values);
}
