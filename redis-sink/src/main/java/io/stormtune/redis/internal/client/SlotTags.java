package io.stormtune.redis.internal.client;

import java.util.Arrays;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Gives each slot of a Cluster a hash tag, so that a key of ours can be put beside any key of the
 * user's. The tags are part of stored formats.
 */
public final class SlotTags {
  private static final int[] BY_SLOT = new int[Protocol.CLUSTER_HASHSLOTS];

  static {
    Arrays.fill(BY_SLOT, -1);
    int missing = BY_SLOT.length;
    for (int tag = 0; missing > 0; tag++) {
      int slot = JedisClusterCRC16.getSlot(Integer.toString(tag));
      if (BY_SLOT[slot] < 0) {
        BY_SLOT[slot] = tag;
        missing--;
      }
    }
  }

  private SlotTags() {}

  /** Returns the least number whose decimal form hashes to the slot, in braces. */
  public static String of(int slot) {
    return "{" + BY_SLOT[slot] + "}";
  }
}
