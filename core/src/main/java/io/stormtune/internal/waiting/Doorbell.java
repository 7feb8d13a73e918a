package io.stormtune.internal.waiting;

import java.util.concurrent.locks.LockSupport;

/**
 * Lets senders in the same worker wake a sleeping executor. Storm's queues can only be polled.
 *
 * <p>A sender writes {@code rung} and then reads {@code asleep}; the executor writes {@code asleep}
 * and then reads {@code rung}. So one of them always sees the other, and no ring is lost. While the
 * executor works, {@code rung} stays set and a ring costs one read.
 */
public final class Doorbell {
  // Storm gives a wait strategy no context: its thread is all that it shares with the bolt.
  private static final ThreadLocal<Doorbell> OF_THREAD = ThreadLocal.withInitial(Doorbell::new);

  private final Thread executor = Thread.currentThread();
  private volatile boolean rung;
  private volatile boolean asleep;
  private boolean allSendersRing;

  public static Doorbell ofThisThread() {
    return OF_THREAD.get();
  }

  /** Call from any thread, after the tuple is in the executor's queue. */
  public void ring() {
    if (!rung) {
      rung = true;
      if (asleep) {
        LockSupport.unpark(executor);
      }
    }
  }

  /** Returns whether the bell has rung since the last call. */
  boolean answer() {
    boolean wasRung = rung;
    if (wasRung) {
      rung = false;
    }
    return wasRung;
  }

  void sleepUnlessRung(long nanos) {
    asleep = true;
    if (!rung) {
      LockSupport.parkNanos(nanos);
    }
    asleep = false;
  }

  boolean allSendersRing() {
    return allSendersRing;
  }

  public void setAllSendersRing(boolean allSendersRing) {
    this.allSendersRing = allSendersRing;
  }
}
