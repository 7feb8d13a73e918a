package io.stormtune.internal.ledger;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** What one task has on its hands. Thread-safe, except where a method says otherwise. */
public final class Ledger {
  private static final String BACKLOG = "io.stormtune.backlog";
  private static final int FAILING = 8;

  private final List<Integer> asTarget;

  /** Tasks that share an executor share its queue and its thread, and so this count. */
  private volatile AtomicLong backlog = new AtomicLong();

  private volatile @Nullable Runnable doorbell;
  private volatile @Nullable Supplier<StoreStatus> store;
  private volatile boolean busy = true;
  private volatile int failureScore;
  private boolean finishesAtAck;

  /** Makes the ledger of a task that is not prepared yet, and so counts as busy. */
  public Ledger(int task) {
    asTarget = List.of(task);
  }

  /**
   * Starts the ledger of a bolt's task, once that is prepared.
   *
   * @param finishesAtAck whether {@code execute} only hands the tuple to a process of the task's
   *     own
   * @param doorbell wakes the task's executor
   */
  public void open(TopologyContext context, boolean finishesAtAck, Runnable doorbell) {
    this.finishesAtAck = finishesAtAck;
    this.doorbell = doorbell;
    this.store = StoreStatus.publishedIn(context);
    if (!finishesAtAck && context.getExecutorData(BACKLOG) instanceof AtomicLong shared) {
      AtomicLong early = backlog;
      backlog = shared;
      shared.addAndGet(early.getAndSet(0));
    }
    context.setExecutorData(BACKLOG, backlog);
    busy = false;
  }

  /** Counts tuples that are on their way to this task. */
  public void enqueue(int tuples) {
    backlog.addAndGet(tuples);
  }

  /**
   * Notes, on the executor's thread, that it starts on a tuple or a parcel.
   *
   * @param counted whether the sender has counted these tuples with {@link #enqueue}
   */
  public void begin(int tuples, boolean counted) {
    if (!counted) {
      enqueue(tuples);
    }
    busy = true;
  }

  /** Notes, on the executor's thread, a tuple that the bolt is about to be given. */
  public void received(Tuple tuple) {}

  /** Notes, on the executor's thread, that it is through with what it began. */
  public void end(int tuples) {
    busy = false;
    if (!finishesAtAck) {
      backlog.addAndGet(-tuples);
    }
  }

  /** Notes an ack or a fail. Racing threads may lose a step of the failure score. */
  public void settled(Tuple tuple, boolean acked) {
    if (finishesAtAck) {
      backlog.decrementAndGet();
    }
    int score = failureScore;
    int next = acked ? Math.max(score - 1, 0) : Math.min(score + 1, 2 * FAILING);
    if (next != score) {
      failureScore = next;
    }
  }

  /** Returns the task as a grouping gives it to Storm. */
  public List<Integer> asTarget() {
    return asTarget;
  }

  /** Returns the tuples that stand between a new one and this task. */
  public long load() {
    return Math.max(backlog.get(), busy ? 1 : 0);
  }

  public boolean isBusy() {
    return busy;
  }

  /** Returns whether the task has lately failed clearly more tuples than it acked. */
  public boolean isFailing() {
    return failureScore >= FAILING;
  }

  /** Returns what the task says of its store, or null if it has none. */
  public @Nullable StoreStatus store() {
    Supplier<StoreStatus> status = store;
    return status == null ? null : status.get();
  }

  /** Wakes the task's executor. Call it after a tuple is in its queue. */
  public void wake() {
    Runnable bell = doorbell;
    if (bell != null) {
      bell.run();
    }
  }
}
