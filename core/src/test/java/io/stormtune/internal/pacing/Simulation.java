package io.stormtune.internal.pacing;

import io.stormtune.internal.ledger.DatedReading;
import io.stormtune.internal.ledger.LedgerReading;
import io.stormtune.internal.ledger.Ledgers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Tuple;

/**
 * Runs a {@link Workload} under an adaptive or a fixed limit, in steps of a millisecond on a set
 * clock. As in Storm, messages are failed at the second turn of the timeout's timer, and the bolt
 * goes on working on them.
 */
final class Simulation {
  static final long HEAP_BYTES = 64 << 20;

  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int NEWS_EVERY_MILLIS = 200;

  /** What the spout's worker sees of the bolt. */
  enum Sight {
    SAME_WORKER,
    OTHER_WORKER,
    NO_NEWS
  }

  /**
   * What happened in one call of {@link #run}.
   *
   * @param timeouts messages that took longer than the timeout, leaving out dropped ones
   * @param heldBackMillis for how long offered input had to wait
   */
  record Outcome(
      double ackedPerSecond, double meanMillis, long timeouts, long peak, long heldBackMillis) {}

  private static final class Message {
    Spout spout;
    long emitted;
    boolean dropped;
    boolean settled;
  }

  private static final class Spout {
    PendingLimit adaptive;
    int inFlight;
  }

  private final Workload workload;
  private final Sight sight;
  private final int fixedLimit;
  private final SplittableRandom random;
  private final List<Object> values;
  private final List<Spout> spouts = new ArrayList<>();
  private final List<SimulatedTask> tasks;
  private final Deque<Message> pending = new ArrayDeque<>();
  private final LedgerReading[] news;

  private long now;
  private int turn;
  private double offered;
  private long acked;
  private long ackedMillis;
  private long timeouts;

  private Simulation(Workload workload, long seed, Sight sight, int fixedLimit) {
    this.workload = workload;
    this.sight = sight;
    this.fixedLimit = fixedLimit;
    this.random = new SplittableRandom(seed);
    this.values = List.of(new byte[workload.messageBytes]);
    this.news = new LedgerReading[workload.tasks];
    this.tasks =
        IntStream.range(0, workload.tasks)
            .mapToObj(id -> new SimulatedTask(id, workload, random.split(), this::ack))
            .toList();
  }

  static Simulation adaptive(Workload workload, long seed, Sight sight) {
    return new Simulation(workload, seed, sight, 0);
  }

  static Simulation fixed(Workload workload, long seed, int limit) {
    return new Simulation(workload, seed, Sight.NO_NEWS, limit);
  }

  static boolean isDropped(Tuple tuple) {
    return ((Message) tuple.getValue(0)).dropped;
  }

  int limit() {
    return spouts.get(0).adaptive.current();
  }

  Outcome run(double seconds) {
    acked = 0;
    ackedMillis = 0;
    timeouts = 0;
    long peak = 0;
    long heldBack = 0;
    for (long end = now + Math.round(seconds * 1_000); now < end; ) {
      while (spouts.size() < workload.spoutTasks
          && now >= (long) spouts.size() * workload.spoutsStartEvery) {
        spouts.add(newSpout());
      }
      offered += workload.offeredPerSecond / 1_000;
      long inFlight = 0;
      for (Spout spout : spouts) {
        emit(spout);
        inFlight += spout.inFlight;
      }
      peak = Math.max(peak, inFlight);
      heldBack += offered >= 1 ? 1 : 0;
      now++;
      for (SimulatedTask task : tasks) {
        task.runUntil(now);
      }
      if (sight == Sight.OTHER_WORKER && now % NEWS_EVERY_MILLIS == 0) {
        IntStream.range(0, news.length).forEach(id -> news[id] = tasks.get(id).ledger().read());
      }
      expire();
    }
    return new Outcome(acked / seconds, (double) ackedMillis / acked, timeouts, peak, heldBack);
  }

  private Spout newSpout() {
    Spout spout = new Spout();
    if (fixedLimit == 0) {
      List<Integer> ids = IntStream.range(0, workload.tasks).boxed().toList();
      List<Downstream.Bolt> bolts = List.of(new Downstream.Bolt(ids, workload.key == null, false));
      PendingLimit.Terms terms =
          new PendingLimit.Terms(
              Pacer.firstLimit(workload.tasks, workload.spoutTasks),
              Duration.ofMillis(TIMEOUT_MILLIS),
              HEAP_BYTES / workload.spoutTasks,
              workload.spoutTasks,
              Duration.ofMillis(10));
      spout.adaptive =
          new PendingLimit(terms, () -> new Downstream(bolts, this::readingOf), nanos());
    }
    return spout;
  }

  private DatedReading readingOf(int task) {
    if (sight == Sight.SAME_WORKER) {
      return new DatedReading(tasks.get(task).ledger().read(), 0);
    }
    long age = now % NEWS_EVERY_MILLIS * 1_000_000;
    return news[task] == null ? null : new DatedReading(news[task], age);
  }

  private long nanos() {
    return now * 1_000_000;
  }

  private void emit(Spout spout) {
    while (allowance(spout) > 0 && offered >= 1) {
      offered--;
      Message message = new Message();
      message.spout = spout;
      message.emitted = now;
      message.dropped = workload.droppedShare > 0 && random.nextDouble() < workload.droppedShare;
      pending.add(message);
      spout.inFlight++;
      if (spout.adaptive != null) {
        spout.adaptive.emitted(values);
      }
      route().send(Ledgers.anchored(message));
    }
  }

  private int allowance(Spout spout) {
    return spout.adaptive == null ? fixedLimit - spout.inFlight : spout.adaptive.allowance(nanos());
  }

  private SimulatedTask route() {
    if (workload.key != null) {
      return tasks.get(workload.key.applyAsInt(random));
    }
    turn = (turn + 1) % tasks.size();
    SimulatedTask best = tasks.get(turn);
    for (int i = 0; i < tasks.size() && best.load() > 0; i++) {
      best = tasks.get(i).load() < best.load() ? tasks.get(i) : best;
    }
    return best;
  }

  private void ack(Tuple tuple) {
    Message message = (Message) tuple.getValue(0);
    if (!message.settled) {
      acked++;
      ackedMillis += now - message.emitted;
      timeouts += now - message.emitted > TIMEOUT_MILLIS ? 1 : 0;
      settle(message, true);
    }
  }

  private void expire() {
    boolean timerTurns = now % TIMEOUT_MILLIS == 0;
    while (!pending.isEmpty()
        && (pending.peek().settled
            || (timerTurns && pending.peek().emitted < now - TIMEOUT_MILLIS))) {
      Message message = pending.poll();
      if (!message.settled) {
        timeouts += message.dropped ? 0 : 1;
        settle(message, false);
      }
    }
  }

  private static void settle(Message message, boolean acked) {
    message.settled = true;
    message.spout.inFlight--;
    if (message.spout.adaptive != null) {
      message.spout.adaptive.settled(acked);
    }
  }
}
