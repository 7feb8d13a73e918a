package io.stormtune.internal.waiting;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Lets senders wake a sleeping executor. Storm's queues can only be polled.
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
  private BooleanSupplier allSendersRing = () -> false;
  private boolean expectsUnannounced;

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
    return allSendersRing.getAsBoolean();
  }

  /** Says, on the executor's thread, how to tell whether it can count on being woken. */
  public void setAllSendersRing(BooleanSupplier allSendersRing) {
    this.allSendersRing = allSendersRing;
  }

  /** Notes, on the executor's thread, input whose sender will not ring if more follows soon. */
  public void expectUnannounced() {
    expectsUnannounced = true;
  }

  /** Returns whether there has been such input since the last call. */
  boolean takeExpectation() {
    boolean expected = expectsUnannounced;
    expectsUnannounced = false;
    return expected;
  }
}
