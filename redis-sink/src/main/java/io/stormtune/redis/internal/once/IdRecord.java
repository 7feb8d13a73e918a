package io.stormtune.redis.internal.once;

import java.time.Duration;
import java.util.Arrays;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * The names and lifetimes of the keys in which Redis remembers ids. This is a stored format, laid
 * down in {@code docs/once-per-id.md}.
 */
public final class IdRecord {
  private static final Duration LONG_SILENCE = Duration.ofDays(7);

  /** Redis frees an expired hash in one go, so the record is many hashes that expire apart. */
  private static final int MOST_SHARDS = 64;

  private static final long STAGGER_MILLIS = Duration.ofMinutes(1).toMillis();

  /** A Cluster has a record for each slot, which mostly divides it enough. */
  private static final int SHARDS_A_SLOT = 16;

  final int shards;
  private final String namespace;
  private final Duration retention;
  private final boolean cluster;

  public IdRecord(String namespace, Duration retention, boolean cluster) {
    this.namespace = namespace;
    this.retention = retention;
    this.cluster = cluster;
    this.shards = cluster ? SHARDS_A_SLOT : MOST_SHARDS;
  }

  /** Returns what the names of a slot's keys start with. */
  String prefix(int slot) {
    String tag = cluster ? "{" + SlotTags.BY_SLOT[slot] + "}:" : "";
    return "stormtune:v1:" + tag + namespace + ":";
  }

  /** Returns the slot for the keys that the whole namespace shares. */
  int homeSlot() {
    return cluster ? JedisClusterCRC16.getSlot(namespace) : 0;
  }

  long retentionMillis() {
    return retention.toMillis();
  }

  long shardTtlMillis(int slot, int shard) {
    int turn = (slot * shards + shard) % MOST_SHARDS;
    return LONG_SILENCE.toMillis() + 2 * retentionMillis() + turn * STAGGER_MILLIS;
  }

  /** Returns a TTL that outlasts every shard's. */
  long longestTtlMillis() {
    return shardTtlMillis(0, MOST_SHARDS - 1) + STAGGER_MILLIS;
  }

  /** For each slot, the least number whose decimal form hashes to it. Made on first use. */
  private static final class SlotTags {
    static final int[] BY_SLOT = new int[Protocol.CLUSTER_HASHSLOTS];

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
  }
}
