package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.internal.client.Bytes;

/** The commands that users can ask for. Each has one key, and is safe to repeat. */
enum Verb {
  EXISTS,
  GET,
  HGET,
  HEXISTS,
  HGETALL,
  LINDEX,
  LRANGE,
  LLEN,
  SISMEMBER,
  SCARD,
  SMEMBERS,
  ZSCORE,
  ZRANK,
  PFCOUNT,
  GEOPOS;

  byte[] word() {
    return Bytes.utf8(name());
  }
}
