package io.stormtune.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A random write, both as a writer would make it and as the command that a plain client sends. */
record Step(Consumer<RedisWrites> write, List<String> command) {
  /** The kinds of write that suit each type of key. Those for any type are added to each. */
  private static final List<List<String>> BY_TYPE =
      List.of(
          List.of("INCRBY", "INCRBY", "INCRBYFLOAT", "SET", "SETEX", "SETNX", "SET NX"),
          List.of("HSET", "HDEL", "HINCRBY", "HINCRBY", "HINCRBYFLOAT", "HSETNX"),
          List.of("SADD", "SREM"),
          List.of("ZADD", "ZINCRBY", "ZREM", "ZADD NX", "ZADD GT", "ZADD LT"),
          List.of("LPUSH", "RPUSH", "LTRIM"),
          List.of("PFADD"),
          List.of("SETBIT"),
          List.of("GEOADD", "ZREM"),
          List.of("XADD"));

  private static final List<String> EXPIRES = List.of("EXPIRE", "EXPIRE", "EXPIRE NX", "EXPIRE GT");
  private static final int[][] RANGES = {{0, 2}, {-3, -1}, {1, -1}, {0, -2}, {0, -1}, {2, 1}};

  static final int TYPES = BY_TYPE.size();

  /** Draws a write that mostly suits the type. */
  static Step draw(Random random, String key, int type) {
    int dice = random.nextInt(20);
    List<String> names = dice == 0 ? List.of("DEL") : BY_TYPE.get(type);
    return of(dice == 1 || dice == 2 ? pick(random, EXPIRES) : pick(random, names), key, random);
  }

  String key() {
    return command.get(1);
  }

  @Override
  public String toString() {
    return String.join(" ", command);
  }

  private static Step of(String name, String key, Random random) {
    String member = pick(random, List.of("a", "b", "c"));
    String value = pick(random, List.of("1", "-7", "0", "2.5", "text", ""));
    long whole = random.nextInt(21) - 10;
    double real = whole / 4.0;
    int hours = 1 + random.nextInt(5);
    int[] range = RANGES[random.nextInt(RANGES.length)];
    int bit = random.nextInt(12);
    boolean binary = random.nextBoolean();
    Maker step = new Maker(name, key, binary);
    byte[] k = key.getBytes(UTF_8);
    byte[] m = member.getBytes(UTF_8);
    byte[] v = value.getBytes(UTF_8);
    Duration ttl = Duration.ofHours(hours);
    long seconds = ttl.toSeconds();
    return switch (name) {
      case "SET" -> step.of(r -> r.set(key, value), r -> r.set(k, v), value);
      case "SETEX" ->
          step.of(r -> r.set(key, value, ttl), r -> r.setex(k, seconds, v), seconds, value);
      case "DEL" -> step.of(r -> r.del(key), r -> r.del(k));
      case "EXPIRE" -> step.of(r -> r.expire(key, ttl), r -> r.expire(k, seconds), seconds);
      case "INCRBY" -> step.of(r -> r.incrBy(key, whole), r -> r.incrBy(k, whole), whole);
      case "INCRBYFLOAT" ->
          step.of(r -> r.incrByFloat(key, real), r -> r.incrByFloat(k, real), real);
      case "HSET" -> step.of(r -> r.hset(key, member, value), r -> r.hset(k, m, v), member, value);
      case "HDEL" -> step.of(r -> r.hdel(key, member), r -> r.hdel(k, m), member);
      case "HINCRBY" ->
          step.of(r -> r.hincrBy(key, member, whole), r -> r.hincrBy(k, m, whole), member, whole);
      case "HINCRBYFLOAT" ->
          step.of(
              r -> r.hincrByFloat(key, member, real),
              r -> r.hincrByFloat(k, m, real),
              member,
              real);
      case "SADD" -> step.of(r -> r.sadd(key, member), r -> r.sadd(k, m), member);
      case "SREM" -> step.of(r -> r.srem(key, member), r -> r.srem(k, m), member);
      case "ZADD" -> step.of(r -> r.zadd(key, real, member), r -> r.zadd(k, real, m), real, member);
      case "ZINCRBY" ->
          step.of(r -> r.zincrby(key, real, member), r -> r.zincrby(k, real, m), real, member);
      case "ZREM" -> step.of(r -> r.zrem(key, member), r -> r.zrem(k, m), member);
      case "LPUSH" ->
          step.of(r -> r.lpush(key, value, member), r -> r.lpush(k, v, m), value, member);
      case "RPUSH" -> step.of(r -> r.rpush(key, value), r -> r.rpush(k, v), value);
      case "LTRIM" ->
          step.of(
              r -> r.ltrim(key, range[0], range[1]),
              r -> r.ltrim(k, range[0], range[1]),
              range[0],
              range[1]);
      case "PFADD" -> step.of(r -> r.pfadd(key, member), r -> r.pfadd(k, m), member);
      case "SETBIT" ->
          step.of(
              r -> r.setbit(key, bit, whole > 0),
              r -> r.setbit(k, bit, whole > 0),
              bit,
              whole > 0 ? 1 : 0);
      case "GEOADD" ->
          step.of(
              r -> r.geoadd(key, real, hours, member),
              r -> r.geoadd(k, real, hours, m),
              real,
              hours,
              member);
      case "XADD" ->
          step.of(
              r -> r.xadd(key, Map.of(member, value), hours),
              r -> r.xadd(k, Map.of(m, v), hours),
              "MAXLEN",
              hours,
              "*",
              member,
              value);
      default -> conditional(step, member, value, real, ttl);
    };
  }

  private static Step conditional(
      Maker step, String member, String value, double real, Duration ttl) {
    String key = step.key();
    byte[] k = key.getBytes(UTF_8);
    byte[] m = member.getBytes(UTF_8);
    byte[] v = value.getBytes(UTF_8);
    long seconds = ttl.toSeconds();
    return switch (step.name()) {
      case "SETNX" -> step.of(r -> r.setnx(key, value), r -> r.setnx(k, v), value);
      case "SET NX" ->
          step.of(
              r -> r.setnx(key, value, ttl), r -> r.setnx(k, v, ttl), value, "NX", "EX", seconds);
      case "HSETNX" ->
          step.of(r -> r.hsetnx(key, member, value), r -> r.hsetnx(k, m, v), member, value);
      case "ZADD NX" ->
          step.of(r -> r.zaddNx(key, real, member), r -> r.zaddNx(k, real, m), "NX", real, member);
      case "ZADD GT" ->
          step.of(r -> r.zaddGt(key, real, member), r -> r.zaddGt(k, real, m), "GT", real, member);
      case "ZADD LT" ->
          step.of(r -> r.zaddLt(key, real, member), r -> r.zaddLt(k, real, m), "LT", real, member);
      case "EXPIRE NX" ->
          step.of(r -> r.expireNx(key, ttl), r -> r.expireNx(k, ttl), seconds, "NX");
      case "EXPIRE GT" ->
          step.of(r -> r.expireGt(key, ttl), r -> r.expireGt(k, ttl), seconds, "GT");
      default -> throw new AssertionError(step.name());
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private record Maker(String name, String key, boolean binary) {
    Step of(Consumer<RedisWrites> asText, Consumer<RedisWrites> asBytes, Object... arguments) {
      return new Step(
          binary ? asBytes : asText,
          Stream.concat(
                  Stream.of(name.split(" ")[0], key), Stream.of(arguments).map(String::valueOf))
              .toList());
    }
  }
}
