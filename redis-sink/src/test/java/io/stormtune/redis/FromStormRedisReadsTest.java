package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.redis.RedisReads.Position;
import io.stormtune.testbed.Ports;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testing.BoltHarness;
import io.stormtune.testing.Emit;
import java.util.List;
import java.util.Objects;
import org.apache.storm.redis.bolt.RedisFilterBolt;
import org.apache.storm.redis.common.config.JedisPoolConfig;
import org.apache.storm.redis.common.mapper.RedisDataTypeDescription;
import org.apache.storm.redis.common.mapper.RedisDataTypeDescription.RedisDataType;
import org.apache.storm.redis.common.mapper.RedisFilterMapper;
import org.apache.storm.redis.common.mapper.RedisLookupMapper;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.ITuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.GeoCoordinate;
import redis.clients.jedis.Jedis;

/** The readers of docs/from-storm-redis.md emit what storm-redis's lookup and filter do. */
class FromStormRedisReadsTest {
  @AutoClose private static final RedisServer SERVER = RedisServer.start();

  private final String uri = SERVER.uri();
  private final JedisPoolConfig pool =
      new JedisPoolConfig.Builder()
          .setHost(Ports.LOOPBACK)
          .setPort(SERVER.port())
          .setTimeout(60_000)
          .build();

  @ParameterizedTest
  @EnumSource(RedisDataType.class)
  void aOneLineReaderLooksUpWhatStormRedisDoes(RedisDataType type) {
    RedisReader<Object> reader =
        switch (type) {
          case STRING -> (t, redis) -> redis.get(key(t));
          case LIST -> (t, redis) -> redis.lindex(key(t), 0);
          case SET -> (t, redis) -> redis.scard(key(t));
          case HYPER_LOG_LOG -> (t, redis) -> redis.pfcount(key(t));
          case HASH -> (t, redis) -> redis.hget("name", key(t));
          case SORTED_SET -> (t, redis) -> redis.zscore("name", key(t));
          case GEO -> (t, redis) -> redis.geopos("name", key(t));
        };

    RedisLookupBolt lookup =
        RedisLookupBolt.reading(uri, reader)
            .emitting(
                new Fields("key", "value"), (t, value, out) -> out.emit(new Values(key(t), value)))
            .build();

    assertThat(emittedBy(lookup, type))
        .hasSize(2)
        .isEqualTo(
            emittedBy(
                new org.apache.storm.redis.bolt.RedisLookupBolt(
                    pool, new Mapper(type, new Fields("key", "value"))),
                type));
  }

  @ParameterizedTest
  @EnumSource(value = RedisDataType.class, names = "LIST", mode = EnumSource.Mode.EXCLUDE)
  void aOneLineReaderFiltersAsStormRedisDoes(RedisDataType type) {
    RedisReader<Boolean> reader =
        switch (type) {
          case STRING -> (t, redis) -> redis.exists(key(t));
          case SET -> (t, redis) -> redis.sismember("name", key(t));
          case HYPER_LOG_LOG -> (t, redis) -> redis.pfcount(key(t)).map(count -> count > 0);
          case HASH -> (t, redis) -> redis.hexists("name", key(t));
          case SORTED_SET -> (t, redis) -> redis.zrank("name", key(t)).map(Objects::nonNull);
          case GEO -> (t, redis) -> redis.geopos("name", key(t)).map(Objects::nonNull);
          case LIST -> throw new AssertionError("storm-redis has no filter for lists");
        };

    RedisLookupBolt filter =
        RedisLookupBolt.reading(uri, reader)
            .emitting(
                new Fields("key"),
                (t, found, out) -> {
                  if (found) {
                    out.emit(t.getValues());
                  }
                })
            .build();

    assertThat(emittedBy(filter, type))
        .containsExactly(List.of("there"))
        .isEqualTo(emittedBy(new RedisFilterBolt(pool, new Mapper(type, new Fields("key"))), type));
  }

  private static String key(ITuple tuple) {
    return tuple.getStringByField("key");
  }

  private static List<List<Object>> emittedBy(IRichBolt bolt, RedisDataType type) {
    try (Jedis redis = SERVER.client();
        BoltHarness harness = BoltHarness.of(bolt).input("key").start()) {
      redis.flushAll();
      store(redis, type);
      harness.send("there");
      harness.send("absent");
      harness.awaitAcked(2);
      return harness.emitted().stream().map(Emit::values).toList();
    }
  }

  private static void store(Jedis redis, RedisDataType type) {
    switch (type) {
      case STRING -> redis.set("there", "text");
      case LIST -> redis.rpush("there", "first", "second");
      case SET -> List.of("name", "there").forEach(key -> redis.sadd(key, "there", "too"));
      case HYPER_LOG_LOG -> redis.pfadd("there", "a", "b", "c");
      case HASH -> redis.hset("name", "there", "text");
      case SORTED_SET -> redis.zadd("name", 2.5, "there");
      case GEO -> redis.geoadd("name", 13.5, 52.5, "there");
    }
  }

  private record Mapper(RedisDataType type, Fields fields)
      implements RedisLookupMapper, RedisFilterMapper {
    @Override
    public List<Values> toTuple(ITuple input, Object value) {
      Object ours = value;
      if (value instanceof List<?> places) {
        ours =
            places.get(0) instanceof GeoCoordinate place
                ? new Position(place.getLongitude(), place.getLatitude())
                : null;
      }
      return List.of(new Values(key(input), ours));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(fields);
    }

    @Override
    public RedisDataTypeDescription getDataTypeDescription() {
      return new RedisDataTypeDescription(type, "name");
    }

    @Override
    public String getKeyFromTuple(ITuple tuple) {
      return key(tuple);
    }

    @Override
    public String getValueFromTuple(ITuple tuple) {
      return null;
    }
  }
}
