package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.RedisRead;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Some queries, and the way from their replies to a result.
 *
 * @param <T> the type of the result
 */
final class Read<T extends @Nullable Object> implements RedisRead<T> {
  final List<Query> queries;

  /** Takes one reply from the supplier for each query, in their order. */
  private final Function<Supplier<@Nullable Object>, T> decoder;

  private Read(List<Query> queries, Function<Supplier<@Nullable Object>, T> decoder) {
    this.queries = queries;
    this.decoder = decoder;
  }

  static <T extends @Nullable Object> Read<T> sending(
      Query query, Function<@Nullable Object, T> decoder) {
    return new Read<>(List.of(query), replies -> decoder.apply(replies.get()));
  }

  /** The decoder must ask each part for its result, in order. */
  static <T extends @Nullable Object> Read<T> combining(
      List<? extends Read<?>> parts, Function<Supplier<@Nullable Object>, T> decoder) {
    return new Read<>(parts.stream().flatMap(part -> part.queries.stream()).toList(), decoder);
  }

  static <T extends @Nullable Object> Read<T> of(@Nullable RedisRead<T> read) {
    if (read instanceof Read<T> ours) {
      return ours;
    }
    throw new IllegalArgumentException(
        "a read must be made by the reader's second argument, but was %s; to read nothing, use constant"
            .formatted(read));
  }

  T result(Supplier<@Nullable Object> replies) {
    return decoder.apply(replies);
  }

  @Override
  public <R extends @Nullable Object> RedisRead<R> map(Function<? super T, ? extends R> function) {
    Objects.requireNonNull(function, "function must not be null");
    return new Read<>(queries, replies -> function.apply(result(replies)));
  }

  @Override
  public <U extends @Nullable Object, R extends @Nullable Object> RedisRead<R> and(
      RedisRead<U> other, BiFunction<? super T, ? super U, ? extends R> combiner) {
    Objects.requireNonNull(combiner, "combiner must not be null");
    Read<U> second = of(other);
    return combining(
        List.of(this, second), replies -> combiner.apply(result(replies), second.result(replies)));
  }
}
