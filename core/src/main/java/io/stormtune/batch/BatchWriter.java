package io.stormtune.batch;

import io.stormtune.internal.batch.Blame;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;

/**
 * Writes a batch of tuples to a store, for a {@link BatchingBolt}.
 *
 * <pre>{@code
 * BatchWriter writer = batch -> Tables.events().insertAll(batch);
 * }</pre>
 *
 * <p>Each task has its own copy, and calls {@link #write} from one thread.
 */
@FunctionalInterface
public interface BatchWriter extends Serializable {
  /**
   * Runs once, before the first batch. An exception here ends the worker, so connect in {@link
   * #write}, where a store that is down is waited for.
   */
  default void prepare(Map<String, Object> config, TopologyContext context) {}

  /**
   * Writes the tuples, in order. Returning acks them all. After an exception they come again, so a
   * store that can keep part of a batch will see that part twice.
   */
  void write(List<Tuple> batch) throws Exception;

  /**
   * Returns whether a tuple caused this failure, rather than the store. If so, the batch is written
   * in halves until the bad tuple is alone. If not, the batch is tried again after a pause.
   *
   * <p>The default looks at the failure and all of its causes. It blames a tuple for SQL states 22
   * (data) and 23 (constraint), and for what common drivers throw for a duplicate key or a value
   * that they cannot take. It also does for what bad values make code throw, such as null, cast and
   * argument exceptions, unless the failure shows trouble with I/O or with the database too.
   */
  default boolean isCausedByTuple(Exception failure) {
    return Blame.isOnTuple(failure);
  }

  /** Runs once, after the last flush. */
  default void close() {}
}
