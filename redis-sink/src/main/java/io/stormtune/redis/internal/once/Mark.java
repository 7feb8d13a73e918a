package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;

/**
 * A tuple's place in a {@link ReplayRecord}: one bit of a 32-bit word.
 *
 * @param bit a mask with the tuple's own bit set
 * @param timestamp of the tuple's message, or 0 if the record keeps none
 */
record Mark(Word word, int bit, long timestamp) {
  /**
   * Stands for 32 neighbours.
   *
   * @param owner an id's hash field, or a partition's name
   * @param number 0 for an id, or an offset divided by 32
   */
  record Word(Bytes owner, long number) {}
}
