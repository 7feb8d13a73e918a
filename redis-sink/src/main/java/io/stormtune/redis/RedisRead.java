package io.stormtune.redis;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A read that has not been sent yet. Only {@link RedisReads} makes them. They are immutable.
 *
 * <pre>{@code
 * redis.hget("user:7", "name").and(redis.zscore("scores", "7"), Player::new)
 * }</pre>
 *
 * <p>The functions run just before the emitter, and throwing rejects the tuple.
 *
 * @param <T> the type of the result
 */
public interface RedisRead<T extends @Nullable Object> {
  /** Returns a read of the same data whose result goes through a function. */
  <R extends @Nullable Object> RedisRead<R> map(Function<? super T, ? extends R> function);

  /** Returns a read of both, in one trip to Redis but not in one transaction. */
  <U extends @Nullable Object, R extends @Nullable Object> RedisRead<R> and(
      RedisRead<U> other, BiFunction<? super T, ? super U, ? extends R> combiner);
}
