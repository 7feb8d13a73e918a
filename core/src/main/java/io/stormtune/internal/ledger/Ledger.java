package io.stormtune.internal.ledger;

import io.stormtune.internal.plan.EffectiveSettings;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * What one task has on its hands. Thread-safe, except where a method says otherwise.
 *
 * <p>A tuple that is settled in its own {@code execute}, as most are, costs a few plain writes.
 * Only the others go into {@link HeldTuples}. Our batching bolts settle all that they take, so
 * theirs are only counted.
 */
public final class Ledger {
  private static final String BACKLOG = "io.stormtune.backlog";
  private static final int FAILING = 8;

  private final int task;
  private final List<Integer> asTarget;
  private final LongSupplier clock;

  /** Tasks that share an executor share its queue and its thread, and so this. */
  private volatile Backlog backlog;

  private volatile @Nullable Runnable doorbell;
  private volatile @Nullable Supplier<StoreStatus> store;
  private volatile @Nullable HeldTuples held;
  private volatile boolean finishesAtAck;
  private volatile boolean worksElsewhere;
  private final AtomicInteger failureScore = new AtomicInteger();

  // Written by the executor's thread alone.
  private final AtomicLong received = new AtomicLong();
  private final AtomicLong ackedAtOnce = new AtomicLong();
  private volatile int[] uncountedBySender = new int[0];
  private @Nullable Thread executor;
  private Current current = new Current();
  private boolean executing;
  private boolean counted;
  private boolean heldAnyInThisRun;
  private boolean heldAnySinceOvertaking;
  private long heldAt;

  private final AtomicLong ackedLater = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private final WorkRate processRate = new WorkRate();

  /** Makes the ledger of a task that is not prepared yet, and so counts as busy. */
  public Ledger(int task) {
    this(task, System::nanoTime);
  }

  /** Makes one that reads the given clock, in nanoseconds. */
  public Ledger(int task, LongSupplier clock) {
    this.task = task;
    this.asTarget = List.of(task);
    this.clock = clock;
    this.backlog = new Backlog(clock);
    backlog.add(1);
  }

  /**
   * Starts the ledger of a bolt's task, on its executor's thread, once the task is prepared.
   *
   * @param finishesAtAck whether {@code execute} only hands the tuple to a process of the task's
   *     own
   * @param doorbell wakes the task's executor
   */
  public void open(
      TopologyContext context,
      EffectiveSettings settings,
      boolean finishesAtAck,
      Runnable doorbell) {
    this.executor = Thread.currentThread();
    this.finishesAtAck = finishesAtAck;
    this.doorbell = doorbell;
    this.store = StoreStatus.publishedIn(context);
    if (store == null) {
      held =
          new HeldTuples(
              clock.getAsLong(),
              settings.messageTimeout().toNanos(),
              settings.messagesTimeOut(),
              settings.tickPeriod().toNanos(),
              StartedThreads.byThisThread()::any);
    }
    if (context.getExecutorData(BACKLOG) instanceof Backlog shared) {
      Backlog early = backlog;
      backlog = shared;
      shared.takeOver(early);
    }
    context.setExecutorData(BACKLOG, backlog);
    backlog.join();
    backlog.add(-1);
  }

  /** Counts tuples that are on their way to this task. */
  public void enqueue(int tuples) {
    Backlog before = backlog;
    before.add(tuples);
    Backlog after = backlog;
    if (after != before) {
      after.takeOver(before);
    }
  }

  /**
   * Notes, on the executor's thread, that it starts on a tuple or a parcel.
   *
   * @param counted whether the sender has counted these tuples with {@link #enqueue}
   */
  public void begin(int tuples, boolean counted) {
    this.counted = counted;
    executing = true;
    if (tuples > 1) {
      current = new Current();
    }
    heldAnyInThisRun = false;
    backlog.begin(tuples, counted);
  }

  /** Notes, on the executor's thread, a tuple that the bolt is about to be given. */
  public void received(Tuple tuple) {
    holdIfUnsettled();
    if (!counted) {
      int sender = tuple.getSourceTask();
      if (sender < 0) {
        return;
      }
      if (sender >= uncountedBySender.length) {
        uncountedBySender = Arrays.copyOf(uncountedBySender, sender + 1);
      }
      uncountedBySender[sender]++;
    }
    received.setOpaque(received.getPlain() + 1);
    current.tuple = tuple;
  }

  /** Notes, on the executor's thread, that it is through with what it began. */
  public void end(int tuples) {
    holdIfUnsettled();
    executing = false;
    backlog.end(tuples);
  }

  private void holdIfUnsettled() {
    Tuple tuple = current.tuple;
    if (tuple == null) {
      return;
    }
    HeldTuples tuples = held;
    if (tuples != null && isAwaited(tuple)) {
      if (!heldAnyInThisRun) {
        heldAnyInThisRun = true;
        heldAt = clock.getAsLong();
      }
      heldAnySinceOvertaking = true;
      tuples.hold(tuple, heldAt);
    }
    current.tuple = null;
  }

  /** A bolt need not ack a tuple that has no anchor. A process is at work on it all the same. */
  private boolean isAwaited(Tuple tuple) {
    return finishesAtAck || Tracked.isAnchored(tuple);
  }

  /** Notes an ack or a fail. Racing threads may lose a step of the failure score. */
  @SuppressWarnings("ReferenceEquality")
  public void settled(Tuple tuple, boolean acked) {
    boolean inExecute = Thread.currentThread() == executor && executing;
    if (inExecute && tuple == current.tuple) {
      settledAtOnce(acked);
    } else if (tuple.getSourceTask() >= 0) {
      settledLater(tuple, acked, inExecute);
    } else {
      return;
    }
    int score = failureScore.getOpaque();
    int next = acked ? Math.max(score - 1, 0) : Math.min(score + 1, 2 * FAILING);
    if (next != score) {
      failureScore.setOpaque(next);
    }
  }

  private void settledAtOnce(boolean acked) {
    current.tuple = null;
    if (acked) {
      ackedAtOnce.setOpaque(ackedAtOnce.getPlain() + 1);
    } else {
      failed.incrementAndGet();
    }
    if (heldAnySinceOvertaking) {
      heldAnySinceOvertaking = false;
      HeldTuples tuples = held;
      // Answers from a cache say nothing about the calls that other threads are making.
      if (tuples != null && !worksElsewhere) {
        tuples.overtakeUpTo(heldAt);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void settledLater(Tuple tuple, boolean acked, boolean inExecute) {
    (acked ? ackedLater : failed).incrementAndGet();
    if (!inExecute && !worksElsewhere) {
      worksElsewhere = true;
    }
    HeldTuples tuples = held;
    if (tuples != null && isAwaited(tuple)) {
      // Handing a tuple to another thread also shows it that the tuple was current.
      tuples.settle(tuple, tuple == current.tuple, clock.getAsLong());
    }
  }

  /** Notes that the bolt has asked for more time for a tuple, and so is at work on it. */
  public void timeoutReset(Tuple tuple) {
    HeldTuples tuples = held;
    if (tuples != null) {
      tuples.renew(tuple, clock.getAsLong());
    }
    if (Thread.currentThread() != executor) {
      worksElsewhere = true;
    }
  }

  /** Returns the task as a grouping gives it to Storm. */
  public List<Integer> asTarget() {
    return asTarget;
  }

  /** Returns the tuples that stand between a new one and this task, as far as this worker knows. */
  public long load() {
    long queued = backlog.size();
    HeldTuples inProcess = finishesAtAck ? held : null;
    return inProcess == null ? queued : queued + inProcess.count(clock.getAsLong());
  }

  /** Returns whether the task has lately failed clearly more tuples than it acked. */
  public boolean isFailing() {
    return failureScore.getOpaque() >= FAILING;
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

  /** Returns the state of the ledger. It allocates, so it is for a few dozen calls a second. */
  public synchronized LedgerReading read() {
    long now = clock.getAsLong();
    long acks = ackedAtOnce.get() + ackedLater.get();
    long fails = failed.get();
    long given = received.get();
    StoreStatus status = store();
    LedgerReading.Queue queue = backlog.read(acks + fails, status == null ? 0 : status.busyNanos());
    HeldTuples tuples = held;
    LedgerReading.Held holding;
    if (tuples == null) {
      long waiting = status == null ? 0 : status.waitingNanos();
      holding = new LedgerReading.Held(Math.max(0, given - acks - fails), waiting, 0, 0, true);
    } else {
      holding = tuples.read(now, worksElsewhere);
      if (finishesAtAck) {
        long busy = tuples.holdingNanos(now);
        double nanosPerTuple = processRate.update(now, busy, 0, acks + fails);
        // The process stands in for the executor, so an old tuple is a stall that routing avoids.
        queue =
            new LedgerReading.Queue(queue.tuples(), nanosPerTuple, holding.oldestNanos(), busy, 1);
        holding =
            new LedgerReading.Held(
                holding.tuples(), 0, holding.passedOver(), holding.overdue(), true);
      }
    }
    return new LedgerReading(task, queue, holding, given, acks, fails, isFailing(), status);
  }

  /** Returns how many tuples have come from these tasks of another worker. It wraps round. */
  int receivedFrom(int[] senders) {
    int[] counts = uncountedBySender;
    int sum = 0;
    for (int sender : senders) {
      sum += sender < counts.length ? counts[sender] : 0;
    }
    return sum;
  }

  Backlog backlog() {
    return backlog;
  }

  /**
   * Holds the tuple in {@code execute}. Each parcel gets a new one, because G1 adds a memory
   * barrier to every store of a young object into an old one.
   */
  private static final class Current {
    @Nullable Tuple tuple;
  }
}
