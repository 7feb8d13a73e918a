package io.stormtune.redis;

import java.io.Serializable;
import java.util.List;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Says what a {@link RedisLookupBolt} emits for a tuple, once Redis has answered.
 *
 * <pre>{@code
 * RedisEmitter<Boolean> filter = (tuple, known, out) -> {
 *   if (known) {
 *     out.emit(tuple.getValues());
 *   }
 * };
 * }</pre>
 *
 * <p>A task calls it for one tuple at a time, in order, but not always on the reader's thread. If
 * it throws, the tuple is rejected and none of its outputs is sent.
 *
 * @param <T> the type of the result
 */
@FunctionalInterface
public interface RedisEmitter<T extends @Nullable Object> extends Serializable {
  /** Emits any number of tuples. Emitting none drops the input, which is still acked. */
  void emit(Tuple tuple, T result, Output out);

  /** Takes outputs, and anchors them to the input. It is valid only during the call. */
  interface Output {
    /** Emits to the default stream. */
    void emit(List<Object> values);

    /** Emits to a stream that {@link RedisLookupBolt.Builder#stream} has declared. */
    void emit(String stream, List<Object> values);
  }
}
