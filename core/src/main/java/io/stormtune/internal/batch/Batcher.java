package io.stormtune.internal.batch;

import io.stormtune.batch.TaskClock;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gathers items, and hands them in batches to a handler on a thread of its own.
 *
 * <p>One batch is with the handler while the next fills, so items keep their order and at most two
 * batches exist. A slow handler makes batches grow, and once the next is full, {@link #add} blocks.
 * All methods are thread-safe. The thread sleeps while there is nothing to do.
 *
 * @param <T> the type of the items
 */
public final class Batcher<T> {
  private static final long UNLIMITED = Long.MAX_VALUE;

  private final Object lock = new Object();
  private final Accumulator<T> filling;
  private final TaskClock clock;
  private final Handler<T> handler;
  private final Thread thread;

  private long admissions = UNLIMITED;
  private boolean asleep;
  private boolean hasAlarm;
  private boolean closed;
  private volatile boolean abandoned;
  private @Nullable Throwable crash;

  /** Makes a batcher, which owns the accumulator from now on. */
  public Batcher(String threadName, Accumulator<T> filling, TaskClock clock, Handler<T> handler) {
    this.filling = filling;
    this.clock = clock;
    this.handler = handler;
    this.thread = new Thread(this::run, threadName);
  }

  /** Starts the thread. */
  public void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Adds an item, waiting while there is no room.
   *
   * @return false if the item was not taken, because the batcher is closed or the caller was
   *     interrupted while it waited
   * @throws IllegalStateException if the handler has thrown, so that nothing is written any more
   */
  public boolean add(T item, long bytes) {
    boolean wake;
    synchronized (lock) {
      if (!awaitRoom()) {
        return false;
      }
      if (admissions != UNLIMITED) {
        admissions--;
      }
      boolean first = filling.isEmpty();
      filling.add(item, bytes, first ? clock.nanoTime() : 0);
      wake = asleep && (first || filling.isDueBySize());
      if (wake) {
        asleep = false;
      }
    }
    if (wake) {
      LockSupport.unpark(thread);
    }
    return true;
  }

  /** From now on takes only as many items as the calls of this method add up to. */
  public void admitOnly(int items) {
    synchronized (lock) {
      admissions = (admissions == UNLIMITED ? 0 : admissions) + items;
      lock.notifyAll();
    }
  }

  /** Undoes {@link #admitOnly}. */
  public void admitAll() {
    synchronized (lock) {
      if (admissions != UNLIMITED) {
        admissions = UNLIMITED;
        lock.notifyAll();
      }
    }
  }

  /** Returns the number of items that the handler has not been given yet. */
  public int buffered() {
    synchronized (lock) {
      return filling.size();
    }
  }

  /** Returns whether the handler has done all that it had to, and rests until the next add. */
  public boolean isIdle() {
    synchronized (lock) {
      return asleep && !hasAlarm && !closed && filling.isEmpty();
    }
  }

  /** Hands over the batch that is filling, without waiting for it to become due. */
  public void hurry() {
    synchronized (lock) {
      filling.hurry(clock.nanoTime());
    }
    LockSupport.unpark(thread);
  }

  /** Takes no more items, and waits this long for the rest to be handled. True if it was. */
  public boolean drain(long nanos) {
    synchronized (lock) {
      closed = true;
      lock.notifyAll();
    }
    LockSupport.unpark(thread);
    // Storm interrupts threads as it shuts down, which must not cut the last flush short.
    boolean interrupted = Thread.interrupted();
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, nanos);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return !thread.isAlive();
  }

  /** After {@link #drain}: interrupts the handler, and gives it no later batch. */
  public void abandon() {
    abandoned = true;
    thread.interrupt();
  }

  /** Tells the handler whether an interrupt meant that it should give up. */
  public boolean isAbandoned() {
    return abandoned;
  }

  private boolean awaitRoom() {
    try {
      while ((filling.isFull() || admissions == 0) && !closed) {
        lock.wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    if (crash != null) {
      throw new IllegalStateException(thread.getName() + " has stopped: " + crash, crash);
    }
    return !closed;
  }

  private void run() {
    try {
      while (!abandoned && handleNextBatch()) {
        // Each batch lives in a frame of its own, so that an idle batcher holds on to none.
      }
    } catch (Throwable e) {
      synchronized (lock) {
        crash = e;
        closed = true;
        lock.notifyAll();
      }
      handler.died(new IllegalStateException(thread.getName() + " has stopped: " + e, e));
    }
  }

  private boolean handleNextBatch() {
    List<T> batch = awaitBatch(handler.tend());
    if (batch == null) {
      handler.finish();
      return false;
    }
    if (!batch.isEmpty()) {
      handler.handle(batch);
    }
    return true;
  }

  /** Returns the next batch when it is due, an empty one at the alarm, or null at the end. */
  private @Nullable List<T> awaitBatch(OptionalLong alarm) {
    while (true) {
      OptionalLong wake;
      // A handler may have left the flag set, which would fail its next write, and spin a park.
      Thread.interrupted();
      synchronized (lock) {
        long now = clock.nanoTime();
        asleep = false;
        if (abandoned || (closed && filling.isEmpty())) {
          return null;
        } else if (closed || filling.isDue(now)) {
          lock.notifyAll();
          return filling.take();
        } else if (alarm.isPresent() && now - alarm.getAsLong() >= 0) {
          return List.of();
        }
        asleep = true;
        hasAlarm = alarm.isPresent();
        wake = filling.isEmpty() ? alarm : earlier(alarm, OptionalLong.of(filling.deadline()));
      }
      if (wake.isEmpty()) {
        LockSupport.park(this);
      } else {
        clock.parkUntil(wake.getAsLong());
      }
    }
  }

  /** Returns the earlier of two times on a clock that may wrap round. */
  public static OptionalLong earlier(OptionalLong one, OptionalLong other) {
    return one.isEmpty() || (other.isPresent() && other.getAsLong() - one.getAsLong() < 0)
        ? other
        : one;
  }

  /**
   * What runs on the batcher's thread. Whatever it throws ends that thread.
   *
   * @param <T> the type of the items
   */
  public interface Handler<T> {
    /** Handles a batch, and owns the list. */
    void handle(List<T> batch);

    /**
     * Does what has fallen due between batches, and returns when to be called again at the latest.
     */
    default OptionalLong tend() {
      return OptionalLong.empty();
    }

    /** Runs after the last batch. */
    default void finish() {}

    /** Learns that one of the other methods has thrown. */
    default void died(Throwable error) {}
  }
}
