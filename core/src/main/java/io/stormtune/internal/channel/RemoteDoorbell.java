package io.stormtune.internal.channel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.stormtune.internal.ledger.WorkerNews;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntConsumer;

/**
 * Wakes tasks in other workers. The ring follows the tuple over the same connection, to that
 * worker's end of the channel. A task polls for a while after each tuple from another worker, so
 * only the first tuple after a pause needs a ring. Thread-safe.
 */
final class RemoteDoorbell implements IntConsumer {
  /** Within this time of its last such tuple, a task polls every millisecond. */
  private static final long PAUSE = MILLISECONDS.toNanos(30);

  /** Senders share the times, and need not write them more often than this. */
  private static final long PRECISION = MILLISECONDS.toNanos(1);

  /** Sends a ring to one end of the channel. */
  interface Wire {
    void send(int channelTask, int task);
  }

  private final Wire wire;
  private final AtomicIntegerArray channelTaskOf;
  private final AtomicLongArray lastSent;
  private final long origin = System.nanoTime() - PAUSE;

  RemoteDoorbell(int taskIds, Wire wire) {
    this.wire = wire;
    this.channelTaskOf = new AtomicIntegerArray(taskIds);
    this.lastSent = new AtomicLongArray(taskIds);
  }

  /** Learns from a worker's news which tasks its end of the channel can wake. */
  void learn(int channelTask, WorkerNews news) {
    news.readings().forEach(reading -> channelTaskOf.set(reading.task(), channelTask));
  }

  /** Call it after a tuple has been sent to the task. */
  @Override
  public void accept(int task) {
    long now = System.nanoTime() - origin;
    long pause = now - lastSent.getOpaque(task);
    if (pause >= PRECISION) {
      lastSent.setOpaque(task, now);
      // Storm's task ids start at 1.
      if (pause >= PAUSE && channelTaskOf.get(task) != 0) {
        wire.send(channelTaskOf.get(task), task);
      }
    }
  }
}
