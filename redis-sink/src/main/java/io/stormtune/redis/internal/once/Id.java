package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;

/**
 * An id's place in the record: one bit of the mask under one field of a hash.
 *
 * @param field stands for the id and its 31 neighbours
 * @param bit the id's own bit
 */
record Id(Bytes field, int bit) {
  /** Returns which of a power of two of hashes holds the field. */
  int shard(int shards) {
    return field.data[0] & (shards - 1);
  }
}
