package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.sink.PipelineBolt.Commands;
import io.stormtune.benchmarks.sink.PipelineBolt.TupleCommands;
import io.stormtune.redis.RedisWriter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.tuple.ITuple;
import org.apache.storm.tuple.Tuple;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.params.XAddParams;

/**
 * What a tuple does to Redis, said once for the sink and once for a hand-written pipeline.
 *
 * @param name for tables
 */
record Write(String name, RedisWriter ours, Commands byHand) {
  static final Write SET =
      of("set", (t, r) -> r.set(key(t), value(t)), (t, p) -> p.set(key(t), value(t)));

  /** The hand-written bolt adds up each batch's increments too. */
  static final Write COUNT =
      new Write(
          "incrBy",
          (t, r) -> r.incrBy(key(t), 1),
          (batch, pipeline) -> fold(batch).forEach(pipeline::incrBy));

  private static final String ALL = "key:all";
  private static final int TTL_SECONDS = 3600;
  private static final int STREAM_CAP = 10_000;

  /**
   * Every command. A tuple's key names a string or a list, or else a member of one large
   * collection. The commands that remove find nothing to remove.
   */
  static final List<Write> EVERY_COMMAND =
      List.of(
          SET,
          of(
              "set with a TTL",
              (t, r) -> r.setex(key(t), TTL_SECONDS, value(t)),
              (t, p) -> p.set(key(t), value(t), SetParams.setParams().ex(TTL_SECONDS))),
          of("del", (t, r) -> r.del(key(t)), (t, p) -> p.del(key(t))),
          of(
              "expire",
              (t, r) -> r.expire(key(t), TTL_SECONDS),
              (t, p) -> p.expire(key(t), TTL_SECONDS)),
          COUNT,
          of(
              "incrByFloat",
              (t, r) -> r.incrByFloat(key(t), 0.5),
              (t, p) -> p.incrByFloat(key(t), 0.5)),
          of(
              "hset",
              (t, r) -> r.hset(ALL, key(t), value(t)),
              (t, p) -> p.hset(ALL, key(t), value(t))),
          of("hdel", (t, r) -> r.hdel(ALL, key(t)), (t, p) -> p.hdel(ALL, key(t))),
          of("hincrBy", (t, r) -> r.hincrBy(ALL, key(t), 1), (t, p) -> p.hincrBy(ALL, key(t), 1)),
          of(
              "hincrByFloat",
              (t, r) -> r.hincrByFloat(ALL, key(t), 0.5),
              (t, p) -> p.hincrByFloat(ALL, key(t), 0.5)),
          of("sadd", (t, r) -> r.sadd(ALL, key(t)), (t, p) -> p.sadd(ALL, key(t))),
          of("srem", (t, r) -> r.srem(ALL, key(t)), (t, p) -> p.srem(ALL, key(t))),
          of(
              "zadd",
              (t, r) -> r.zadd(ALL, number(t), key(t)),
              (t, p) -> p.zadd(ALL, number(t), key(t))),
          of("zincrby", (t, r) -> r.zincrby(ALL, 1, key(t)), (t, p) -> p.zincrby(ALL, 1, key(t))),
          of("zrem", (t, r) -> r.zrem(ALL, key(t)), (t, p) -> p.zrem(ALL, key(t))),
          of("lpush", (t, r) -> r.lpush(key(t), value(t)), (t, p) -> p.lpush(key(t), value(t))),
          of("rpush", (t, r) -> r.rpush(key(t), value(t)), (t, p) -> p.rpush(key(t), value(t))),
          of(
              "lpush, then ltrim",
              (t, r) -> {
                r.lpush(key(t), value(t));
                r.ltrim(key(t), 0, 99);
              },
              (t, p) -> {
                p.lpush(key(t), value(t));
                p.ltrim(key(t), 0, 99);
              }),
          of("pfadd", (t, r) -> r.pfadd(ALL, key(t)), (t, p) -> p.pfadd(ALL, key(t))),
          of(
              "setbit",
              (t, r) -> r.setbit(ALL, number(t), true),
              (t, p) -> p.setbit(ALL, number(t), true)),
          of(
              "geoadd",
              (t, r) -> r.geoadd(ALL, number(t) % 180, number(t) % 83, key(t)),
              (t, p) -> p.geoadd(ALL, number(t) % 180, number(t) % 83, key(t))),
          of(
              "xadd",
              (t, r) -> r.xadd(ALL, Map.of("key", key(t)), STREAM_CAP),
              (t, p) ->
                  p.xadd(
                      ALL,
                      XAddParams.xAddParams().maxLen(STREAM_CAP).approximateTrimming(),
                      Map.of("key", key(t)))),
          of("publish", (t, r) -> r.publish(ALL, key(t)), (t, p) -> p.publish(ALL, key(t))));

  static Write of(String name, RedisWriter ours, TupleCommands byHand) {
    return new Write(name, ours, byHand);
  }

  /** Increments {@code count} fields of the hash that the tuple's key names. */
  static Write fieldIncrements(int count) {
    String[] fields = new String[count];
    Arrays.setAll(fields, i -> "field" + i);
    return of(
        count + " hincrBy a tuple",
        (t, r) -> {
          for (String field : fields) {
            r.hincrBy(key(t), field, 1);
          }
        },
        (t, p) -> {
          for (String field : fields) {
            p.hincrBy(key(t), field, 1);
          }
        });
  }

  /** Returns how often each key is in the batch. */
  static Map<String, Long> fold(List<Tuple> batch) {
    Map<String, Long> sums = new HashMap<>();
    batch.forEach(tuple -> sums.merge(key(tuple), 1L, Long::sum));
    return sums;
  }

  static String key(ITuple tuple) {
    return tuple.getString(Workload.KEY);
  }

  static String value(ITuple tuple) {
    return tuple.getString(Workload.VALUE);
  }

  /** Returns a number below a million that changes from tuple to tuple. */
  private static int number(ITuple tuple) {
    return (int) (tuple.getLong(Workload.POSITION) % 1_000_000);
  }
}
