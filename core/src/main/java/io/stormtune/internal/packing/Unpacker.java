package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.Tracked;
import io.stormtune.internal.ledger.WorkerLedgers;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Gives a packed bolt its input, tuple by tuple, on the executor's thread.
 *
 * <p>It stops while a receiver is too far behind, as Storm does. But it cannot wait for good: what
 * Storm's queues refuse is sent again only after {@code execute} has returned, and may be the very
 * parcels that the receiver is to report on. So it soon returns, and keeps its input for later.
 */
final class Unpacker {
  private static final int FEWEST_LOGGED = 16;
  private static final long FIRST_PAUSE = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

  /** The wait for each input that is kept, so that ever fewer are taken off Storm's queue. */
  private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(50);

  private final TopologyContext context;
  private final IOutputCollector storms;
  private final Consumer<Tuple> bolt;
  private final PackingWorker worker;
  private final WorkerLedgers ledgers;
  private final Ledger ledger;
  private final Sender sender;
  private final Outbox outbox;
  private final Appetite appetite = new Appetite();
  private final Map<Integer, Map<String, PackedStream>> remoteStreams = new HashMap<>();
  private final Queue<Tuple> inputs = new ArrayDeque<>(2);

  /** The contents of the first input, once it has been opened. */
  private @Nullable Parcel parcel;

  private int left;
  private boolean holdsTuples;
  private @Nullable AckLog log;
  private boolean logging;

  Unpacker(
      TopologyContext context,
      WorkerLedgers ledgers,
      IOutputCollector storms,
      Sender sender,
      Consumer<Tuple> bolt) {
    this.context = context;
    this.ledgers = ledgers;
    this.storms = storms;
    this.sender = sender;
    this.bolt = bolt;
    worker = PackingWorker.of(context);
    ledger = Objects.requireNonNull(ledgers.ofTask(context.getThisTaskId()));
    outbox = sender.outbox;
    EverySecond.run(context, this::resume);
  }

  /** Returns where the executor's acks go while it works through a parcel, and otherwise null. */
  @Nullable AckLog openLog() {
    return logging ? log : null;
  }

  /** Executes a parcel, or any other tuple of Storm's, and sends what comes of it. */
  void execute(Tuple input) {
    sender.hooks.hideParcels();
    inputs.add(input);
    resume();
  }

  private void resume() {
    while (!inputs.isEmpty() && awaitRoom()) {
      Tuple input = inputs.element();
      boolean counted = parcel == null && ledgers.isCounted(input.getSourceTask());
      if (!input.getSourceStreamId().equals(Packing.PARCELS)) {
        ledger.begin(1, counted);
        bolt.accept(inputs.remove());
        ledger.end(1);
        outbox.flush();
        continue;
      }
      Parcel open = parcel != null ? parcel : open(input);
      boolean tracked = Tracked.isAnchored(input);
      if (left > 0) {
        int tuples = left;
        ledger.begin(tuples, counted);
        executeWhileThereIsRoom(open, tracked ? input : null);
        ledger.end(tuples);
      }
      parcel = left > 0 ? open : null;
      if (left == 0) {
        inputs.remove();
        if (!tracked) {
          storms.ack(input); // For the Storm UI.
        }
        // With another parcel at hand, what comes of both can leave together.
        if (report(open) == 0) {
          outbox.flush();
        }
      }
    }
  }

  private Parcel open(Tuple input) {
    Parcel opened =
        input.getValue(1) instanceof LocalParcel.Reader local
            ? local
            : new WireParcel.Reader(
                input.getBinary(1), id -> streamOf(input.getSourceTask(), id), sender.codec);
    left = opened.size();
    return opened;
  }

  private PackedStream streamOf(int task, String id) {
    return remoteStreams
        .computeIfAbsent(task, _ -> new HashMap<>())
        .computeIfAbsent(id, _ -> PackedStream.of(context, task, id));
  }

  private void executeWhileThereIsRoom(Parcel open, @Nullable Tuple carrier) {
    boolean slow = appetite.isSlow();
    if (left >= FEWEST_LOGGED && !slow) {
      log = log == null ? new AckLog() : log;
      logging = true;
      outbox.open(log);
    }
    long start = System.nanoTime();
    int done = 0;
    PackedTuple tuple;
    do {
      tuple = open.next();
      tuple.carrier = carrier;
      bolt.accept(tuple);
      if (sender.hooks.any()) {
        new BoltExecuteInfo(tuple, context.getThisTaskId(), TaskHooks.NOT_TIMED).applyOn(context);
      }
      if (slow) {
        // Waking a receiver can cost this thread its core, and a quick bolt would then stay slow.
        long beforeFlush = System.nanoTime();
        outbox.flush();
        start += System.nanoTime() - beforeFlush;
      }
    } while (++done < left && outbox.hasRoom());
    left -= done;
    holdsTuples = tuple.root != 0 && !tuple.acked && !tuple.failed;
    appetite.record(done, System.nanoTime() - start);
    if (logging) {
      logging = false;
      outbox.drain(Objects.requireNonNull(log), true);
    }
  }

  /** Tells the sender that a parcel is done, and returns how many more are known to wait. */
  private int report(Parcel done) {
    // The time in execute says nothing about a bolt that hands its tuples on.
    int run = holdsTuples ? 1 : appetite.tuplesInARun();
    if (done instanceof LocalParcel.Reader local) {
      local.window.advance(local.position, run);
      return worker.addWaitingParcels(context.getThisTaskId(), -1);
    }
    if (done instanceof WireParcel.Reader remote && remote.window != 0) {
      long[] note = PackingWorker.progress(remote.window, remote.position, run);
      outbox.lock();
      try {
        outbox.sendNote(remote.worker, note);
      } finally {
        outbox.unlock();
      }
    }
    return 0;
  }

  /** Returns false if a receiver is still too far behind after a while. */
  private boolean awaitRoom() {
    if (outbox.hasRoom()) {
      return true;
    }
    outbox.flush();
    long start = System.nanoTime();
    for (long waited = 0; waited < PATIENCE * inputs.size(); waited = System.nanoTime() - start) {
      LockSupport.parkNanos(Math.min(FIRST_PAUSE + waited / 4, LONGEST_PAUSE));
      if (Thread.currentThread().isInterrupted()) {
        return false;
      }
      if (outbox.hasRoom()) {
        return true;
      }
    }
    return false;
  }
}
