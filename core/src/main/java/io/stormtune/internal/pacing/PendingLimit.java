package io.stormtune.internal.pacing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Decides how many messages one spout task may have in flight. It is told the time, and belongs to
 * the spout's thread.
 *
 * <p>A {@link LimitSearch} finds the limit while messages flow. These rules come before it:
 *
 * <ul>
 *   <li><b>Long queue.</b> While a task's queue would take over a third of the timeout, the limit
 *       follows the number in flight down, so nothing new goes out.
 *   <li><b>Timeouts.</b> A message that times out while the bolts may be at work on it keeps its
 *       place: the limit falls by one.
 *   <li><b>Passed over.</b> Messages that a bolt has dropped do not use up the limit.
 *   <li><b>Silence.</b> If nothing comes back and every task is idle, a bolt may be filling a
 *       batch. But it may as well be waiting for its pool, so the limit rises late and not far.
 *   <li><b>Heap.</b> All messages in flight fit into the task's part of the heap.
 * </ul>
 */
final class PendingLimit {
  private static final long SHORTEST_PATIENCE = MILLISECONDS.toNanos(50);
  private static final int LARGEST_FIRST_BATCH = 16_384;
  private static final int QUEUE_PARTS = 4;
  private static final int GROWTH_IN_SILENCE = 8;
  private static final int GROWTH_IN_SILENCE_WITH_UNSEEN_WORK = 2;

  /**
   * What does not change for a spout task.
   *
   * @param start the first limit
   * @param heapBytes the task's part of the heap
   * @param spoutTasks how many tasks of this spout share the bolts
   * @param lookEvery how often to read the ledgers
   */
  record Terms(int start, Duration timeout, long heapBytes, int spoutTasks, Duration lookEvery) {}

  private final Terms terms;
  private final long timeout;
  private final Supplier<Downstream> ledgers;
  private final LimitSearch search;
  private final MessageSizes sizes;

  private volatile int current;
  private long inFlight;
  private long passedOver;
  private long lastPassedOver;
  private long lastUnfinished;

  /** What was in flight at the last ack, and all that has been emitted since. */
  private long givenSinceAck;

  private long newAcks;
  private long newFails;

  private Trip trip;
  private long nextLook;
  private long lastSettled;
  private long lastAck;

  /** When a bolt's threads last settled a tuple, if only one whose message had timed out. */
  private long lastWork;

  private long settledByThreads;
  private long lastRiseInSilence;
  private long timeoutsExpectedUntil;
  private long limitAtLastAck;
  private double latency;
  private boolean timingOut;

  PendingLimit(Terms terms, Supplier<Downstream> ledgers, long now) {
    this.terms = terms;
    this.timeout = terms.timeout().toNanos();
    this.ledgers = ledgers;
    this.search = new LimitSearch(terms.start(), timeout);
    this.sizes = new MessageSizes(terms.heapBytes());
    this.current = terms.start();
    this.trip = new Trip(now);
    this.nextLook = now;
    this.lastSettled = now;
    this.lastAck = now;
    this.lastWork = now;
    this.lastRiseInSilence = now;
    this.timeoutsExpectedUntil = now;
  }

  /** Returns the limit. Any thread may ask. */
  int current() {
    return current;
  }

  void emitted(List<Object> values) {
    inFlight++;
    givenSinceAck++;
    sizes.add(values);
  }

  void settled(boolean acked) {
    inFlight--;
    if (acked) {
      newAcks++;
    } else if (passedOver > 0) {
      passedOver--;
    } else {
      newFails++;
    }
  }

  /** Returns how many more messages may go at {@code now}, in nanoseconds. */
  int allowance(long now) {
    // A spout may block in nextTuple, as Kafka's does. What came back meanwhile was not in flight.
    trip.advance(now, Math.max(0, inFlight - passedOver));
    if (now - nextLook >= 0) {
      nextLook = now + terms.lookEvery().toNanos();
      look(now);
    }
    long room = Math.min(current + passedOver, sizes.most()) - inFlight;
    if (room <= 0) {
      trip.recordHeldBack();
      return 0;
    }
    return (int) Math.min(room, Integer.MAX_VALUE);
  }

  private void look(long now) {
    if (inFlight == 0 && newAcks + newFails == 0) {
      lastSettled = now;
      lastAck = now;
      return;
    }
    Downstream downstream = ledgers.get();
    countPassedOver(downstream);
    long timeouts = failsAreTimeouts(downstream, now) ? newFails : 0;
    if (newAcks > 0 || downstream.settledByThreads() != settledByThreads) {
      settledByThreads = downstream.settledByThreads();
      lastWork = now;
    }
    takeInSettled(now);
    // A spout must not starve to shorten a queue that is mostly another's.
    boolean ownsQueue =
        QUEUE_PARTS * search.limit() * terms.spoutTasks() >= downstream.unfinished();
    trip.record(downstream, ownsQueue);

    long limit = search.limit();
    if (timeouts > 0) {
      timingOut = true;
      restartAt(Math.max(Math.min(limit, terms.start()), limit - timeouts), now);
    } else if (downstream.queueNanos() > timeout / 3.0) {
      restartAt(Math.min(limit, inFlight - passedOver), now);
    } else if (search.abandonsCutAfter(now - lastSettled)) {
      trip = new Trip(now);
    } else if (mayRiseInSilence(downstream, now)) {
      lastRiseInSilence = now;
      restartAt(Math.min(2 * limit, mostInSilence(downstream)), now);
    } else if (lastSettled == now && search.isComplete(trip, downstream)) {
      latency = trip.latency();
      search.next(trip, timingOut ? limit : sizes.most());
      timingOut = false;
      trip = new Trip(now);
    }
    current = (int) Math.min(search.limit(), sizes.most());
  }

  /** Storm does not say why a message failed, and may take a second timeout to fail it. */
  private boolean failsAreTimeouts(Downstream downstream, long now) {
    if (Math.max((double) downstream.oldestNanos(), downstream.queueNanos()) > 0.9 * timeout) {
      timeoutsExpectedUntil = now + timeout + timeout / 4;
    }
    // What times out in a batch that never fills is no sign of too much work.
    return !downstream.isAtRest()
        && (now - lastAck > timeout / 2 || timeoutsExpectedUntil - now > 0);
  }

  /**
   * The ledgers count tuples, of any spout task, and cannot tell when Storm has failed them. But a
   * message can only have been dropped if it is not among the unfinished.
   */
  private void countPassedOver(Downstream downstream) {
    // Old news must not be set against the present number in flight.
    if (downstream.passedOver() != lastPassedOver || downstream.unfinished() != lastUnfinished) {
      lastPassedOver = downstream.passedOver();
      lastUnfinished = downstream.unfinished();
      long others = inFlight - lastUnfinished / terms.spoutTasks();
      passedOver = Math.max(0, Math.min(lastPassedOver, others));
    }
  }

  private void takeInSettled(long now) {
    if (newAcks > 0) {
      latency = limitAtLastAck == 0 ? (double) trip.nanos() : latency;
      limitAtLastAck = search.limit();
      givenSinceAck = inFlight;
      lastAck = now;
    }
    if (newAcks + newFails > 0) {
      lastSettled = now;
    }
    trip.recordSettled(newAcks + newFails, newAcks);
    newAcks = 0;
    newFails = 0;
  }

  private void restartAt(long limit, long now) {
    search.restartAt((double) limit);
    trip = new Trip(now);
  }

  private boolean mayRiseInSilence(Downstream downstream, long now) {
    long limit = search.limit();
    long most = mostInSilence(downstream);
    if (!downstream.isIdle() || inFlight - passedOver < limit || limit >= most) {
      return false;
    }
    if (timingOut) {
      // Timeouts are no sign of too much work in a bolt that has not had enough for a batch.
      return givenSinceAck < most
          && now - lastWork > timeout
          && now - lastRiseInSilence > timeout / 100.0;
    }
    double patience = Math.max(2 * latency, (double) leastPatience(downstream));
    double step = limitAtLastAck == 0 ? timeout / 100.0 : patience;
    return now - lastSettled > patience && now - lastRiseInSilence > step;
  }

  private long leastPatience(Downstream downstream) {
    if (downstream.hasUnseenWork()) {
      // As late as still leaves the time to fill a batch.
      return timeout * 2 / 3;
    }
    // A bolt that has only ever settled tuples in execute can do nothing without more input.
    return limitAtLastAck > 0 ? SHORTEST_PATIENCE : timeout / 4;
  }

  private long mostInSilence(Downstream downstream) {
    long most;
    if (limitAtLastAck == 0) {
      most = (long) LARGEST_FIRST_BATCH * downstream.holdingTasks() / terms.spoutTasks();
    } else if (downstream.hasUnseenWork()) {
      most = GROWTH_IN_SILENCE_WITH_UNSEEN_WORK * limitAtLastAck;
    } else {
      most = GROWTH_IN_SILENCE * limitAtLastAck;
    }
    return Math.min(most, sizes.most());
  }
}
