package io.stormtune.redis;

import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;

/**
 * Static methods by which a Flux YAML file finishes the builders of this package.
 *
 * <pre>{@code
 * bolts:
 *   - id: store
 *     className: io.stormtune.redis.FluxFactories
 *     factory: build
 *     factoryArgs: [{ref: sinkBuilder}]
 * }</pre>
 *
 * <p>Flux keeps what a static method returns, but drops the result of any other, such as {@code
 * build()}. Java code has no need of this class.
 */
public final class FluxFactories {
  private FluxFactories() {}

  /** Returns the endpoint that the builder describes. */
  public static RedisEndpoint build(RedisEndpoint.Builder endpoint) {
    return endpoint.build();
  }

  /** Returns the sink that the builder describes. */
  public static RedisSinkBolt build(RedisSinkBolt.Builder sink) {
    return sink.build();
  }

  /** Returns the lookup that the builder describes. */
  public static RedisLookupBolt build(RedisLookupBolt.Builder<?> lookup) {
    return lookup.build();
  }

  /** Returns the builder of a lookup that {@code RedisLookupBolt.reading} has started. */
  public static <T extends @Nullable Object> RedisLookupBolt.Builder<T> emitting(
      RedisLookupBolt.Reading<T> reading, Fields fields, RedisEmitter<T> emitter) {
    return reading.emitting(fields, emitter);
  }
}
