package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.WorkerLedgers;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * The part of a bolt's host that unpacks its input, and packs its emits and acks. Those may come
 * from any thread.
 */
public final class PackedBolt {
  /** What Storm gives a hook as the latency of a tuple that it has not timed. */
  private static final long NOT_TIMED = -1;

  private static final int FEWEST_LOGGED = 16;
  private static final long FIRST_PAUSE = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);
  private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int PROMPT_SENDS_A_MILLISECOND = 4;

  private final Thread executor = Thread.currentThread();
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

  private @Nullable AckLog log;

  /** The log while it is open. Only the executor's thread may use it. */
  private @Nullable AckLog openLog;

  // Racing threads may get a prompt send more or fewer.
  private long promptSince;
  private int promptSends;

  private PackedBolt(
      Packing packing,
      TopologyContext context,
      WorkerLedgers ledgers,
      IOutputCollector storms,
      Consumer<Tuple> bolt) {
    this.context = context;
    this.storms = storms;
    this.bolt = bolt;
    this.ledgers = ledgers;
    worker = PackingWorker.of(context);
    ledger = Objects.requireNonNull(ledgers.ofTask(context.getThisTaskId()));
    sender = new Sender(packing, context, ledgers, new BoltTransport(storms));
    outbox = sender.outbox;
  }

  /**
   * Starts to pack for a bolt that is about to be prepared.
   *
   * @param context the one that the user's code sees
   * @param bolt executes one of the user's tuples
   * @return null if nothing in the topology is packed after all
   */
  public static @Nullable PackedBolt start(
      Packing packing,
      TopologyContext context,
      WorkerLedgers ledgers,
      IOutputCollector storms,
      Consumer<Tuple> bolt) {
    return PackingWorker.of(context).packs()
        ? new PackedBolt(packing, context, ledgers, storms, bolt)
        : null;
  }

  /** Executes a parcel, or any other tuple of Storm's, and sends what comes of it. */
  public void execute(Tuple input) {
    sender.hooks.hideParcels();
    boolean counted = ledgers.isCounted(input.getSourceTask());
    if (!input.getSourceStreamId().equals(Packing.PARCELS)) {
      awaitRoom();
      ledger.begin(1, counted);
      bolt.accept(input);
      ledger.end(1);
      outbox.flush();
      return;
    }
    Parcel parcel = open(input);
    int size = parcel.size();
    boolean tracked = !input.getMessageId().getAnchors().isEmpty();
    int run = 1;
    if (size > 0) {
      ledger.begin(size, counted);
      run = executeAll(parcel, tracked ? input : null);
      ledger.end(size);
    }
    int waiting = report(parcel, run);
    if (!tracked) {
      storms.ack(input); // For the Storm UI.
    }
    // With another parcel at hand, what comes of both can leave together.
    if (waiting == 0) {
      outbox.flush();
    }
  }

  private Parcel open(Tuple input) {
    if (input.getValue(1) instanceof LocalParcel.Reader parcel) {
      return parcel;
    }
    int task = input.getSourceTask();
    Map<String, PackedStream> streams = remoteStreams.computeIfAbsent(task, t -> new HashMap<>());
    return new WireParcel.Reader(
        input.getBinary(1),
        id -> streams.computeIfAbsent(id, stream -> PackedStream.of(context, task, stream)),
        sender.codec);
  }

  /** Returns how many tuples in a row a sender should give this task from now on. */
  private int executeAll(Parcel parcel, @Nullable Tuple carrier) {
    int size = parcel.size();
    boolean slow = appetite.isSlow();
    if (size >= FEWEST_LOGGED && !slow) {
      log = log == null ? new AckLog() : log;
      openLog = log;
      outbox.open(log);
    }
    long start = System.nanoTime();
    boolean held = false;
    for (int i = 0; i < size; i++) {
      if (!outbox.hasRoom()) {
        start += awaitRoom();
      }
      PackedTuple tuple = parcel.next();
      tuple.carrier = carrier;
      bolt.accept(tuple);
      held = tuple.root != 0 && !tuple.acked && !tuple.failed;
      if (sender.hooks.any()) {
        new BoltExecuteInfo(tuple, context.getThisTaskId(), NOT_TIMED).applyOn(context);
      }
      if (slow) {
        outbox.flush();
      }
    }
    if (openLog != null) {
      outbox.drain(openLog, true);
      openLog = null;
    }
    appetite.record(size, System.nanoTime() - start);
    // The time in execute says nothing about a bolt that hands its tuples on.
    return held ? 1 : appetite.tuplesInARun();
  }

  /** Tells the sender that a parcel is done, and returns how many more are known to wait. */
  private int report(Parcel parcel, int run) {
    if (parcel instanceof LocalParcel.Reader local) {
      local.window.advance(local.position, run);
      return worker.addWaitingParcels(context.getThisTaskId(), -1);
    }
    if (parcel instanceof WireParcel.Reader remote && remote.window != 0) {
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

  /** Takes no input while a receiver is too far behind, as Storm does. Returns the time taken. */
  private long awaitRoom() {
    if (outbox.hasRoom()) {
      return 0;
    }
    outbox.flush();
    long start = System.nanoTime();
    long waited = 0;
    while (!outbox.hasRoom()) {
      LockSupport.parkNanos(Math.min(FIRST_PAUSE + waited / 4, LONGEST_PAUSE));
      if (Thread.interrupted()) {
        // Storm knows this for the end of the executor.
        throw new IllegalStateException(new InterruptedException());
      }
      waited = System.nanoTime() - start;
    }
    return waited;
  }

  /** Returns how a stream is packed, or null if it must go to Storm after a {@link #flush}. */
  public @Nullable Route route(String stream) {
    return sender.route(stream);
  }

  /**
   * Emits a tuple, to a task or {@link Route#BY_GROUPING}, and returns the tasks that it goes to.
   */
  public List<Integer> emit(
      Route route, int to, @Nullable Tuple anchor, List<Object> values, long stamp) {
    boolean quiet = isQuietAndOffExecutor();
    List<Integer> tasks;
    if (anchor == null) {
      tasks = sender.emit(route, to, (Anchor) null, values, stamp);
    } else if (anchor instanceof PackedTuple one && one.anchors == null && one.carrier == null) {
      tasks = sender.emit(route, to, one, values, stamp);
    } else {
      tasks = sender.emit(route, to, List.of(anchor), values, stamp);
    }
    sendPromptlyIf(quiet);
    return tasks;
  }

  /** Does the same with any number of anchors. */
  public List<Integer> emit(
      Route route, int to, @Nullable Collection<Tuple> anchors, List<Object> values, long stamp) {
    if (anchors == null || anchors.size() <= 1) {
      Tuple anchor = anchors == null || anchors.isEmpty() ? null : anchors.iterator().next();
      return emit(route, to, anchor, values, stamp);
    }
    boolean quiet = isQuietAndOffExecutor();
    List<Integer> tasks = sender.emit(route, to, anchors, values, stamp);
    sendPromptlyIf(quiet);
    return tasks;
  }

  /** Acks a tuple. Storm's acker, too, ignores a second ack at the end of a tree. */
  public void ack(PackedTuple tuple) {
    if (!tuple.acked) {
      tuple.acked = true;
      addReceipts(tuple, RootId.ACK);
      if (tuple.carrier != null) {
        storms.ack(tuple.carrier);
      }
    }
    if (sender.hooks.any()) {
      new BoltAckInfo(tuple, context.getThisTaskId(), NOT_TIMED).applyOn(context);
    }
  }

  public void fail(PackedTuple tuple) {
    tuple.failed = true;
    addReceipts(tuple, RootId.FAIL);
    if (tuple.carrier != null) {
      storms.fail(tuple.carrier);
    }
    new BoltFailInfo(tuple, context.getThisTaskId(), NOT_TIMED).applyOn(context);
  }

  public void resetTimeout(PackedTuple tuple) {
    addReceipts(tuple, RootId.RESET_TIMEOUT);
    if (tuple.carrier != null) {
      storms.resetTimeout(tuple.carrier);
    }
  }

  private void addReceipts(PackedTuple tuple, int verdict) {
    if (tuple.root == 0 && tuple.anchors == null) {
      return;
    }
    long children = tuple.getAckVal();
    AckLog open = Thread.currentThread() == executor ? openLog : null;
    if (open != null) {
      boolean loggable = verdict == RootId.ACK && tuple.anchors == null;
      // Any other receipt must follow the acks that came before it.
      if (!loggable || open.add(tuple.root, tuple.edge ^ children)) {
        outbox.drain(open, false);
      }
      if (loggable) {
        return;
      }
    }
    boolean quiet = isQuietAndOffExecutor();
    outbox.lock();
    try {
      if (tuple.anchors == null) {
        outbox.addReceipt(tuple.root | verdict, tuple.edge ^ children);
      } else {
        tuple.anchors.forEach((root, edge) -> outbox.addReceipt(root | verdict, edge ^ children));
      }
    } finally {
      outbox.unlock();
    }
    sendPromptlyIf(quiet);
  }

  private boolean isQuietAndOffExecutor() {
    return Thread.currentThread() != executor && outbox.fillingSince() == 0;
  }

  /**
   * Nobody knows when another thread is done. So its first few calls in a millisecond leave at
   * once, and the rest gather until it flushes or the sweeper comes.
   */
  private void sendPromptlyIf(boolean quiet) {
    if (quiet) {
      long now = System.nanoTime();
      if (now - promptSince > MILLISECOND) {
        promptSince = now;
        promptSends = 0;
      }
      if (promptSends++ < PROMPT_SENDS_A_MILLISECOND) {
        outbox.flush();
      }
    }
  }

  /** Sends all that has been emitted and acked. */
  public void flush() {
    outbox.flush();
  }

  private record BoltTransport(IOutputCollector storms) implements Transport {
    @Override
    public void sendParcel(List<Object> values, @Nullable Collection<Tuple> anchors) {
      storms.emit(Packing.PARCELS, anchors, values);
    }

    @Override
    public void sendNote(int channelTask, List<Object> values) {
      storms.emitDirect(channelTask, Packing.RECEIPTS, null, values);
    }
  }
}
