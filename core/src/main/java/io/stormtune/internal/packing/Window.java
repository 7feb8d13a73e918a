package io.stormtune.internal.packing;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Bounds what one task has sent to another that has not executed it yet. Storm's queues count
 * parcels, which says little about memory.
 *
 * <p>Each parcel carries the sender's position, the weight of all that it has sent, and the
 * receiver reports positions back. So a later report makes up for any that was lost, or whose
 * parcel was.
 */
final class Window {
  private final long limit;

  // A report that was meant for an earlier worker on this port then lies outside the window.
  private volatile long sent = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2);
  private volatile long executed = sent;
  private volatile int appetite = 1;

  Window(long limit) {
    this.limit = limit;
  }

  long limit() {
    return limit;
  }

  /** Adds a parcel's weight, under the outbox's lock, and returns its position. */
  long send(long weight) {
    long position = sent + weight;
    sent = position;
    return position;
  }

  /** Takes the receiver's report. One thread calls this. */
  void advance(long position, int newAppetite) {
    if (position >= executed && position <= sent) {
      executed = position;
      appetite = newAppetite;
    }
  }

  boolean isFull() {
    return sent - executed > limit;
  }

  /** Returns how many tuples the receiver gets through in about a millisecond. */
  int appetite() {
    return appetite;
  }
}
