package io.stormtune.redis;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the reads that a {@link RedisReader} can ask for. The methods have Jedis's names.
 *
 * <pre>{@code
 * (tuple, redis) -> redis.hget("campaigns", tuple.getStringByField("ad"))
 * }</pre>
 *
 * <p>A method only describes a read, which is sent if the reader returns it. Text is UTF-8. Each
 * tuple gets a result of its own, which it may change; maps and sets of {@code byte[]} compare by
 * content. A key, field or member must not be null, or longer than 1 MiB.
 */
public interface RedisReads {
  /** Reads whether a key of any type exists. */
  RedisRead<Boolean> exists(String key);

  /** The same, in bytes. */
  RedisRead<Boolean> exists(byte[] key);

  /** Reads a string, or null if there is none. */
  RedisRead<@Nullable String> get(String key);

  /** The same, in bytes. */
  RedisRead<byte @Nullable []> get(byte[] key);

  /** Reads one field of a hash, or null if there is none. */
  RedisRead<@Nullable String> hget(String key, String field);

  /** The same, in bytes. */
  RedisRead<byte @Nullable []> hget(byte[] key, byte[] field);

  /** Reads whether a hash has a field. */
  RedisRead<Boolean> hexists(String key, String field);

  /** The same, in bytes. */
  RedisRead<Boolean> hexists(byte[] key, byte[] field);

  /** Reads a whole hash, which is empty if there is none. */
  RedisRead<Map<String, String>> hgetAll(String key);

  /** The same, in bytes. */
  RedisRead<Map<byte[], byte[]>> hgetAll(byte[] key);

  /** Reads one element of a list, or null. A negative index counts from the end. */
  RedisRead<@Nullable String> lindex(String key, long index);

  /** The same, in bytes. */
  RedisRead<byte @Nullable []> lindex(byte[] key, long index);

  /** Reads a part of a list, with both ends. {@code 0, -1} is all of it. */
  RedisRead<List<String>> lrange(String key, long start, long stop);

  /** The same, in bytes. */
  RedisRead<List<byte[]>> lrange(byte[] key, long start, long stop);

  /** Reads the length of a list. */
  RedisRead<Long> llen(String key);

  /** The same, in bytes. */
  RedisRead<Long> llen(byte[] key);

  /** Reads whether a set has a member. */
  RedisRead<Boolean> sismember(String key, String member);

  /** The same, in bytes. */
  RedisRead<Boolean> sismember(byte[] key, byte[] member);

  /** Reads the size of a set. */
  RedisRead<Long> scard(String key);

  /** The same, in bytes. */
  RedisRead<Long> scard(byte[] key);

  /** Reads a whole set. */
  RedisRead<Set<String>> smembers(String key);

  /** The same, in bytes. */
  RedisRead<Set<byte[]>> smembers(byte[] key);

  /** Reads a member's score in a sorted set, or null if it is not there. */
  RedisRead<@Nullable Double> zscore(String key, String member);

  /** The same, in bytes. */
  RedisRead<@Nullable Double> zscore(byte[] key, byte[] member);

  /** Reads a member's rank from the lowest score, or null if it is not there. */
  RedisRead<@Nullable Long> zrank(String key, String member);

  /** The same, in bytes. */
  RedisRead<@Nullable Long> zrank(byte[] key, byte[] member);

  /** Reads a HyperLogLog's estimate. */
  RedisRead<Long> pfcount(String key);

  /** The same, in bytes. */
  RedisRead<Long> pfcount(byte[] key);

  /** Reads a member's position, or null if it is not there. */
  RedisRead<@Nullable Position> geopos(String key, String member);

  /** The same, in bytes. */
  RedisRead<@Nullable Position> geopos(byte[] key, byte[] member);

  /** Combines any number of reads into one, whose result has theirs in order. */
  <T extends @Nullable Object> RedisRead<List<T>> all(List<? extends RedisRead<? extends T>> reads);

  /** Reads nothing, for a tuple whose result is known without Redis. */
  <T extends @Nullable Object> RedisRead<T> constant(T result);

  /**
   * A place on Earth, in degrees.
   *
   * @param longitude east of Greenwich
   * @param latitude north of the equator
   */
  record Position(double longitude, double latitude) {}
}
