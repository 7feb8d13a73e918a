package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.SlotTags;

/** A script may touch only one slot, so a Cluster has a record in each. One server has one. */
record RecordSlot(int number, boolean inCluster) {
  /** Returns the part of a key's name that puts it in this slot. */
  String tag() {
    return inCluster ? SlotTags.of(number) + ":" : "";
  }
}
