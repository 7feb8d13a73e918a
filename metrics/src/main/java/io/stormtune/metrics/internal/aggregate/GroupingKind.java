package io.stormtune.metrics.internal.aggregate;

import io.stormtune.metrics.internal.stamp.StampHidingGrouping;
import io.stormtune.wrap.Components;
import org.apache.storm.generated.Grouping;
import org.apache.storm.grouping.CustomStreamGrouping;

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

  public static GroupingKind of(Grouping grouping, boolean loadAware) {
    return switch (grouping.getSetField()) {
      case FIELDS -> grouping.get_fields().isEmpty() ? GLOBAL : FIELDS;
      case SHUFFLE, LOCAL_OR_SHUFFLE -> loadAware ? SHUFFLE : ROUND_ROBIN;
      case NONE -> SHUFFLE;
      case ALL -> ALL;
      case DIRECT -> DIRECT;
      case CUSTOM_OBJECT, CUSTOM_SERIALIZED ->
          Components.unpack(grouping).map(GroupingKind::of).orElse(CUSTOM);
    };
  }

  private static GroupingKind of(CustomStreamGrouping grouping) {
    return switch (grouping.getClass().getPackageName()) {
      case StampHidingGrouping.SKEW_AWARE_PACKAGE -> SKEW_AWARE;
      case StampHidingGrouping.SHORTEST_QUEUE_PACKAGE -> SHORTEST_QUEUE;
      default -> CUSTOM;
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
