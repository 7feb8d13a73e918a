package io.stormtune.internal.plan;

import java.util.Optional;
import org.apache.storm.generated.Grouping;
import org.apache.storm.grouping.CustomStreamGrouping;

/**
 * One bolt's subscription to one stream.
 *
 * @param source the id of the sender, which may be unknown to the plan
 * @param target the id of the bolt
 * @param grouping the topology's own object, which a pass may change
 */
public record Edge(String source, String stream, String target, Grouping grouping) {
  /** Returns whether Storm sends on this edge for itself: ticks, checkpoints, Trident's batches. */
  public boolean isStormsOwn() {
    return Names.isStormsOwn(stream);
  }

  /** Returns a copy of a custom grouping, unless only a worker can create it. */
  public Optional<CustomStreamGrouping> customGrouping() {
    if (!grouping.is_set_custom_serialized()) {
      return Optional.empty();
    }
    return new SerializedObject(grouping.get_custom_serialized())
        .deserializeIfPossible()
        .map(CustomStreamGrouping.class::cast);
  }
}
