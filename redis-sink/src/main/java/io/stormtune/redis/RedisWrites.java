package io.stormtune.redis;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The writes that a {@link RedisWriter} can make, under Jedis's names.
 *
 * <pre>{@code
 * redis.hincrBy("views", page, 1);
 * redis.expire("views", Duration.ofHours(1));
 * }</pre>
 *
 * <p>A call only records the write, so there is no reply. Strings are sent as UTF-8, and byte
 * arrays are copied. A call with no members, values or hash fields writes nothing. A null, or an
 * argument that Redis would always refuse, throws, which rejects the tuple. Not thread-safe.
 */
public interface RedisWrites {
  /** Sets a value, and removes any TTL. */
  void set(String key, String value);

  /** Sets a value, and removes any TTL. */
  void set(byte[] key, byte[] value);

  /** Sets a value with a TTL, which must be positive. */
  void set(String key, String value, Duration ttl);

  /** Sets a value with a TTL, which must be positive. */
  void set(byte[] key, byte[] value, Duration ttl);

  /** Sets a value with a TTL in seconds, which must be positive. */
  void setex(String key, long seconds, String value);

  /** Sets a value with a TTL in seconds, which must be positive. */
  void setex(byte[] key, long seconds, byte[] value);

  /** Deletes keys. */
  void del(String... keys);

  /** Deletes keys. */
  void del(byte[]... keys);

  /** Gives a key a TTL. As in Redis, one that is not positive deletes the key. */
  void expire(String key, Duration ttl);

  /** Gives a key a TTL. As in Redis, one that is not positive deletes the key. */
  void expire(byte[] key, Duration ttl);

  /** Gives a key a TTL in seconds. */
  void expire(String key, long seconds);

  /** Gives a key a TTL in seconds. */
  void expire(byte[] key, long seconds);

  /** Adds to an integer. */
  void incrBy(String key, long increment);

  /** Adds to an integer. */
  void incrBy(byte[] key, long increment);

  /** Adds a finite amount to a number. */
  void incrByFloat(String key, double increment);

  /** Adds a finite amount to a number. */
  void incrByFloat(byte[] key, double increment);

  /** Sets a field of a hash. */
  void hset(String key, String field, String value);

  /** Sets a field of a hash. */
  void hset(byte[] key, byte[] field, byte[] value);

  /** Sets fields of a hash. */
  void hset(String key, Map<String, String> fields);

  /** Sets fields of a hash. */
  void hset(byte[] key, Map<byte[], byte[]> fields);

  /** Deletes fields of a hash. */
  void hdel(String key, String... fields);

  /** Deletes fields of a hash. */
  void hdel(byte[] key, byte[]... fields);

  /** Adds to an integer in a hash. */
  void hincrBy(String key, String field, long increment);

  /** Adds to an integer in a hash. */
  void hincrBy(byte[] key, byte[] field, long increment);

  /** Adds a finite amount to a number in a hash. */
  void hincrByFloat(String key, String field, double increment);

  /** Adds a finite amount to a number in a hash. */
  void hincrByFloat(byte[] key, byte[] field, double increment);

  /** Adds members to a set. */
  void sadd(String key, String... members);

  /** Adds members to a set. */
  void sadd(byte[] key, byte[]... members);

  /** Removes members from a set. */
  void srem(String key, String... members);

  /** Removes members from a set. */
  void srem(byte[] key, byte[]... members);

  /** Sets a member's score in a sorted set. */
  void zadd(String key, double score, String member);

  /** Sets a member's score in a sorted set. */
  void zadd(byte[] key, double score, byte[] member);

  /** Adds a finite amount to a member's score. */
  void zincrby(String key, double increment, String member);

  /** Adds a finite amount to a member's score. */
  void zincrby(byte[] key, double increment, byte[] member);

  /** Removes members from a sorted set. */
  void zrem(String key, String... members);

  /** Removes members from a sorted set. */
  void zrem(byte[] key, byte[]... members);

  /** Pushes values onto the head of a list. */
  void lpush(String key, String... values);

  /** Pushes values onto the head of a list. */
  void lpush(byte[] key, byte[]... values);

  /** Pushes values onto the tail of a list. */
  void rpush(String key, String... values);

  /** Pushes values onto the tail of a list. */
  void rpush(byte[] key, byte[]... values);

  /** Keeps only a range of a list, both ends included. */
  void ltrim(String key, long start, long stop);

  /** Keeps only a range of a list, both ends included. */
  void ltrim(byte[] key, long start, long stop);

  /** Adds elements to a HyperLogLog. */
  void pfadd(String key, String... elements);

  /** Adds elements to a HyperLogLog. */
  void pfadd(byte[] key, byte[]... elements);

  /** Sets or clears one bit of a string. */
  void setbit(String key, long offset, boolean value);

  /** Sets or clears one bit of a string. */
  void setbit(byte[] key, long offset, boolean value);

  /** Places a member of a geospatial index. */
  void geoadd(String key, double longitude, double latitude, String member);

  /** Places a member of a geospatial index. */
  void geoadd(byte[] key, double longitude, double latitude, byte[] member);

  /** Appends an entry to a stream, under an id that Redis chooses. */
  void xadd(String key, Map<String, String> fields);

  /** Appends an entry to a stream, under an id that Redis chooses. */
  void xadd(byte[] key, Map<byte[], byte[]> fields);

  /** Appends an entry to a stream, and keeps only the newest {@code maxLen} entries. */
  void xadd(String key, Map<String, String> fields, long maxLen);

  /** Appends an entry to a stream, and keeps only the newest {@code maxLen} entries. */
  void xadd(byte[] key, Map<byte[], byte[]> fields, long maxLen);

  /** Publishes a message, after the tuple's other writes have been made. */
  void publish(String channel, String message);

  /** Publishes a message, after the tuple's other writes have been made. */
  void publish(byte[] channel, byte[] message);

  /**
   * Sets a value and removes any TTL, unless the key holds a value of a higher version. Storm
   * replays out of order, so this is the way to keep the latest of something.
   *
   * <p>Readers find a plain string at the key. Its version is under a key of the sink's own.
   *
   * @param version such as the event's time, or its offset in the key's partition
   */
  void setIfNewer(String key, String value, long version);

  /** The binary form of {@link #setIfNewer(String, String, long)}. */
  void setIfNewer(byte[] key, byte[] value, long version);

  /** Sets a value with a positive TTL, unless the key holds a value of a higher version. */
  void setIfNewer(String key, String value, long version, Duration ttl);

  /** Sets a value with a positive TTL, unless the key holds a value of a higher version. */
  void setIfNewer(byte[] key, byte[] value, long version, Duration ttl);

  /**
   * Sets fields of a hash, except those that hold a value of a higher version.
   *
   * <p>Each field has its own version, so the hash ends the same in whatever order writes arrive.
   */
  void hsetIfNewer(String key, Map<String, String> fields, long version);

  /** The binary form of {@link #hsetIfNewer(String, Map, long)}. */
  void hsetIfNewer(byte[] key, Map<byte[], byte[]> fields, long version);

  /** Sets a value, unless the key exists. */
  void setnx(String key, String value);

  /** Sets a value, unless the key exists. */
  void setnx(byte[] key, byte[] value);

  /** Sets a value with a positive TTL, unless the key exists. */
  void setnx(String key, String value, Duration ttl);

  /** Sets a value with a positive TTL, unless the key exists. */
  void setnx(byte[] key, byte[] value, Duration ttl);

  /** Sets a field of a hash, unless the field exists. */
  void hsetnx(String key, String field, String value);

  /** Sets a field of a hash, unless the field exists. */
  void hsetnx(byte[] key, byte[] field, byte[] value);

  /** Adds a member to a sorted set, unless it is there. */
  void zaddNx(String key, double score, String member);

  /** Adds a member to a sorted set, unless it is there. */
  void zaddNx(byte[] key, double score, byte[] member);

  /** Adds a member to a sorted set, or raises its score. It needs Redis 6.2. */
  void zaddGt(String key, double score, String member);

  /** Adds a member to a sorted set, or raises its score. It needs Redis 6.2. */
  void zaddGt(byte[] key, double score, byte[] member);

  /** Adds a member to a sorted set, or lowers its score. It needs Redis 6.2. */
  void zaddLt(String key, double score, String member);

  /** Adds a member to a sorted set, or lowers its score. It needs Redis 6.2. */
  void zaddLt(byte[] key, double score, byte[] member);

  /** Gives a key a positive TTL, unless it has one. It needs Redis 7. */
  void expireNx(String key, Duration ttl);

  /** Gives a key a positive TTL, unless it has one. It needs Redis 7. */
  void expireNx(byte[] key, Duration ttl);

  /** Lengthens a key's TTL, if it has a shorter one. It needs Redis 7. */
  void expireGt(String key, Duration ttl);

  /** Lengthens a key's TTL, if it has a shorter one. It needs Redis 7. */
  void expireGt(byte[] key, Duration ttl);

  /**
   * Sends any other command as it is, as in {@code sendCommand(List.of(key), "APPEND", key, text)}.
   *
   * <p>It is never folded, and keeps its place among the writes to its keys. Only {@code
   * atLeastOnce} takes it: the other modes must know beforehand that a command will succeed.
   *
   * @param keys every key that the command uses; at least one, and on a Cluster all in one slot
   * @param words the command's name and all of its arguments, keys included
   */
  void sendCommand(List<String> keys, String... words);

  /** The binary form of {@link #sendCommand(List, String...)}. */
  void sendCommand(List<byte[]> keys, byte[]... words);
}
