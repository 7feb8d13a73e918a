package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.StoreMapper;
import io.stormtune.benchmarks.sink.PipelineBolt.Commands;
import io.stormtune.redis.RedisSinkBolt;
import java.util.Locale;
import org.apache.storm.redis.common.mapper.RedisDataTypeDescription.RedisDataType;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.tuple.Fields;

/** A bolt and its name in tables. Unless told, the sink runs at the small flush size of 10. */
record Contestant(String name, IRichBolt bolt) {
  private static final int FLUSH_SIZE = 10;

  static Contestant atLeastOnce(Target target, Write write) {
    return atLeastOnce(target, write, FLUSH_SIZE);
  }

  static Contestant atLeastOnce(Target target, Write write, int flushSize) {
    return new Contestant(
        "atLeastOnce",
        RedisSinkBolt.atLeastOnce(target.endpoint(), write.ours()).flushSize(flushSize).build());
  }

  static Contestant oncePerOffset(Target target, Write write) {
    return oncePerOffset(target, write, FLUSH_SIZE);
  }

  static Contestant oncePerOffset(Target target, Write write, int flushSize) {
    return new Contestant(
        "oncePerOffset",
        RedisSinkBolt.oncePerOffset(target.endpoint(), "bench", write.ours())
            .flushSize(flushSize)
            .build());
  }

  static Contestant oncePerId(Target target, Fields id, Write write) {
    return new Contestant(
        "oncePerId",
        RedisSinkBolt.oncePerId(target.endpoint(), id, write.ours()).flushSize(FLUSH_SIZE).build());
  }

  static Contestant ackOnly() {
    return new Contestant("a bolt that only acks", new AckOnlyBolt());
  }

  /** It has no increment, so against counters too it does one {@code set} a tuple. */
  static Contestant stormRedis(Target target) {
    return stormRedis(target, new StoreMapper(RedisDataType.STRING, Write::key, Write::value));
  }

  static Contestant stormRedis(Target target, StoreMapper mapper) {
    return new Contestant("storm-redis", target.stormRedis(mapper));
  }

  static Contestant pipeline(Target target, int size, Write write) {
    return pipeline("pipeline", target, size, write.byHand());
  }

  static Contestant pipeline(String kind, Target target, int size, Commands commands) {
    return new Contestant(
        String.format(Locale.ROOT, "%s of %,d", kind, size),
        new PipelineBolt(target, size, commands));
  }
}
