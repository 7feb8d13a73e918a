package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.plan.EffectiveSettings;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.storm.hooks.info.BoltAckInfo;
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
  private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int PROMPT_SENDS_A_MILLISECOND = 4;

  private final Thread executor = Thread.currentThread();
  private final TopologyContext context;
  private final IOutputCollector storms;
  private final Sender sender;
  private final Outbox outbox;
  private final Unpacker unpacker;
  private final boolean hasAckers;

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
    sender = new Sender(packing, context, ledgers, new BoltTransport(storms));
    outbox = sender.outbox;
    unpacker = new Unpacker(context, ledgers, storms, sender, bolt);
    hasAckers = new EffectiveSettings(context.getConf()).hasAckers();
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
    unpacker.execute(input);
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
    if (sender.hooks.any() && hasAckers) {
      new BoltAckInfo(tuple, context.getThisTaskId(), TaskHooks.NOT_TIMED).applyOn(context);
    }
  }

  public void fail(PackedTuple tuple) {
    tuple.failed = true;
    addReceipts(tuple, RootId.FAIL);
    if (tuple.carrier != null) {
      storms.fail(tuple.carrier);
    }
    if (sender.hooks.any() && hasAckers) {
      new BoltFailInfo(tuple, context.getThisTaskId(), TaskHooks.NOT_TIMED).applyOn(context);
    }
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
    AckLog open = Thread.currentThread() == executor ? unpacker.openLog() : null;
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
        for (int i = 0; i < tuple.anchors.size(); i++) {
          outbox.addReceipt(tuple.anchors.root(i) | verdict, tuple.anchors.edge(i) ^ children);
        }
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
