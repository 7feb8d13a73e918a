package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.plan.EffectiveSettings;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The part of a spout's host that packs its tuples and tracks its messages. It belongs to the
 * executor's thread, except that any thread may emit without an id.
 */
public final class PackedSpout {
  private static final long BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int CALLS_A_CLOCK_READING = 64;

  /** What a message in flight is taken to need, where nothing else limits their number. */
  private static final int BYTES_A_MESSAGE = 512;

  private final Thread executor = Thread.currentThread();
  private final TopologyContext context;
  private final ISpout host;
  private final ISpoutOutputCollector storms;
  private final Sender sender;
  private final Queue<long[]> inbox;
  private final PendingMessages pending;
  private final boolean tracks;
  private final long mostPending;
  private final long timeoutMillis;
  private final AtomicLong acked = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private long periodStart = Time.currentTimeMillis();
  private int burst = 1;
  private int emits;

  private PackedSpout(
      Packing packing,
      EffectiveSettings settings,
      TopologyContext context,
      WorkerLedgers ledgers,
      ISpout host,
      ISpoutOutputCollector storms,
      Queue<long[]> inbox,
      int address) {
    this.context = context;
    this.host = host;
    this.storms = storms;
    this.inbox = inbox;
    sender = new Sender(packing, context, ledgers, new SpoutTransport(storms));
    pending = new PendingMessages(address, Utils.secureRandomLong(), this::settled);
    tracks = settings.hasAckers();
    timeoutMillis = TimeUnit.NANOSECONDS.toMillis(settings.timeoutNanos());
    long spoutsHere =
        context.getThisWorkerTasks().stream()
            .map(context::getComponentId)
            .filter(context.getRawTopology().get_spouts()::containsKey)
            .count();
    mostPending =
        settings.fixedPendingLimit() > 0
            ? settings.fixedPendingLimit()
            : Runtime.getRuntime().maxMemory() / BYTES_A_MESSAGE / spoutsHere;
    context.registerGauge("packed-acked", acked::get);
    context.registerGauge("packed-failed", failed::get);
    EverySecond.run(context, this::settle);
  }

  /**
   * Starts to pack for a spout that is about to be opened.
   *
   * @param context the one that the user's code sees
   * @param host gets the acks and fails, as it does from Storm
   * @return null if the spout must emit Storm's own tuples, since no receipt could reach it
   */
  public static @Nullable PackedSpout start(
      Packing packing,
      EffectiveSettings settings,
      TopologyContext context,
      WorkerLedgers ledgers,
      ISpout host,
      ISpoutOutputCollector storms) {
    PackingWorker worker = PackingWorker.of(context);
    Queue<long[]> inbox = new ConcurrentLinkedQueue<>();
    int address = worker.packs() ? worker.register(inbox) : 0;
    return address == 0
        ? null
        : new PackedSpout(packing, settings, context, ledgers, host, storms, inbox, address);
  }

  /** Acks and fails the messages that have ended. */
  public void settle() {
    // Only those that are there now, since a spout that emits in fail() could keep more coming.
    for (int left = inbox.size(); left > 0; left--) {
      pending.apply(inbox.remove());
    }
    long now = Time.currentTimeMillis();
    if (now - periodStart >= timeoutMillis || now < periodStart) {
      periodStart = now;
      pending.endPeriod();
    }
  }

  private void settled(Object messageId, boolean ack) {
    AtomicLong count = ack ? acked : failed;
    count.setOpaque(count.getPlain() + 1);
    if (ack) {
      host.ack(messageId);
    } else {
      host.fail(messageId);
    }
    if (sender.hooks.any() && ack) {
      new SpoutAckInfo(messageId, context.getThisTaskId(), null).applyOn(context);
    } else if (sender.hooks.any()) {
      new SpoutFailInfo(messageId, context.getThisTaskId(), null).applyOn(context);
    }
  }

  /**
   * Asks the spout for tuples until it has no more, and sends them. A burst is as long as the last
   * one shows to fit in a millisecond, so a spout that blocks for its input is asked only once.
   *
   * @param allowance how many more messages the adaptive limit allows
   */
  public void nextTuples(Runnable nextTuple, int allowance) {
    long ceiling = Math.min(mostPending - storms.getPendingCount(), (long) size() + allowance);
    Outbox outbox = sender.outbox;
    long start = System.nanoTime();
    int flushes = outbox.flushes();
    int calls = 0;
    while (calls < burst && pending.size() < ceiling && outbox.hasRoom()) {
      int emitsBefore = emits;
      nextTuple.run();
      calls++;
      // If the sweeper has been, the spout has blocked, and may do so again.
      if (emits == emitsBefore
          || outbox.flushes() != flushes
          || (calls % CALLS_A_CLOCK_READING == 0 && System.nanoTime() - start > BURST_NANOS)) {
        break;
      }
    }
    if (calls > 0) {
      long fitting = calls * BURST_NANOS / Math.max(1, System.nanoTime() - start);
      burst = Math.clamp(fitting, 1, Math.min(4 * calls, OpenParcel.MOST_TUPLES));
    }
    outbox.flush();
  }

  /** Returns the number of packed messages in flight. */
  public int size() {
    return pending.size();
  }

  /** Returns how an emit is packed, or null if it must go to Storm after a {@link #flush}. */
  public @Nullable Route route(String stream, boolean hasId) {
    return hasId && Thread.currentThread() != executor ? null : sender.route(stream);
  }

  /**
   * Emits a tuple, to a task or {@link Route#BY_GROUPING}, and returns the tasks that it goes to.
   */
  public List<Integer> emit(
      Route route, int to, List<Object> values, @Nullable Object messageId, long stamp) {
    emits++;
    if (messageId == null || !tracks) {
      List<Integer> tasks = sender.emit(route, to, (Anchor) null, values, stamp);
      if (messageId != null) {
        settled(messageId, true);
      }
      return tasks;
    }
    pending.begin();
    List<Integer> tasks = sender.emit(route, to, pending, values, stamp);
    pending.commit(messageId);
    if (tasks.isEmpty()) {
      inbox.add(new long[] {pending.root(), 0});
    }
    return tasks;
  }

  /** Sends all that has been emitted. */
  public void flush() {
    sender.outbox.flush();
  }

  /** Storm tracks no parcel, and its collector is then safe for the sweeper's thread too. */
  private record SpoutTransport(ISpoutOutputCollector storms) implements Transport {
    @Override
    public void sendParcel(List<Object> values, @Nullable Collection<Tuple> anchors) {
      storms.emit(Packing.PARCELS, values, null);
    }

    @Override
    public void sendNote(int channelTask, List<Object> values) {
      throw new UnsupportedOperationException("a spout has no input to report on");
    }
  }
}
