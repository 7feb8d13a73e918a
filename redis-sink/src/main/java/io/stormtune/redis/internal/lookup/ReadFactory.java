package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.RedisRead;
import io.stormtune.redis.RedisReads;
import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.RoutingClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pairs each read that users can ask for with its command, and the meaning of its reply. */
final class ReadFactory implements RedisReads {
  @Override
  public RedisRead<Boolean> exists(String key) {
    return read(Replies::flag, Verb.EXISTS, key);
  }

  @Override
  public RedisRead<Boolean> exists(byte[] key) {
    return read(Replies::flag, Verb.EXISTS, key);
  }

  @Override
  public RedisRead<@Nullable String> get(String key) {
    return read(Replies::text, Verb.GET, key);
  }

  @Override
  public RedisRead<byte @Nullable []> get(byte[] key) {
    return read(Replies::bytes, Verb.GET, key);
  }

  @Override
  public RedisRead<@Nullable String> hget(String key, String field) {
    return read(Replies::text, Verb.HGET, key, argument(field, "field"));
  }

  @Override
  public RedisRead<byte @Nullable []> hget(byte[] key, byte[] field) {
    return read(Replies::bytes, Verb.HGET, key, argument(field, "field"));
  }

  @Override
  public RedisRead<Boolean> hexists(String key, String field) {
    return read(Replies::flag, Verb.HEXISTS, key, argument(field, "field"));
  }

  @Override
  public RedisRead<Boolean> hexists(byte[] key, byte[] field) {
    return read(Replies::flag, Verb.HEXISTS, key, argument(field, "field"));
  }

  @Override
  public RedisRead<Map<String, String>> hgetAll(String key) {
    return read(Replies::textMap, Verb.HGETALL, key);
  }

  @Override
  public RedisRead<Map<byte[], byte[]>> hgetAll(byte[] key) {
    return read(Replies::bytesMap, Verb.HGETALL, key);
  }

  @Override
  public RedisRead<@Nullable String> lindex(String key, long index) {
    return read(Replies::text, Verb.LINDEX, key, Bytes.decimal(index));
  }

  @Override
  public RedisRead<byte @Nullable []> lindex(byte[] key, long index) {
    return read(Replies::bytes, Verb.LINDEX, key, Bytes.decimal(index));
  }

  @Override
  public RedisRead<List<String>> lrange(String key, long start, long stop) {
    return read(Replies::textList, Verb.LRANGE, key, Bytes.decimal(start), Bytes.decimal(stop));
  }

  @Override
  public RedisRead<List<byte[]>> lrange(byte[] key, long start, long stop) {
    return read(Replies::bytesList, Verb.LRANGE, key, Bytes.decimal(start), Bytes.decimal(stop));
  }

  @Override
  public RedisRead<Long> llen(String key) {
    return read(Replies::whole, Verb.LLEN, key);
  }

  @Override
  public RedisRead<Long> llen(byte[] key) {
    return read(Replies::whole, Verb.LLEN, key);
  }

  @Override
  public RedisRead<Boolean> sismember(String key, String member) {
    return read(Replies::flag, Verb.SISMEMBER, key, argument(member, "member"));
  }

  @Override
  public RedisRead<Boolean> sismember(byte[] key, byte[] member) {
    return read(Replies::flag, Verb.SISMEMBER, key, argument(member, "member"));
  }

  @Override
  public RedisRead<Long> scard(String key) {
    return read(Replies::whole, Verb.SCARD, key);
  }

  @Override
  public RedisRead<Long> scard(byte[] key) {
    return read(Replies::whole, Verb.SCARD, key);
  }

  @Override
  public RedisRead<Set<String>> smembers(String key) {
    return read(Replies::textSet, Verb.SMEMBERS, key);
  }

  @Override
  public RedisRead<Set<byte[]>> smembers(byte[] key) {
    return read(Replies::bytesSet, Verb.SMEMBERS, key);
  }

  @Override
  public RedisRead<@Nullable Double> zscore(String key, String member) {
    return read(Replies::score, Verb.ZSCORE, key, argument(member, "member"));
  }

  @Override
  public RedisRead<@Nullable Double> zscore(byte[] key, byte[] member) {
    return read(Replies::score, Verb.ZSCORE, key, argument(member, "member"));
  }

  @Override
  public RedisRead<@Nullable Long> zrank(String key, String member) {
    return read(Replies::whole, Verb.ZRANK, key, argument(member, "member"));
  }

  @Override
  public RedisRead<@Nullable Long> zrank(byte[] key, byte[] member) {
    return read(Replies::whole, Verb.ZRANK, key, argument(member, "member"));
  }

  @Override
  public RedisRead<Long> pfcount(String key) {
    return read(Replies::whole, Verb.PFCOUNT, key);
  }

  @Override
  public RedisRead<Long> pfcount(byte[] key) {
    return read(Replies::whole, Verb.PFCOUNT, key);
  }

  @Override
  public RedisRead<@Nullable Position> geopos(String key, String member) {
    return read(Replies::position, Verb.GEOPOS, key, argument(member, "member"));
  }

  @Override
  public RedisRead<@Nullable Position> geopos(byte[] key, byte[] member) {
    return read(Replies::position, Verb.GEOPOS, key, argument(member, "member"));
  }

  @Override
  public <T extends @Nullable Object> RedisRead<List<T>> all(
      List<? extends RedisRead<? extends T>> reads) {
    List<Read<? extends T>> parts = new ArrayList<>(reads.size());
    for (RedisRead<? extends T> read : reads) {
      parts.add(Read.of(read));
    }
    return Read.combining(
        parts,
        replies -> {
          List<T> results = new ArrayList<>(parts.size());
          parts.forEach(part -> results.add(part.result(replies)));
          return results;
        });
  }

  @Override
  public <T extends @Nullable Object> RedisRead<T> constant(T result) {
    return Read.combining(List.of(), _ -> result);
  }

  private static <T extends @Nullable Object> Read<T> read(
      Function<@Nullable Object, T> decoder, Verb verb, Object key, byte[]... arguments) {
    return Read.sending(new Query(verb, new Bytes(argument(key, "key")), arguments), decoder);
  }

  private static byte[] argument(@Nullable Object stringOrArray, String role) {
    if (stringOrArray == null) {
      throw new NullPointerException("the " + role + " of a Redis read must not be null");
    }
    byte[] bytes = Bytes.copyOf(stringOrArray, role);
    if (bytes.length > RoutingClient.ALWAYS_ACCEPTED_BYTES) {
      // A server that refuses a long argument hangs up, which would hold up the whole batch.
      throw new IllegalArgumentException(
          "the %s of a Redis read must be at most 1 MiB, but was %d bytes"
              .formatted(role, bytes.length));
    }
    return bytes;
  }
}
