package io.stormtune.internal.pacing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.jspecify.annotations.Nullable;

/**
 * Looks for the lowest limit that gives full throughput, by trying another one for a {@link Trip}.
 *
 * <p>A rise stays if it is paid for by more acks a second, or if latency is still negligible. A cut
 * is tried where most of the latency seems to be queueing, and stays if it costs no acks. A trial
 * that fails is taken back, and the next of its kind waits twice as long.
 *
 * <p>Trials alone would let a high limit creep up: noise, a warming JIT compiler and what one spout
 * task takes from another all look like gains. So a limit that already covers any unlucky streak
 * may not make latency more than a few times what it is without queues.
 */
final class LimitSearch {
  /** Not worth saving: it is what a few turns of the operating system's scheduler take. */
  private static final double NEGLIGIBLE = MILLISECONDS.toNanos(10);

  private static final double WORTH_A_CUT = MILLISECONDS.toNanos(250);

  /** This many times the first limit keeps every task of a bolt supplied, whatever its luck. */
  private static final double DEEP = 32;

  private static final double MOST_QUEUEING = 4;
  private static final double OVERSHOOT = 1.5;
  private static final double PAID = 1.04;
  private static final double LEAP = 8;
  private static final double STEP = 2;
  private static final double SMALLEST_RISE = 1.2;
  private static final double SHARE_KEPT_OF_STANDING_QUEUE = 0.75;

  // Leaps are plain to see. A step near the best limit gains little, and takes longer to judge.
  private static final long SHORTEST_TRIP = MILLISECONDS.toNanos(20);
  private static final long SHORTEST_CAREFUL_TRIP = MILLISECONDS.toNanos(200);
  private static final int CAREFUL_SAMPLE = 500;

  /** The limit before a trial, and what it gave. */
  private record Trial(double from, double acksPerNano, double latency, boolean isCut) {}

  private final int start;
  private final long timeout;
  private final Backoff rises = new Backoff();
  private final Backoff cuts = new Backoff();

  private double limit;
  private @Nullable Trial trial;
  private boolean leaping = true;
  private boolean settling;
  private double lowestLatency = Double.MAX_VALUE;

  /** The lowest latency since the limit was last too low for a long queue. */
  private double unqueuedLatency = Double.MAX_VALUE;

  private double usualRate;

  LimitSearch(int start, long timeoutNanos) {
    this.start = start;
    this.timeout = timeoutNanos;
    this.limit = start;
  }

  long limit() {
    return Math.round(limit);
  }

  /** Sets the limit for a reason from outside, and starts the search afresh. */
  void restartAt(double newLimit) {
    limit = Math.max(1, newLimit);
    trial = null;
    settling = false;
    startOver();
  }

  private void startOver() {
    leaping = true;
    rises.reset();
    cuts.reset();
  }

  /** Returns whether a trip tells enough, and the slowest task has had its say. */
  boolean isComplete(Trip trip, Downstream downstream) {
    if (trip.nanos() < Math.max(SHORTEST_TRIP, Math.min(downstream.unaccountedNanos(), timeout))
        || trip.settled() < Math.max(1, trip.peak())) {
      return false;
    }
    boolean careful = trip.nanos() >= SHORTEST_CAREFUL_TRIP && trip.settled() >= CAREFUL_SAMPLE;
    return leaping || settling || careful || trip.nanos() >= timeout / 4;
  }

  /** Takes back a cut after which nothing has come back, as from a bolt that fills a batch. */
  boolean abandonsCutAfter(long silence) {
    Trial cut = trial;
    if (cut == null || !cut.isCut() || silence < cut.latency()) {
      return false;
    }
    lowestLatency = cut.latency();
    takeBack(cut, cuts);
    return true;
  }

  /**
   * Learns from a complete trip, and chooses the limit for the next.
   *
   * @param most the highest limit that is allowed
   */
  void next(Trip trip, long most) {
    if (settling) {
      // That trip was still living on the messages from before the change.
      settling = false;
      return;
    }
    if (!trip.wasHeldBack()) {
      trial = null;
      relax(trip);
      return;
    }
    lowestLatency = Math.min(lowestLatency, trip.latency());
    Trial ended = trial;
    trial = null;
    double useful = mostUseful(trip);
    if (ended == null && limit > OVERSHOOT * useful) {
      limit = Math.max(useful, limit / STEP);
      settling = true;
      startOver();
      return;
    }
    if (ended != null && !(ended.isCut() ? keepsCut(ended, trip) : keepsRise(ended, trip))) {
      return;
    }
    if (trip.hadStandingQueue()) {
      // No trial would show it: spout tasks that share a bolt gain what they take from each other.
      limit = Math.max(Math.min(limit, start), SHARE_KEPT_OF_STANDING_QUEUE * limit);
      leaping = false;
      return;
    }
    double change = trip.acksPerNano() / usualRate;
    if (ended == null && (change > STEP || change < 1 / STEP)) {
      usualRate = trip.acksPerNano();
      startOver();
    }
    chooseTrial(trip, Math.min((double) most, useful));
  }

  /** Returns the limit above which more messages would only queue, wherever that may be. */
  private double mostUseful(Trip trip) {
    double deep = DEEP * start;
    unqueuedLatency = limit <= deep ? trip.latency() : Math.min(unqueuedLatency, trip.latency());
    if (trip.latency() > WORTH_A_CUT) {
      // That may be a wait for a timer. Trips this long are steady enough for trials to decide.
      return Double.MAX_VALUE;
    }
    double latency = Math.max(NEGLIGIBLE, MOST_QUEUEING * unqueuedLatency);
    return Math.max(deep, limit * latency / trip.latency());
  }

  private void chooseTrial(Trip trip, double most) {
    double factor = Math.min(leaping ? LEAP : STEP, longestAllowedDrain() / trip.longestDrain());
    double raised = Math.min(factor * limit, most);
    boolean mayRise = raised >= SMALLEST_RISE * limit && trip.acksPerNano() > 0;
    boolean queued =
        trip.mayHideQueue() && trip.latency() > Math.max(WORTH_A_CUT, STEP * lowestLatency);
    if (mayRise && rises.isOver()) {
      trial = new Trial(limit, trip.acksPerNano(), trip.latency(), false);
      limit = raised;
    } else if (leaping) {
      // A cut is judged against a careful trip.
      leaping = false;
    } else if (queued && limit >= STEP && cuts.isOver()) {
      trial = new Trial(limit, trip.acksPerNano(), trip.latency(), true);
      limit /= STEP;
      settling = true;
    }
  }

  /** A quarter of the timeout, but bolts that take longer than that by nature need room too. */
  private double longestAllowedDrain() {
    return Math.max(timeout / 4.0, Math.min(STEP * lowestLatency, 0.75 * timeout));
  }

  private boolean keepsRise(Trial rise, Trip trip) {
    double gain = trip.acksPerNano() / rise.acksPerNano();
    double factor = limit / rise.from();
    boolean paid = gain >= PAID && !trip.hadStandingQueue();
    boolean free = trip.latency() <= NEGLIGIBLE;
    leaping = gain >= (1 + factor) / 2.25 && (paid || free);
    if (!paid && !free) {
      takeBack(rise, rises);
      return false;
    }
    rises.reset();
    usualRate = trip.acksPerNano();
    return true;
  }

  private boolean keepsCut(Trial cut, Trip trip) {
    if (trip.acksPerNano() * PAID < cut.acksPerNano()) {
      // The bolts are slower than they were, or this is the queue that they need.
      lowestLatency = Math.max(lowestLatency, trip.latency() / STEP);
      takeBack(cut, cuts);
      return false;
    }
    cuts.reset();
    rises.extend();
    return true;
  }

  private void takeBack(Trial failed, Backoff backoff) {
    limit = failed.from();
    trial = null;
    leaping = false;
    settling = !failed.isCut();
    usualRate = failed.acksPerNano();
    backoff.extend();
  }

  /** A limit that is out of use goes stale, so it sinks towards what the spout needs. */
  private void relax(Trip trip) {
    double needed = Math.max(start, 4.0 * trip.peak());
    limit = Math.min(limit, Math.max(needed, limit * (1 - (double) trip.nanos() / timeout)));
    startOver();
  }

  /** Counts the trips until a kind of trial is due again. */
  private static final class Backoff {
    private static final int LONGEST = 32;

    private int length;
    private int left;

    /** Counts one trip. */
    boolean isOver() {
      left = Math.max(-1, left - 1);
      return left < 0;
    }

    void extend() {
      length = Math.clamp(2L * length, 1, LONGEST);
      left = length;
    }

    void reset() {
      length = 0;
      left = 0;
    }
  }
}
