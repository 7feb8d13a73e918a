package io.stormtune.batch;

import java.util.List;
import org.apache.storm.tuple.Tuple;

/**
 * A store that gives a {@link DestinationBolt} a verdict on each tuple of a batch. For one that
 * takes or refuses a batch whole, a {@link BatchWriter} is simpler.
 *
 * <pre>{@code
 * public void write(List<Delivery<Row>> batch) throws IOException {
 *   for (Delivery<Row> delivery : batch) {
 *     table.insert(delivery.value());
 *     delivery.confirm();
 *   }
 * }
 * }</pre>
 *
 * @param <T> what the destination makes of a tuple
 */
public interface Destination<T> {
  /** Turns a tuple into what will be written, on the executor's thread. Throwing rejects it. */
  T convert(Tuple tuple);

  /** Returns about how many bytes a converted tuple holds besides the tuple itself. */
  default long bytesOf(T value) {
    return 0;
  }

  /**
   * Writes a batch of open deliveries, on the task's writer thread, and confirms or rejects them.
   *
   * @throws Exception for a failure that may pass; those still open come again after a pause
   */
  void write(List<Delivery<T>> batch) throws Exception;

  /**
   * Returns whether the store knows a replay of what it has written, and writes nothing for it.
   *
   * <p>Such a destination is given every tuple, in order, however long the store was away: if an
   * old tuple were dropped and a newer one written, the old one's replay would overwrite it. Any
   * other would write both the tuple and its replay, so there a tuple is dropped and failed once it
   * has been held for the message timeout.
   */
  default boolean ignoresReplays() {
    return false;
  }

  /** Names the store in the report. The name must hold no secret. It is asked for once. */
  default String storeName() {
    return "the store";
  }

  /**
   * Returns how many tuples were confirmed unwritten so far, because the store had them already.
   * Any thread may ask.
   */
  default long duplicates() {
    return 0;
  }

  /** Learns, on the writer thread, that a tuple is being failed and may be replayed. */
  default void failing(Tuple tuple) {}

  /** Releases the store. If the last flush ran out of time, {@link #write} may still be running. */
  void close();
}
