package io.stormtune.internal.pacing;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.Ledgers;
import io.stormtune.internal.ledger.StoreStatus;
import io.stormtune.internal.pacing.Workload.Kind;
import io.stormtune.internal.plan.EffectiveSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;

/** One task of a {@link Workload}'s bolt. It keeps a real ledger, as a host would. */
final class SimulatedTask {
  private static final Tuple TICK = Ledgers.tick();

  private record Call(double end, List<Tuple> tuples) {}

  private final int id;
  private final Workload workload;
  private final SplittableRandom random;
  private final Consumer<Tuple> acker;
  private final Ledger ledger;

  private final Deque<Tuple> queue = new ArrayDeque<>();
  private final Deque<Tuple> held = new ArrayDeque<>();
  private final Queue<Call> calls = new PriorityQueue<>(Comparator.comparingDouble(Call::end));
  private double clock;
  private Tuple executing;
  private double executeEnds;
  private boolean flushes;
  private double nextFlush;
  private double flushStarted;
  private double storeMillis;

  SimulatedTask(int id, Workload workload, SplittableRandom random, Consumer<Tuple> acker) {
    this.id = id;
    this.workload = workload;
    this.random = random;
    this.acker = acker;
    this.ledger = new Ledger(id, () -> (long) (clock * 1e6));
    this.nextFlush =
        workload.flushEvery == 0 ? Double.MAX_VALUE : random.nextDouble() * workload.flushEvery;
  }

  Ledger ledger() {
    return ledger;
  }

  int load() {
    return queue.size() + (executing == null ? 0 : 1);
  }

  void send(Tuple tuple) {
    queue.add(tuple);
    ledger.enqueue(1);
  }

  /** Works for the millisecond that ends at {@code now}. */
  void runUntil(long now) {
    if (now == workload.preparedAt + 1) {
      prepare();
    }
    if (now > workload.preparedAt) {
      if (workload.kind == Kind.BATCH && now >= nextFlush) {
        nextFlush += workload.flushEvery;
        queue.add(TICK);
      }
      runExecutor(now);
    }
    clock = now;
    if (hasThreads()) {
      runThreads();
    }
  }

  private boolean hasThreads() {
    return workload.kind != Kind.ACKS && workload.kind != Kind.BATCH;
  }

  private void prepare() {
    Ledgers.prepareBolt(hasThreads());
    TopologyContext context = Ledgers.executor();
    if (workload.kind == Kind.STORE) {
      StoreStatus.publish(context, this::storeStatus);
    }
    int tickSeconds = workload.kind == Kind.BATCH ? workload.flushEvery / 1_000 : 0;
    Map<String, Object> conf = Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, tickSeconds);
    ledger.open(context, new EffectiveSettings(conf), false, () -> {});
  }

  private StoreStatus storeStatus() {
    double waiting = calls.isEmpty() ? 0 : clock - flushStarted;
    return new StoreStatus(
        "store",
        (long) (waiting * 1e6),
        (long) ((storeMillis + waiting) * 1e6),
        false,
        0,
        0,
        0,
        0,
        null);
  }

  private void runExecutor(long now) {
    while (executing != null ? executeEnds <= now : !queue.isEmpty()) {
      if (executing == null) {
        startExecute(queue.poll());
      } else {
        clock = executeEnds;
        endExecute();
      }
    }
  }

  private void startExecute(Tuple tuple) {
    executing = tuple;
    ledger.begin(1, tuple != TICK);
    ledger.received(tuple);
    double millis = workload.execute.millis(id, clock, random);
    flushes =
        workload.kind == Kind.BATCH && (tuple == TICK || held.size() + 1 >= workload.batchSize);
    if (flushes) {
      millis += held.size() * workload.later.millis(id, clock, random);
    }
    boolean mayStall = workload.kind == Kind.ACKS || flushes;
    executeEnds = mayStall ? workload.finish(clock, millis) : clock + millis;
  }

  private void endExecute() {
    if (executing != TICK && !Simulation.isDropped(executing)) {
      if (workload.kind == Kind.ACKS || random.nextDouble() < workload.cachedShare) {
        ack(executing);
      } else {
        held.add(executing);
      }
    }
    while (flushes && !held.isEmpty()) {
      ack(held.poll());
    }
    ledger.end(1);
    executing = null;
  }

  private void runThreads() {
    while (!calls.isEmpty() && calls.peek().end() <= clock) {
      calls.poll().tuples().forEach(this::ack);
      storeMillis += clock - flushStarted;
    }
    if (workload.kind == Kind.POOL) {
      while (calls.size() < workload.threads && !held.isEmpty()) {
        startCall(List.of(held.poll()));
      }
    } else if (calls.isEmpty() && (clock >= nextFlush || held.size() >= workload.batchSize)) {
      nextFlush = workload.flushEvery == 0 ? Double.MAX_VALUE : clock + workload.flushEvery;
      flushStarted = clock;
      startCall(new ArrayList<>(held));
      held.clear();
    }
  }

  private void startCall(List<Tuple> tuples) {
    double millis = tuples.size() * workload.later.millis(id, clock, random);
    calls.add(new Call(workload.finish(clock, millis), tuples));
  }

  private void ack(Tuple tuple) {
    ledger.settled(tuple, true);
    acker.accept(tuple);
  }
}
