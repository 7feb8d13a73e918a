package io.stormtune.internal.ledger;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The tuples that one task has not settled in {@code execute}. Thread-safe, and told the time.
 *
 * <p>Some bolts drop tuples without a word. A tuple counts as <em>passed over</em> once the task
 * has settled one that came later, and it is twice as old as any that the task has lately settled.
 *
 * <p>Most bolts that hold tuples settle them in order, which takes only a queue. The rest are found
 * by their identity's hash, so that a dropped tuple is not kept alive. Every entry ends with the
 * message timeout.
 */
@SuppressWarnings("ReferenceEquality") // A tuple is known by its identity.
final class HeldTuples {
  private static final long LEAST_PATIENCE = MILLISECONDS.toNanos(10);

  /** Tuples that came at one time, as those of a parcel do, share one of these. */
  private static final class Arrival {
    final long time;
    int inOrder;

    Arrival(long time) {
      this.time = time;
    }
  }

  private final long timeout;
  private final boolean messagesTimeOut;
  private final long leastPatience;
  private final BooleanSupplier hasThreads;

  private final Deque<Object> inOrder = new ArrayDeque<>();
  private final Deque<Arrival> arrivals = new ArrayDeque<>();
  private final Map<Integer, Arrival> outOfOrder = new LinkedHashMap<>();
  private final Map<Integer, Arrival> passedOver = new LinkedHashMap<>();
  private @Nullable Object settledBeforeItWasHeld;

  private boolean patienceIsKnown;
  private long overtakenUpTo;
  private long holdingSince;
  private long holdingNanos;
  private long overdue;

  // Two generations of each, which move on with every message timeout.
  private long generationStart;
  private long longestStay;
  private long longestStayBefore;
  private long dropped;
  private long droppedBefore;

  /**
   * Starts with no tuple.
   *
   * @param tickNanos the period of the bolt's ticks, for which it may keep a tuple, or 0
   * @param hasThreads whether the bolt is known to have started threads
   */
  HeldTuples(
      long now,
      long timeoutNanos,
      boolean messagesTimeOut,
      long tickNanos,
      BooleanSupplier hasThreads) {
    this.hasThreads = hasThreads;
    this.timeout = timeoutNanos;
    this.messagesTimeOut = messagesTimeOut;
    this.leastPatience = LEAST_PATIENCE + tickNanos;
    this.overtakenUpTo = now - 1;
    this.generationStart = now;
  }

  synchronized void hold(Object tuple, long now) {
    if (tuple == settledBeforeItWasHeld) {
      settledBeforeItWasHeld = null;
      return;
    }
    Arrival arrival = arrivals.peekLast();
    if (arrival == null || arrival.time != now) {
      sweep(now);
      arrival = new Arrival(now);
      arrivals.addLast(arrival);
    }
    if (size() == 0) {
      holdingSince = now;
    }
    arrival.inOrder++;
    inOrder.addLast(tuple);
  }

  /**
   * Takes a tuple out.
   *
   * @param inExecute whether {@code execute} may not have returned yet, and so {@link #hold} may be
   *     still to come
   */
  synchronized void settle(Object tuple, boolean inExecute, long now) {
    Arrival arrival = remove(tuple, now);
    if (arrival != null) {
      longestStay = Math.max(longestStay, now - arrival.time);
      // Those that came with it may have come after it.
      overtakeUpTo(arrival.time - 1);
      patienceIsKnown = true;
    } else if (inExecute) {
      settledBeforeItWasHeld = tuple;
    }
  }

  /** Starts a tuple's time again, if it is held. */
  synchronized void renew(Object tuple, long now) {
    if (remove(tuple, now) != null) {
      hold(tuple, now);
    }
  }

  /** Notes that the task has settled a tuple which came after those held up to this time. */
  synchronized void overtakeUpTo(long time) {
    if (time - overtakenUpTo > 0) {
      overtakenUpTo = time;
    }
  }

  /** Returns how many tuples the task may still be working on. */
  synchronized int count(long now) {
    sweep(now);
    return size();
  }

  /** Returns the total time in which there were any such tuples. */
  synchronized long holdingNanos(long now) {
    return holdingNanos + (size() == 0 ? 0 : now - holdingSince);
  }

  synchronized LedgerReading.Held read(long now, boolean worksElsewhere) {
    sweep(now);
    Arrival oldest = outOfOrder.isEmpty() ? arrivals.peek() : outOfOrder.values().iterator().next();
    return new LedgerReading.Held(
        size(),
        oldest == null ? 0 : Math.max(0, now - oldest.time),
        passedOver.size() + dropped + droppedBefore,
        overdue,
        worksElsewhere || (!patienceIsKnown && hasThreads.getAsBoolean()));
  }

  private int size() {
    return inOrder.size() + outOfOrder.size();
  }

  private @Nullable Arrival remove(Object tuple, long now) {
    int before = size();
    Arrival arrival;
    if (tuple == inOrder.peek()) {
      arrival = takeFirst();
    } else {
      while (!inOrder.isEmpty()) {
        indexFirst();
      }
      Integer key = System.identityHashCode(tuple);
      arrival = outOfOrder.containsKey(key) ? outOfOrder.remove(key) : passedOver.remove(key);
    }
    stopHoldingIfEmpty(before, now);
    return arrival;
  }

  private Arrival takeFirst() {
    inOrder.removeFirst();
    Arrival arrival = arrivals.getFirst();
    return --arrival.inOrder == 0 ? arrivals.removeFirst() : arrival;
  }

  private void indexFirst() {
    outOfOrder.put(System.identityHashCode(inOrder.getFirst()), takeFirst());
  }

  private void sweep(long now) {
    int before = size();
    while (!arrivals.isEmpty() && isGivenUp(arrivals.getFirst(), now)) {
      indexFirst();
    }
    if (!outOfOrder.isEmpty()) {
      sweepOutOfOrder(now);
    }
    if (!passedOver.isEmpty()) {
      sweepPassedOver(now);
    }
    stopHoldingIfEmpty(before, now);
    if (now - generationStart >= timeout) {
      generationStart = now;
      longestStayBefore = longestStay;
      longestStay = 0;
      // Storm takes up to twice the timeout to fail a message.
      droppedBefore = dropped + (messagesTimeOut ? 0 : droppedBefore);
      dropped = 0;
    }
  }

  private void sweepOutOfOrder(long now) {
    Iterator<Map.Entry<Integer, Arrival>> entries = outOfOrder.entrySet().iterator();
    while (entries.hasNext()) {
      Map.Entry<Integer, Arrival> entry = entries.next();
      if (isPassedOver(entry.getValue(), now)) {
        passedOver.put(entry.getKey(), entry.getValue());
      } else if (isOverdue(entry.getValue(), now)) {
        overdue++;
      } else {
        return;
      }
      entries.remove();
    }
  }

  private void sweepPassedOver(long now) {
    Iterator<Arrival> entries = passedOver.values().iterator();
    while (entries.hasNext() && isOverdue(entries.next(), now)) {
      entries.remove();
      overdue++;
      dropped++;
    }
  }

  private boolean isGivenUp(Arrival arrival, long now) {
    return isPassedOver(arrival, now) || isOverdue(arrival, now);
  }

  private boolean isPassedOver(Arrival arrival, long now) {
    if (overtakenUpTo - arrival.time < 0) {
      return false;
    }
    long age = now - arrival.time;
    // How long the bolt takes is not known at first. It may have a cache in front of a slow pool.
    patienceIsKnown |= age > timeout / (hasThreads.getAsBoolean() ? 3 : 30);
    return patienceIsKnown && age > leastPatience + 2 * Math.max(longestStay, longestStayBefore);
  }

  private boolean isOverdue(Arrival arrival, long now) {
    return now - arrival.time >= timeout;
  }

  private void stopHoldingIfEmpty(int sizeBefore, long now) {
    if (sizeBefore > 0 && size() == 0) {
      holdingNanos += Math.max(0, now - holdingSince);
    }
  }
}
