package io.stormtune.internal.pacing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.function.Supplier;

/**
 * Finds how many tuples one spout task should have in flight. It is told the time, and belongs to
 * the spout's thread.
 *
 * <p>It works in {@link Round}s of about one trip through the topology, by three rules.
 *
 * <ul>
 *   <li><b>Grow.</b> If the spout ran into the limit, allow as many tuples as come back within the
 *       {@link LatencyBudget}. Even if throughput cannot rise, latency then only reaches the
 *       budget, so the step can be large.
 *   <li><b>Probe.</b> High latency may mean long queues or slow bolts. To tell which, let the
 *       queues drain, time a few tuples, and set budget and limit from that. Spout tasks that share
 *       a bolt would take each other's queues for its slowness, so they also probe together, at
 *       round times on the wall clock.
 *   <li><b>Break a silence.</b> If nothing comes back although no bolt is at work, one may be
 *       waiting to fill a batch: double the limit. A bolt out of sight may as well be down, and
 *       must not come back to a flood, so after the first ack such doubling soon ends.
 * </ul>
 */
final class PendingLimit {
  private static final int MOST = 1 << 20;
  private static final int MOST_GROWTH = 16;
  private static final int MOST_BLIND_GROWTH = 8;
  private static final long SHORTEST_ROUND = MILLISECONDS.toNanos(50);
  private static final long LONGEST_EMIT = MILLISECONDS.toNanos(5);

  /** This many times the first limit keeps every task of a bolt supplied, whatever its luck. */
  private static final int DEEP = 32;

  private static final int PROBE_DEPTH = 32;
  private static final int TRIPS_PER_PROBE = 4;
  private static final int TRIPS_BETWEEN_PROBES = 32;
  private static final long NEVER = Long.MAX_VALUE;

  private enum Phase {
    /** The first trip includes the start of the bolts, and says nothing about later ones. */
    STARTING,
    RUNNING,
    DRAINING,
    PROBING
  }

  private final int start;
  private final long timeout;
  private final Supplier<Activity> nearbyBolts;

  private volatile int limit;
  private int inFlight;
  private int newlySettled;
  private int newlyAcked;
  private long lastCall = NEVER;
  private boolean admitted;
  private long silence;
  private long sinceAck;
  private long lastWaitForAck;
  private int lastAckedLimit = MOST;

  private Phase phase = Phase.STARTING;
  private Round round = new Round();
  private Round lastFull = new Round();
  private LatencyBudget budget;
  private long nextProbe = NEVER;
  private volatile int limitBeforeProbe;

  PendingLimit(int start, Duration messageTimeout, Supplier<Activity> nearbyBolts) {
    this.start = start;
    this.timeout = messageTimeout.toNanos();
    this.nearbyBolts = nearbyBolts;
    this.limit = this.start;
    this.budget = new LatencyBudget(Double.MAX_VALUE, (double) timeout);
  }

  /** Returns the limit, or during a probe the one that it interrupted. Any thread may ask. */
  int current() {
    return Math.max(limit, limitBeforeProbe);
  }

  int room() {
    return limit - inFlight;
  }

  void emitted() {
    inFlight++;
  }

  void settled(boolean acked) {
    inFlight--;
    newlySettled++;
    newlyAcked += acked ? 1 : 0;
  }

  /** Returns whether the spout may emit at {@code now}, in nanoseconds since the epoch. */
  boolean admits(long now) {
    long step = lastCall == NEVER ? 0 : now - lastCall;
    lastCall = now;
    if (admitted) {
      // A spout may block in nextTuple, as Kafka's does. Acks then wait for it, not for the bolts.
      step = Math.min(step, LONGEST_EMIT);
    }
    round.record(step, inFlight + newlySettled, newlySettled, newlyAcked);
    boolean full = inFlight >= limit;
    if (full) {
      round.recordLimitReached();
    }
    silence = full && newlySettled == 0 ? silence + step : 0;
    sinceAck += inFlight + newlySettled > 0 ? step : 0;
    if (newlyAcked > 0) {
      lastAckedLimit = current();
      lastWaitForAck = Math.max(sinceAck, lastWaitForAck - sinceAck);
      sinceAck = 0;
    }
    newlySettled = 0;
    newlyAcked = 0;

    switch (phase) {
      case STARTING, RUNNING -> run(now);
      case DRAINING, PROBING -> probe();
    }
    admitted = inFlight < limit;
    return admitted;
  }

  private void run(long now) {
    if (silence > round.nanos() / 2) {
      round.recordGapActivity(nearbyBolts.get());
    }
    if (silence > 0 && mayBreakSilence()) {
      enter(phase, 2.0 * limit);
    } else if (now >= nextProbe) {
      startProbe();
    } else if (phase == Phase.STARTING) {
      if (round.settled() >= Math.max(1, round.peak())
          || round.nanos() - round.longestGap() > timeout / 30) {
        enter(Phase.RUNNING, limit);
      }
    } else if (roundIsOver()) {
      if (round.reachedLimit()) {
        adjust(now);
      } else {
        relax();
      }
    }
  }

  private boolean mayBreakSilence() {
    long patience = Math.min(SECONDS.toNanos(1), timeout / 30);
    if (silence <= Math.max((double) patience, 2 * lastFull.latency())) {
      return false;
    }
    boolean withinReach = limit < (long) MOST_BLIND_GROWTH * lastAckedLimit;
    return switch (nearbyBolts.get()) {
      case IDLE -> true;
      case UNSEEN ->
          withinReach && silence > Math.min(2 * Math.max(patience, lastWaitForAck), timeout / 2);
      case WORKING, SATURATED -> withinReach && silence > timeout / 2;
    };
  }

  private boolean roundIsOver() {
    if (round.nanos() < SHORTEST_ROUND) {
      return false;
    }
    // After a sudden slowdown, a steady trickle tells enough long before the trip is complete.
    return round.settled() >= round.peak()
        || (round.nanos() > 4 * round.longestGap()
            && round.nanos() > Math.min(2 * budget.alarm(), timeout / 5.0));
  }

  private void adjust(long now) {
    lastFull = round;
    double latency = round.latency();
    budget = budget.withBase(Math.min(budget.base(), latency));
    if (latency > budget.alarm()) {
      startProbe();
      return;
    }
    boolean queued = latency > 1.5 * budget.base();
    nextProbe = queued && latency > 2 * LatencyBudget.NEGLIGIBLE ? probeTime(now, latency) : NEVER;

    boolean awaitsFlush = !queued && round.wasOneBurst();
    // Only acks count: tuples that fail fast say nothing about how many could succeed.
    double rate = round.acksPerNano();
    double wanted = awaitsFlush ? rate * budget.ceiling() : tuplesWithinBudget(rate);
    enter(Phase.RUNNING, Math.max(limit, Math.min(wanted, (double) MOST_GROWTH * limit)));
  }

  private double tuplesWithinBudget(double acksPerNano) {
    Activity activity = nearbyBolts.get();
    return Math.max(
        Math.min(acksPerNano * budget.target(activity), (double) DEEP * start),
        acksPerNano * budget.targetIfDeep(activity));
  }

  /** A limit that is out of use goes stale, so it sinks slowly towards what the spout needs. */
  private void relax() {
    nextProbe = NEVER;
    double sunk = Math.floor(limit * (1 - (double) round.nanos() / timeout));
    double needed = Math.max(start, 4.0 * round.peak());
    enter(Phase.RUNNING, Math.min(limit, Math.max(sunk, needed)));
  }

  /** Periods are powers of two, so tasks that differ a little on the latency still meet. */
  private static long probeTime(long now, double latency) {
    long period = Long.highestOneBit((long) (TRIPS_BETWEEN_PROBES * latency)) * 2;
    return (now / period + 1) * period;
  }

  private void startProbe() {
    nextProbe = NEVER;
    limitBeforeProbe = limit;
    enter(Phase.DRAINING, (double) limit / PROBE_DEPTH);
  }

  private void probe() {
    double latencyBefore = lastFull.latency();
    if (round.nanosSinceAck() > latencyBefore + LatencyBudget.NEGLIGIBLE) {
      abandonProbe();
    } else if (phase == Phase.DRAINING) {
      if (inFlight <= limit) {
        enter(Phase.PROBING, limit);
      }
    } else if (round.settled() >= (long) TRIPS_PER_PROBE * limit) {
      budget = budget.withBase(Math.min(round.latency(), latencyBefore));
      // Growth keeps the ratio between spout tasks' limits. This root evens it out over time.
      double fair = Math.max(Math.min(start, limitBeforeProbe), Math.pow(limitBeforeProbe, 0.9));
      endProbe(Math.min(fair, lastFull.acksPerNano() * budget.tolerated()));
    }
  }

  private void abandonProbe() {
    if (lastFull.mostlyFailed()) {
      // The bolts may be working off tuples that have timed out. More would keep them at it.
      endProbe(Math.max(start, limit));
      return;
    }
    // The tuples are held or lost, not queued. The latency must be lived with.
    if (lastFull.latency() > budget.alarm()) {
      budget = budget.withBase(lastFull.latency());
    }
    endProbe(limitBeforeProbe);
  }

  private void endProbe(double newLimit) {
    enter(Phase.RUNNING, newLimit);
    lastAckedLimit = Math.min(lastAckedLimit, limit);
    limitBeforeProbe = 0;
  }

  private void enter(Phase next, double newLimit) {
    phase = next;
    limit = (int) Math.max(1, Math.min(Math.round(newLimit), MOST));
    round = new Round();
    silence = 0;
  }
}
