package io.stormtune.redis.internal.sink;

import io.stormtune.redis.RedisWrites;
import io.stormtune.redis.internal.fold.ListTrim;
import io.stormtune.redis.internal.fold.Op;
import io.stormtune.redis.internal.fold.Write;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The {@link RedisWrites} that a writer is given: it maps each call to a tuple's writes. */
record WriteRecorder(TupleWrites writes) implements RedisWrites {
  @Override
  public void set(String key, String value) {
    writes.addValue(Op.SET, key, value);
  }

  @Override
  public void set(byte[] key, byte[] value) {
    writes.addValue(Op.SET, key, value);
  }

  @Override
  public void set(String key, String value, Duration ttl) {
    writes.setWithTtl(Op.SET, key, value, ttl);
  }

  @Override
  public void set(byte[] key, byte[] value, Duration ttl) {
    writes.setWithTtl(Op.SET, key, value, ttl);
  }

  @Override
  public void setex(String key, long seconds, String value) {
    writes.setWithTtl(Op.SET, key, value, Duration.ofSeconds(seconds));
  }

  @Override
  public void setex(byte[] key, long seconds, byte[] value) {
    writes.setWithTtl(Op.SET, key, value, Duration.ofSeconds(seconds));
  }

  @Override
  public void del(String... keys) {
    writes.delete(keys);
  }

  @Override
  public void del(byte[]... keys) {
    writes.delete(keys);
  }

  @Override
  public void expire(String key, Duration ttl) {
    writes.expireIn(key, ttl);
  }

  @Override
  public void expire(byte[] key, Duration ttl) {
    writes.expireIn(key, ttl);
  }

  @Override
  public void expire(String key, long seconds) {
    writes.expireIn(key, Duration.ofSeconds(seconds));
  }

  @Override
  public void expire(byte[] key, long seconds) {
    writes.expireIn(key, Duration.ofSeconds(seconds));
  }

  @Override
  public void incrBy(String key, long increment) {
    writes.add(Op.INCRBY, key).number = increment;
  }

  @Override
  public void incrBy(byte[] key, long increment) {
    writes.add(Op.INCRBY, key).number = increment;
  }

  @Override
  public void incrByFloat(String key, double increment) {
    writes.addReal(Op.INCRBYFLOAT, key, finite(increment));
  }

  @Override
  public void incrByFloat(byte[] key, double increment) {
    writes.addReal(Op.INCRBYFLOAT, key, finite(increment));
  }

  @Override
  public void hset(String key, String field, String value) {
    writes.addField(Op.HSET, key, field, value);
  }

  @Override
  public void hset(byte[] key, byte[] field, byte[] value) {
    writes.addField(Op.HSET, key, field, value);
  }

  @Override
  public void hset(String key, Map<String, String> fields) {
    fields.forEach((field, value) -> hset(key, field, value));
  }

  @Override
  public void hset(byte[] key, Map<byte[], byte[]> fields) {
    fields.forEach((field, value) -> hset(key, field, value));
  }

  @Override
  public void hdel(String key, String... fields) {
    writes.addEach(Op.HDEL, key, fields);
  }

  @Override
  public void hdel(byte[] key, byte[]... fields) {
    writes.addEach(Op.HDEL, key, fields);
  }

  @Override
  public void hincrBy(String key, String field, long increment) {
    writes.add(Op.HINCRBY, key, field).number = increment;
  }

  @Override
  public void hincrBy(byte[] key, byte[] field, long increment) {
    writes.add(Op.HINCRBY, key, field).number = increment;
  }

  @Override
  public void hincrByFloat(String key, String field, double increment) {
    writes.addReal(Op.HINCRBYFLOAT, key, field, finite(increment));
  }

  @Override
  public void hincrByFloat(byte[] key, byte[] field, double increment) {
    writes.addReal(Op.HINCRBYFLOAT, key, field, finite(increment));
  }

  @Override
  public void sadd(String key, String... members) {
    writes.addEach(Op.SADD, key, members);
  }

  @Override
  public void sadd(byte[] key, byte[]... members) {
    writes.addEach(Op.SADD, key, members);
  }

  @Override
  public void srem(String key, String... members) {
    writes.addEach(Op.SREM, key, members);
  }

  @Override
  public void srem(byte[] key, byte[]... members) {
    writes.addEach(Op.SREM, key, members);
  }

  @Override
  public void zadd(String key, double score, String member) {
    writes.addReal(Op.ZADD, key, member, score(score));
  }

  @Override
  public void zadd(byte[] key, double score, byte[] member) {
    writes.addReal(Op.ZADD, key, member, score(score));
  }

  @Override
  public void zincrby(String key, double increment, String member) {
    writes.addReal(Op.ZINCRBY, key, member, finite(increment));
  }

  @Override
  public void zincrby(byte[] key, double increment, byte[] member) {
    writes.addReal(Op.ZINCRBY, key, member, finite(increment));
  }

  @Override
  public void zrem(String key, String... members) {
    writes.addEach(Op.ZREM, key, members);
  }

  @Override
  public void zrem(byte[] key, byte[]... members) {
    writes.addEach(Op.ZREM, key, members);
  }

  @Override
  public void lpush(String key, String... values) {
    writes.push(Op.LPUSH, key, values);
  }

  @Override
  public void lpush(byte[] key, byte[]... values) {
    writes.push(Op.LPUSH, key, values);
  }

  @Override
  public void rpush(String key, String... values) {
    writes.push(Op.RPUSH, key, values);
  }

  @Override
  public void rpush(byte[] key, byte[]... values) {
    writes.push(Op.RPUSH, key, values);
  }

  @Override
  public void ltrim(String key, long start, long stop) {
    writes.trim(key, new ListTrim(start, stop));
  }

  @Override
  public void ltrim(byte[] key, long start, long stop) {
    writes.trim(key, new ListTrim(start, stop));
  }

  @Override
  public void pfadd(String key, String... elements) {
    writes.addEach(Op.PFADD, key, elements);
  }

  @Override
  public void pfadd(byte[] key, byte[]... elements) {
    writes.addEach(Op.PFADD, key, elements);
  }

  @Override
  public void setbit(String key, long offset, boolean value) {
    writes.bit(key, offset, value);
  }

  @Override
  public void setbit(byte[] key, long offset, boolean value) {
    writes.bit(key, offset, value);
  }

  @Override
  public void geoadd(String key, double longitude, double latitude, String member) {
    writes.place(key, longitude, latitude, member);
  }

  @Override
  public void geoadd(byte[] key, double longitude, double latitude, byte[] member) {
    writes.place(key, longitude, latitude, member);
  }

  @Override
  public void xadd(String key, Map<String, String> fields) {
    writes.append(key, fields, Write.NO_CAP);
  }

  @Override
  public void xadd(byte[] key, Map<byte[], byte[]> fields) {
    writes.append(key, fields, Write.NO_CAP);
  }

  @Override
  public void xadd(String key, Map<String, String> fields, long maxLen) {
    writes.append(key, fields, cap(maxLen));
  }

  @Override
  public void xadd(byte[] key, Map<byte[], byte[]> fields, long maxLen) {
    writes.append(key, fields, cap(maxLen));
  }

  @Override
  public void publish(String channel, String message) {
    writes.addValue(Op.PUBLISH, channel, message);
  }

  @Override
  public void publish(byte[] channel, byte[] message) {
    writes.addValue(Op.PUBLISH, channel, message);
  }

  @Override
  public void setIfNewer(String key, String value, long version) {
    writes.compareVersions(writes.addValue(Op.SETIFNEWER, key, value), version);
  }

  @Override
  public void setIfNewer(byte[] key, byte[] value, long version) {
    writes.compareVersions(writes.addValue(Op.SETIFNEWER, key, value), version);
  }

  @Override
  public void setIfNewer(String key, String value, long version, Duration ttl) {
    writes.compareVersions(writes.setWithTtl(Op.SETIFNEWER, key, value, ttl), version);
  }

  @Override
  public void setIfNewer(byte[] key, byte[] value, long version, Duration ttl) {
    writes.compareVersions(writes.setWithTtl(Op.SETIFNEWER, key, value, ttl), version);
  }

  @Override
  public void hsetIfNewer(String key, Map<String, String> fields, long version) {
    writes.setFieldsIfNewer(key, fields, version);
  }

  @Override
  public void hsetIfNewer(byte[] key, Map<byte[], byte[]> fields, long version) {
    writes.setFieldsIfNewer(key, fields, version);
  }

  @Override
  public void setnx(String key, String value) {
    writes.addValue(Op.SET_NX, key, value);
  }

  @Override
  public void setnx(byte[] key, byte[] value) {
    writes.addValue(Op.SET_NX, key, value);
  }

  @Override
  public void setnx(String key, String value, Duration ttl) {
    writes.setWithTtl(Op.SET_NX, key, value, ttl);
  }

  @Override
  public void setnx(byte[] key, byte[] value, Duration ttl) {
    writes.setWithTtl(Op.SET_NX, key, value, ttl);
  }

  @Override
  public void hsetnx(String key, String field, String value) {
    writes.addField(Op.HSETNX, key, field, value);
  }

  @Override
  public void hsetnx(byte[] key, byte[] field, byte[] value) {
    writes.addField(Op.HSETNX, key, field, value);
  }

  @Override
  public void zaddNx(String key, double score, String member) {
    writes.addReal(Op.ZADD_NX, key, member, score(score));
  }

  @Override
  public void zaddNx(byte[] key, double score, byte[] member) {
    writes.addReal(Op.ZADD_NX, key, member, score(score));
  }

  @Override
  public void zaddGt(String key, double score, String member) {
    writes.addReal(Op.ZADD_GT, key, member, score(score));
  }

  @Override
  public void zaddGt(byte[] key, double score, byte[] member) {
    writes.addReal(Op.ZADD_GT, key, member, score(score));
  }

  @Override
  public void zaddLt(String key, double score, String member) {
    writes.addReal(Op.ZADD_LT, key, member, score(score));
  }

  @Override
  public void zaddLt(byte[] key, double score, byte[] member) {
    writes.addReal(Op.ZADD_LT, key, member, score(score));
  }

  @Override
  public void expireNx(String key, Duration ttl) {
    writes.expireIn(Op.PEXPIRE_NX, key, ttl);
  }

  @Override
  public void expireNx(byte[] key, Duration ttl) {
    writes.expireIn(Op.PEXPIRE_NX, key, ttl);
  }

  @Override
  public void expireGt(String key, Duration ttl) {
    writes.expireIn(Op.PEXPIRE_GT, key, ttl);
  }

  @Override
  public void expireGt(byte[] key, Duration ttl) {
    writes.expireIn(Op.PEXPIRE_GT, key, ttl);
  }

  @Override
  public void sendCommand(List<String> keys, String... words) {
    writes.command(keys, words);
  }

  @Override
  public void sendCommand(List<byte[]> keys, byte[]... words) {
    writes.command(keys, words);
  }

  private static double finite(double increment) {
    if (!Double.isFinite(increment)) {
      throw new IllegalArgumentException("an increment must be finite, but was " + increment);
    }
    return increment;
  }

  private static double score(double score) {
    if (Double.isNaN(score)) {
      throw new IllegalArgumentException("a score must be a number, but was NaN");
    }
    return score;
  }

  private static long cap(long maxLen) {
    if (maxLen < 0) {
      throw new IllegalArgumentException("maxLen must not be negative, but was " + maxLen);
    }
    return maxLen;
  }
}
