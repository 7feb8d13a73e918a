package io.stormtune.internal.pacing;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;

/**
 * Spout tasks with a {@link PendingLimit} and one bolt, in steps of a millisecond on a set clock.
 */
final class Simulation {
  private static final int TIMEOUT_MILLIS = 30_000;

  /** What happened in one call of {@link #run}. */
  record Outcome(double ackedPerSecond, double meanMillis, long timeouts, long heldBackMillis) {}

  private record Flight(PendingLimit spout, long emitted, double done, boolean fails) {}

  ToDoubleFunction<SplittableRandom> serviceMillis;
  boolean keyed;
  boolean inOtherWorker;
  int ackEvery = 1;
  int ackEveryMillis = 1;
  double failShare;
  double lostShare;
  double offeredPerSecond = 1e7;

  private final SplittableRandom random;
  private final List<PendingLimit> spouts = new ArrayList<>();
  private final double[] freeAt;
  private final PriorityQueue<Flight> working =
      new PriorityQueue<>(Comparator.comparingDouble(Flight::done));
  private final Deque<Flight> held = new ArrayDeque<>();
  private long now;
  private double backlog;

  Simulation(long seed, int boltTasks, double millis) {
    random = new SplittableRandom(seed);
    now = 1_800_000_000_000L + random.nextInt(1_000_000);
    freeAt = new double[boltTasks];
    serviceMillis = any -> millis;
    addSpoutTask();
  }

  void addSpoutTask() {
    spouts.add(
        new PendingLimit(
            Math.max(8, 2 * freeAt.length), Duration.ofMillis(TIMEOUT_MILLIS), this::activity));
  }

  /** Keeps every task of the bolt busy for a while, as a slow {@code prepare} does. */
  void block(int millis) {
    Arrays.setAll(freeAt, task -> Math.max(freeAt[task], now) + millis);
  }

  int limit(int spoutTask) {
    return spouts.get(spoutTask).current();
  }

  void runToFirstAck() {
    while (run(0.001).ackedPerSecond() == 0) {}
  }

  Outcome run(double seconds) {
    long acked = 0;
    long millis = 0;
    long timeouts = 0;
    long heldBack = 0;
    for (long end = now + Math.round(seconds * 1_000); now < end; now++) {
      for (Flight flight : comingBack()) {
        boolean timedOut = now - flight.emitted() >= TIMEOUT_MILLIS;
        flight.spout().settled(!timedOut && !flight.fails());
        timeouts += timedOut ? 1 : 0;
        if (!timedOut && !flight.fails()) {
          acked++;
          millis += now - flight.emitted();
        }
      }
      backlog += offeredPerSecond / 1_000;
      spouts.forEach(this::emit);
      if (working.size() > 200_000) {
        throw new AssertionError("the limit has run away");
      }
      heldBack += backlog >= 1 ? 1 : 0;
    }
    return new Outcome(acked / seconds, (double) millis / acked, timeouts, heldBack);
  }

  private List<Flight> comingBack() {
    List<Flight> back = new ArrayList<>();
    while (!working.isEmpty() && working.peek().done() <= now) {
      held.add(working.poll());
    }
    while (now % ackEveryMillis == 0 && held.size() >= ackEvery) {
      for (int i = 0; i < ackEvery; i++) {
        back.add(held.poll());
      }
    }
    return back;
  }

  private void emit(PendingLimit spout) {
    while (spout.admits(now * 1_000_000) && backlog >= 1) {
      backlog--;
      spout.emitted();
      boolean fails = random.nextDouble() < failShare;
      int task = keyed ? random.nextInt(freeAt.length) : earliestFree();
      freeAt[task] =
          Math.max(freeAt[task], now) + (fails ? 0 : serviceMillis.applyAsDouble(random));
      double done = random.nextDouble() < lostShare ? Double.MAX_VALUE : freeAt[task];
      working.add(new Flight(spout, now, Math.min(done, now + TIMEOUT_MILLIS), fails));
    }
  }

  private int earliestFree() {
    int best = 0;
    for (int task = 1; task < freeAt.length; task++) {
      best = freeAt[task] < freeAt[best] ? task : best;
    }
    return best;
  }

  private Activity activity() {
    if (inOtherWorker) {
      return Activity.UNSEEN;
    }
    long busy = Arrays.stream(freeAt).filter(time -> time > now).count();
    if (busy == 0) {
      return Activity.IDLE;
    }
    return busy == freeAt.length ? Activity.SATURATED : Activity.WORKING;
  }
}
