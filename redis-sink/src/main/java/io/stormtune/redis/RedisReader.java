package io.stormtune.redis;

import java.io.Serializable;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Says what a {@link RedisLookupBolt} reads for one tuple.
 *
 * <pre>{@code
 * RedisReader<String> reader = (tuple, redis) -> redis.get("ad:" + tuple.getStringByField("ad"));
 * }</pre>
 *
 * <p>It runs on the executor's thread, and sends nothing. Throwing rejects the tuple.
 *
 * @param <T> the type of the result
 */
@FunctionalInterface
public interface RedisReader<T extends @Nullable Object> extends Serializable {
  /** Returns a read that {@code redis} has made, or several of them combined. */
  RedisRead<? extends T> read(Tuple tuple, RedisReads redis);
}
