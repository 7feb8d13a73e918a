package io.stormtune.redis;

import io.stormtune.testbed.RedisServer;
import java.util.function.Consumer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;

/** The sink's modes, for tests that hold in several. */
enum Mode {
  AT_LEAST_ONCE,
  ONCE_PER_ID,
  ONCE_PER_OFFSET;

  boolean isExact() {
    return this != AT_LEAST_ONCE;
  }

  /** Returns a sink for a {@link SinkTask}, whose tuples carry their own writes. */
  RedisSinkBolt.Builder to(RedisEndpoint endpoint) {
    return to(endpoint, Mode::writeWhatTheTupleCarries);
  }

  RedisSinkBolt.Builder to(RedisEndpoint endpoint, RedisWriter writer) {
    return switch (this) {
      case AT_LEAST_ONCE -> RedisSinkBolt.atLeastOnce(endpoint, writer);
      case ONCE_PER_ID -> RedisSinkBolt.oncePerId(endpoint, new Fields("id"), writer);
      case ONCE_PER_OFFSET -> RedisSinkBolt.oncePerOffset(endpoint, "test", writer);
    };
  }

  RedisSinkBolt.Builder to(String uri) {
    return to(RedisEndpoint.standalone(uri).build());
  }

  RedisSinkBolt.Builder to(RedisServer server) {
    return to(server.uri());
  }

  @SuppressWarnings("unchecked")
  private static void writeWhatTheTupleCarries(Tuple tuple, RedisWrites redis) {
    ((Consumer<RedisWrites>) tuple.getValueByField("writes")).accept(redis);
  }
}
