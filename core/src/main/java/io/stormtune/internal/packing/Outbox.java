package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.WorkerLedgers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * All that one task has yet to send: an open parcel for each task that it emits to, and a batch of
 * receipts for each spout task.
 *
 * <p>One lock guards it, so emits keep their order whichever threads they come from. The executor
 * takes that lock for every tuple and hardly ever finds it taken, so it is the cheapest kind: one
 * compare-and-set, with no queue of waiters. Methods say where the caller must hold it.
 */
final class Outbox {
  private static final int SPINS = 200;
  private static final long NAP = TimeUnit.MICROSECONDS.toNanos(20);
  private static final long REMINDER_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final AtomicBoolean locked = new AtomicBoolean();
  private final PackingWorker worker;
  private final WorkerLedgers ledgers;
  private final Transport transport;
  private final IntFunction<OpenParcel> opener;
  private final long leastTupleWeight;

  private final @Nullable OpenParcel[] parcels;
  private final Map<Integer, ReceiptBatch> receipts = new HashMap<>();
  private final List<OpenParcel> unsentParcels = new ArrayList<>();
  private final List<ReceiptBatch> unsentReceipts = new ArrayList<>();
  private final List<OpenParcel> overdrawn = new ArrayList<>();
  private ReceiptBatch lastReceipts = new ReceiptBatch(0);
  private long lastReminder;
  private int flushes;

  private @Nullable AckLog openLog;

  private volatile long fillingSince;

  // Read for every tuple, so with no barrier: seeing it a little late does no harm.
  private final AtomicBoolean congested = new AtomicBoolean();

  /**
   * Makes an empty outbox.
   *
   * @param opener makes the open parcel for a task, whose id is below {@code taskIds}
   * @param leastTupleWeight what a small tuple weighs in a window
   */
  Outbox(
      PackingWorker worker,
      WorkerLedgers ledgers,
      Transport transport,
      IntFunction<OpenParcel> opener,
      int taskIds,
      long leastTupleWeight) {
    this.worker = worker;
    this.ledgers = ledgers;
    this.transport = transport;
    this.opener = opener;
    this.parcels = new OpenParcel[taskIds];
    this.leastTupleWeight = leastTupleWeight;
  }

  void lock() {
    if (!locked.compareAndSet(false, true)) {
      awaitLock();
    }
  }

  private void awaitLock() {
    for (int tries = 0; locked.get() || !locked.compareAndSet(false, true); tries++) {
      if (tries < SPINS) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(NAP);
      }
    }
  }

  void unlock() {
    locked.setRelease(false);
  }

  /** Returns the open parcel for a task. Under the lock. */
  OpenParcel parcelFor(int task) {
    OpenParcel parcel = parcels[task];
    if (parcel == null) {
      parcel = opener.apply(task);
      parcels[task] = parcel;
    }
    return parcel;
  }

  /** Sees to it that a parcel leaves, now that a tuple was added to it. Under the lock. */
  void added(OpenParcel parcel) {
    if (parcel.isFull()) {
      send(parcel, null);
    } else if (!parcel.listed) {
      parcel.listed = true;
      unsentParcels.add(parcel);
      markFilling();
    }
  }

  /** Adds a receipt. Under the lock. */
  void addReceipt(long receipt, long edges) {
    ReceiptBatch batch = lastReceipts;
    if (batch.address != RootId.addressOf(receipt)) {
      batch = receipts.computeIfAbsent(RootId.addressOf(receipt), ReceiptBatch::new);
      lastReceipts = batch;
    }
    if (batch.add(receipt, edges)) {
      send(batch);
    } else if (!batch.listed) {
      batch.listed = true;
      unsentReceipts.add(batch);
      markFilling();
    }
  }

  /** Has each flush look into a log, until it is closed. Takes the lock. */
  void open(AckLog log) {
    lock();
    openLog = log;
    markFilling();
    unlock();
  }

  /** Empties the open log, on the executor's thread, and may close it. Takes the lock. */
  void drain(AckLog log, boolean close) {
    lock();
    try {
      log.readAll(this::addReceipt);
      openLog = close ? null : log;
    } finally {
      unlock();
    }
  }

  private void markFilling() {
    if (fillingSince == 0) {
      fillingSince = worker.sweeper().round();
      worker.sweeper().wake();
    }
  }

  /** Returns the sweeper's round in which the outbox began to fill, or 0 if it is empty. */
  long fillingSince() {
    return fillingSince;
  }

  /** Returns a number that changes whenever all is sent. Without the lock, it may be stale. */
  int flushes() {
    return flushes;
  }

  /** Tells the receiver's ledger of the tuples that it has not heard of. Under the lock. */
  void count(OpenParcel parcel) {
    if (parcel.size > parcel.counted) {
      ledgers.sent(parcel.task, parcel.size - parcel.counted);
      parcel.counted = parcel.size;
    }
  }

  /** Sends a parcel, even an empty one. Under the lock. */
  void send(OpenParcel parcel, @Nullable Collection<Tuple> anchors) {
    count(parcel);
    long position = parcel.window.send(Math.max(parcel.bytes, parcel.size * leastTupleWeight));
    Object contents = parcel.close(position);
    parcel.size = 0;
    parcel.counted = 0;
    parcel.bytes = 0;
    if (parcel instanceof LocalParcel) {
      worker.addWaitingParcels(parcel.task, 1);
    }
    transport.sendParcel(new Values(parcel.task, contents), anchors);
    ledgers.wake(parcel.task);
    if (parcel.window.isFull() && !overdrawn.contains(parcel)) {
      if (overdrawn.isEmpty()) {
        lastReminder = System.nanoTime();
      }
      overdrawn.add(parcel);
      congested.set(true);
    }
  }

  private void send(ReceiptBatch batch) {
    sendNote(RootId.worker(batch.address), batch.take());
  }

  /** Sends receipts or a report of progress to a worker. Under the lock. */
  void sendNote(int to, long[] note) {
    if (to == worker.index()) {
      worker.deliver(note);
    } else {
      transport.sendNote(worker.channelTask(to), new Values((Object) PackingWorker.encode(note)));
    }
  }

  /** Sends everything. Takes the lock. */
  void flush() {
    if (fillingSince != 0) {
      lock();
      sendAllAndUnlock();
    }
  }

  /** Does the same, unless another thread holds the lock. */
  void flushUnlessBusy() {
    if (locked.compareAndSet(false, true)) {
      sendAllAndUnlock();
    }
  }

  private void sendAllAndUnlock() {
    try {
      if (openLog != null) {
        openLog.readSome(this::addReceipt);
      }
      for (OpenParcel parcel : unsentParcels) {
        parcel.listed = false;
        if (parcel.size > 0) {
          send(parcel, null);
        }
      }
      unsentParcels.clear();
      for (ReceiptBatch batch : unsentReceipts) {
        batch.listed = false;
        if (!batch.isEmpty()) {
          send(batch);
        }
      }
      unsentReceipts.clear();
      flushes++;
      fillingSince = openLog == null ? 0 : worker.sweeper().round();
    } finally {
      unlock();
    }
  }

  /** Returns whether the task may go on with its input. It takes the lock only if in doubt. */
  boolean hasRoom() {
    return !congested.getOpaque() || hasRoomAgain();
  }

  private boolean hasRoomAgain() {
    lock();
    try {
      overdrawn.removeIf(parcel -> !parcel.window.isFull());
      congested.set(!overdrawn.isEmpty());
      if (!overdrawn.isEmpty() && System.nanoTime() - lastReminder > REMINDER_NANOS) {
        lastReminder = System.nanoTime();
        // A worker that has died reports nothing. Its successor answers an empty parcel.
        for (OpenParcel parcel : overdrawn) {
          if (parcel instanceof WireParcel) {
            send(parcel, null);
          }
        }
      }
      return overdrawn.isEmpty();
    } finally {
      unlock();
    }
  }
}
