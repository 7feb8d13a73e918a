package io.stormtune.grouping;

import io.stormtune.batch.TaskClock;
import io.stormtune.internal.batch.Batcher;
import io.stormtune.internal.batch.MessageTimeout;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Values;

/**
 * A merging task's total for each key, and the sending of them. Only the writer thread uses it.
 *
 * <p>A total is not anchored: if a consumer could fail it, its inputs would be replayed and added
 * again. It replaces the one before it, so it needs no replay. Instead a total that has stopped
 * changing is repeated four times, further and further apart, the last well after the message
 * timeout. Each repeat has a queue of its own, in which totals stand in the order of their changes.
 *
 * @param <V> the type of a result
 */
final class Totals<V> {
  /** When a total is repeated, in message timeouts since it changed. */
  private static final double[] REPEATS = {1 / 32.0, 1 / 8.0, 1 / 2.0, 2};

  private final Stage<V> stage;
  private final KeyLimit limit;
  private final MessageTimeout timeout;
  private final TaskClock clock;
  private final OutputCollector collector;
  private final Map<Object, Total> byKey = new HashMap<>();
  private final List<Set<Total>> queues =
      Stream.<Set<Total>>generate(LinkedHashSet::new).limit(REPEATS.length).toList();

  Totals(
      Stage<V> stage,
      KeyLimit limit,
      MessageTimeout timeout,
      TaskClock clock,
      OutputCollector collector) {
    this.stage = stage;
    this.limit = limit;
    this.timeout = timeout;
    this.clock = clock;
    this.collector = collector;
  }

  /**
   * Adds to a key's total, and emits that. If it throws, the total is as it was.
   *
   * @param keyValues the values of the key's fields
   * @param reliably false for a stream that nobody tracks, whose totals are sent once
   */
  void add(Object key, Values keyValues, V more, boolean reliably) {
    Total total = byKey.get(key);
    if (total == null) {
      limit.requireRoom(byKey.size());
      total = new Total(keyValues.toArray(), more);
      Values first = total.tupleWith(more);
      collector.emit(first);
      limit.keep(first);
      byKey.put(key, total);
    } else {
      // The old total goes second, where no merger changes it: a later bolt may be reading it.
      V result = stage.merge(more, total.result);
      collector.emit(total.tupleWith(result));
      total.result = result;
    }
    if (reliably) {
      total.changed = clock.nanoTime();
      enqueue(total, 0);
    }
  }

  OptionalLong nextRepeat() {
    OptionalLong next = OptionalLong.empty();
    for (Set<Total> queue : queues) {
      if (!queue.isEmpty()) {
        next = Batcher.earlier(next, OptionalLong.of(dueOf(queue.iterator().next())));
      }
    }
    return next;
  }

  void repeat(long now) {
    for (Set<Total> queue : queues) {
      while (!queue.isEmpty() && now - dueOf(queue.iterator().next()) >= 0) {
        Total total = queue.iterator().next();
        enqueue(total, total.repeats + 1);
        // After a stall several repeats are due, and one does for them all.
        if (total.repeats == REPEATS.length || now - dueOf(total) < 0) {
          collector.emit(total.tupleWith(total.result));
        }
      }
    }
  }

  void close() {
    limit.close();
  }

  private void enqueue(Total total, int repeats) {
    if (total.repeats < REPEATS.length) {
      queues.get(total.repeats).remove(total);
    }
    total.repeats = repeats;
    if (repeats < REPEATS.length) {
      queues.get(repeats).add(total);
    }
  }

  private long dueOf(Total total) {
    return total.changed + (long) (REPEATS[total.repeats] * timeout.nanos());
  }

  private final class Total {
    final Object[] keyValues;
    V result;
    long changed;
    int repeats = REPEATS.length;

    Total(Object[] keyValues, V result) {
      this.keyValues = keyValues;
      this.result = result;
    }

    Values tupleWith(V value) {
      Values tuple = new Values();
      for (Object each : keyValues) {
        tuple.add(each);
      }
      tuple.add(value);
      return tuple;
    }
  }
}
