package io.stormtune.metrics.internal.aggregate;

import io.stormtune.internal.plan.Edge;
import io.stormtune.internal.routing.RoutingPass;
import io.stormtune.metrics.internal.stamp.StampHidingGrouping;
import org.apache.storm.generated.Grouping;

/** How an edge's grouping chooses a task, as far as that matters to queues. */
public enum GroupingKind {
  /** Storm's shuffle, which without load on its queues comes to a random choice. */
  SHUFFLE,
  /** Storm's shuffle with load-aware messaging turned off. */
  ROUND_ROBIN,
  SHORTEST_QUEUE,
  FIELDS,
  SKEW_AWARE,
  GLOBAL,
  ALL,
  DIRECT,
  CUSTOM;

  static GroupingKind of(Edge edge, boolean loadAware) {
    Grouping grouping = edge.grouping();
    return switch (grouping.getSetField()) {
      case FIELDS -> grouping.get_fields().isEmpty() ? GLOBAL : FIELDS;
      case SHUFFLE, LOCAL_OR_SHUFFLE -> loadAware ? SHUFFLE : ROUND_ROBIN;
      case NONE -> SHUFFLE;
      case ALL -> ALL;
      case DIRECT -> DIRECT;
      case CUSTOM_OBJECT, CUSTOM_SERIALIZED ->
          RoutingPass.isShortestQueue(grouping)
              ? SHORTEST_QUEUE
              : edge.customGrouping().filter(StampHidingGrouping::isSkewAware).isPresent()
                  ? SKEW_AWARE
                  : CUSTOM;
    };
  }

  /** Returns whether any task would do, and the choice ignores which are busy. */
  public boolean isShuffle() {
    return this == SHUFFLE || this == ROUND_ROBIN;
  }

  /** Returns whether more tasks mean less work for each. */
  public boolean spreadsLoad() {
    return this != GLOBAL && this != ALL;
  }
}
