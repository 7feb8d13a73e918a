package io.stormtune.internal.pacing;

import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** What a {@link Simulation} runs: a spout with a backlog, and one bolt. Times are milliseconds. */
final class Workload {
  /** How long one tuple takes. */
  interface Work {
    double millis(int task, double now, SplittableRandom random);
  }

  /** What the bolt does with a tuple once it has executed it. */
  enum Kind {
    ACKS,
    /** Gives it to one of {@link Workload#threads}. */
    POOL,
    /** Holds it until there are {@link Workload#batchSize}, or until a tick. */
    BATCH,
    /** Holds it for a thread that flushes every {@link Workload#flushEvery}. */
    TIMER,
    /** The same, as one of our batching bolts, which also flush at the batch size. */
    STORE
  }

  final String name;
  Kind kind = Kind.ACKS;
  int tasks = 1;
  Work execute = fixed(0.01);

  /** A call in the pool, or one row of a flush. */
  Work later = fixed(0);

  int threads = 1;
  int batchSize = Integer.MAX_VALUE;
  int flushEvery;

  /** Picks a task, or is null for shortest-queue routing. */
  ToIntFunction<SplittableRandom> key;

  /** The bolt or its store does nothing between these times. */
  double stallFrom;

  double stallUntil;
  int preparedAt;
  double droppedShare;
  double cachedShare;

  int spoutTasks = 1;
  int spoutsStartEvery;
  double offeredPerSecond = Double.POSITIVE_INFINITY;
  int messageBytes;

  Workload(String name, Consumer<Workload> setUp) {
    this.name = name;
    setUp.accept(this);
  }

  static Work fixed(double millis) {
    return (task, now, random) -> millis;
  }

  static Work exponential(double meanMillis) {
    return (task, now, random) -> meanMillis * random.nextExponential();
  }

  Workload acks(int tasks, Work execute) {
    this.tasks = tasks;
    this.execute = execute;
    return this;
  }

  Workload pool(int threads, Work call) {
    this.kind = Kind.POOL;
    this.threads = threads;
    this.later = call;
    return this;
  }

  Workload flushes(Kind kind, int batchSize, int everyMillis, double millisPerRow) {
    this.kind = kind;
    this.batchSize = batchSize;
    this.flushEvery = everyMillis;
    this.later = fixed(millisPerRow);
    return this;
  }

  Workload keyed() {
    key = random -> random.nextInt(tasks);
    return this;
  }

  /** Sends a share of the tuples to task 0, and the rest evenly to the others. */
  Workload firstTaskGets(double share) {
    key = random -> random.nextDouble() < share ? 0 : 1 + random.nextInt(tasks - 1);
    return this;
  }

  Workload stalls(int atSecond, int seconds) {
    stallFrom = atSecond * 1e3;
    stallUntil = stallFrom + seconds * 1e3;
    return this;
  }

  Workload spouts(int tasks, int startEveryMillis) {
    spoutTasks = tasks;
    spoutsStartEvery = startEveryMillis;
    return this;
  }

  /** Returns when work ends that would take {@code millis} from {@code start} with no stall. */
  double finish(double start, double millis) {
    boolean caught = start + millis >= stallFrom && start < stallUntil;
    return caught ? start + millis + stallUntil - Math.max(start, stallFrom) : start + millis;
  }

  @Override
  public String toString() {
    return name;
  }
}
