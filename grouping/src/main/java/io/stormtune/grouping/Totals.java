package io.stormtune.grouping;

import io.stormtune.batch.TaskClock;
import io.stormtune.internal.batch.Batcher;
import io.stormtune.internal.batch.MessageTimeout;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.stream.Stream;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Values;

/**
 * A merging task's total for each key, and the sending of them. Only the writer thread uses it.
 *
 * <p>A total is not anchored: if a consumer could fail it, its inputs would be replayed and added
 * again. It replaces the one before it, so it needs no replay. Instead a total that has stopped
 * changing is repeated four times, further and further apart, the last well after the message
 * timeout.
 *
 * <p>Each of the four has a queue of reminders. A change only notes its time, since moving a
 * reminder for each would cost more than the merging. A reminder that turns out to be for an
 * earlier change starts again if it is a first one, and is dropped otherwise.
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
  private final Map<Object, Total<V>> byKey = new HashMap<>();
  private final List<Queue<Reminder<V>>> queues =
      Stream.<Queue<Reminder<V>>>generate(ArrayDeque::new).limit(REPEATS.length).toList();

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
   * @param output the values of the key's fields, in a list that becomes the emitted tuple
   * @param reliably false for a stream that nobody tracks, whose totals are sent once
   */
  void add(Object key, Values output, V more, boolean reliably) {
    Total<V> total = byKey.get(key);
    if (total == null) {
      limit.requireRoom(byKey.size());
      total = new Total<>(output.toArray(), more);
      emit(output, more);
      limit.keep(output);
      byKey.put(key, total);
    } else {
      // The old total goes second, where no merger changes it: a later bolt may be reading it.
      V result = stage.merge(more, total.result);
      emit(output, result);
      total.result = result;
    }
    if (reliably) {
      total.changed = clock.nanoTime();
      if (!total.awaitsFirstRepeat) {
        remindFirst(total);
      }
    }
  }

  OptionalLong nextRepeat() {
    OptionalLong next = OptionalLong.empty();
    for (int repeat = 0; repeat < REPEATS.length; repeat++) {
      Reminder<V> first = queues.get(repeat).peek();
      if (first != null) {
        next = Batcher.earlier(next, OptionalLong.of(dueOf(first, repeat)));
      }
    }
    return next;
  }

  void repeat(long now) {
    for (int repeat = 0; repeat < REPEATS.length; repeat++) {
      Queue<Reminder<V>> queue = queues.get(repeat);
      while (!queue.isEmpty() && now - dueOf(queue.element(), repeat) >= 0) {
        Reminder<V> reminder = queue.remove();
        if (reminder.changed() == reminder.total().changed) {
          repeat(reminder, repeat, now);
        } else if (repeat == 0) {
          remindFirst(reminder.total());
        }
      }
    }
  }

  void close() {
    limit.close();
  }

  private void repeat(Reminder<V> reminder, int repeat, long now) {
    Total<V> total = reminder.total();
    total.awaitsFirstRepeat = false;
    boolean last = repeat == REPEATS.length - 1;
    if (!last) {
      queues.get(repeat + 1).add(reminder);
    }
    // After a stall several repeats are due, and one does for them all.
    if (last || now - dueOf(reminder, repeat + 1) < 0) {
      emit(new Values(total.keyValues), total.result);
    }
  }

  private void remindFirst(Total<V> total) {
    total.awaitsFirstRepeat = true;
    queues.get(0).add(new Reminder<>(total, total.changed));
  }

  private void emit(Values key, V result) {
    key.add(result);
    collector.emit(key);
  }

  private long dueOf(Reminder<V> reminder, int repeat) {
    return reminder.changed() + (long) (REPEATS[repeat] * timeout.nanos());
  }

  private record Reminder<V>(Total<V> total, long changed) {}

  private static final class Total<V> {
    final Object[] keyValues;
    V result;
    long changed;
    boolean awaitsFirstRepeat;

    Total(Object[] keyValues, V result) {
      this.keyValues = keyValues;
      this.result = result;
    }
  }
}
