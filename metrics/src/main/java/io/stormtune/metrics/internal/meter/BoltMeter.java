package io.stormtune.metrics.internal.meter;

import io.stormtune.internal.host.HostedTask;
import io.stormtune.internal.host.Probe;
import io.stormtune.internal.ledger.LedgerReading;
import io.stormtune.internal.packing.PackedTuple;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.Names;
import io.stormtune.metrics.internal.stamp.StampedValues;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.jspecify.annotations.Nullable;

/**
 * Measures one task of a bolt.
 *
 * <p>In a bolt whose calls are over in a few microseconds, an ack within {@code execute} counts as
 * made at its end. A call that the {@link ThriftyClock} does not time counts as long as the last
 * quick one that it did.
 */
final class BoltMeter extends TaskMeter implements Probe.OfBolt {
  private static final long IDLE = Long.MIN_VALUE;
  private static final long LONG_CALL_NANOS = 1_000_000_000;
  private static final long QUICK_CALL_NANOS = 5_000;

  private final boolean multilang;
  private final boolean stateful;
  private final BitSet localTasks = new BitSet();
  private final Map<String, Map<String, EdgeMeter>> edges = new HashMap<>();
  private final TaskMetrics.Tally failed;
  private final OutcomeMeter outcomes = new OutcomeMeter();
  private final PlainCopies copies = new PlainCopies();
  private final RunTimer ticks = new RunTimer();
  private final RunTimer windows = new RunTimer();

  // Written by the executor's thread alone.
  private final AtomicLong callStart = new AtomicLong(IDLE);
  private final AtomicLong executeNanos = new AtomicLong();
  private @Nullable EdgeMeter lastEdge;
  private boolean quick;
  private long quickCallNanos;
  private int quickAcks;

  // Guarded by this.
  private long processNanos;
  private long processFreeAt;
  private long sampledBusyNanos;

  BoltMeter(HostedTask task, IBolt bolt, OutputCollector collector) {
    super(task, collector);
    TopologyContext context = task.context();
    this.multilang = task.kind() == ComponentKind.MULTILANG;
    this.stateful = task.kind() == ComponentKind.STATEFUL;
    this.failed = metrics.counter("failed");
    this.processFreeAt = clock.nanoTime();
    context.getThisWorkerTasks().stream().filter(id -> id >= 0).forEach(localTasks::set);
    for (GlobalStreamId id : context.getThisSources().keySet()) {
      if (!Names.isStormsOwn(id.get_streamId())) {
        edges
            .computeIfAbsent(id.get_componentId(), _ -> new HashMap<>())
            .put(id.get_streamId(), new EdgeMeter(id, context, localTasks, multilang, metrics));
      }
    }
    if (stateful || task.kind() == ComponentKind.WINDOWED) {
      TimedWindows.install(bolt, windows, clock);
    }
  }

  @Override
  public List<Object> stamp(String stream, List<Object> values) {
    return stamper.stamp(stream, values, timeOfEmit());
  }

  @Override
  public long stampPacked(String stream) {
    stamper.count(stream);
    return clock.toStamp(timeOfEmit());
  }

  private long timeOfEmit() {
    return Thread.currentThread() == executor && quick ? executorsClock.now() : clock.nanoTime();
  }

  @Override
  public void execute(IBolt bolt, Tuple input) {
    EdgeMeter edge = edgeOf(input);
    if (edge == null) {
      executeTick(bolt, input);
      return;
    }
    long start = executorsClock.step();
    long delay = 0;
    if (edge.isStamped()) {
      long stamp =
          input instanceof PackedTuple packed
              ? packed.stamp()
              : StampedValues.stampOf(input.getValues());
      if (stamp > clock.toStamp(start)) {
        // The clock may have repeated a reading from before the executor waited for this tuple.
        start = executorsClock.read();
      }
      delay = clock.toStamp(start) - stamp;
      edge.recordDelay(delay, localTasks.get(input.getSourceTask()), start);
    }
    Tuple given = receive(input, edge, delay, start);
    if (multilang) {
      bolt.execute(given);
    } else {
      executeTimed(bolt, given, edge, start);
    }
  }

  private void executeTimed(IBolt bolt, Tuple input, EdgeMeter edge, long start) {
    callStart.setOpaque(start);
    bolt.execute(input);
    // If an emit has had to read the clock, time has passed in this call.
    boolean untimed = quick && executorsClock.repeats() && executorsClock.now() == start;
    long nanos = untimed ? quickCallNanos : executorsClock.read() - start;
    endCall(nanos);
    edge.recordExecute(nanos, start + nanos);
    for (; quickAcks > 0; quickAcks--) {
      edge.recordTimeToAck(nanos, start + nanos);
    }
    if (!untimed) {
      quick = nanos < QUICK_CALL_NANOS;
      quickCallNanos = quick ? nanos : quickCallNanos;
    }
  }

  private void executeTick(IBolt bolt, Tuple tick) {
    long start = executorsClock.read();
    quick = false;
    ticks.begin(start);
    callStart.setOpaque(start);
    bolt.execute(tick);
    long end = executorsClock.read();
    endCall(end - start);
    ticks.end(end);
  }

  private void endCall(long nanos) {
    callStart.setOpaque(IDLE);
    executeNanos.setRelease(executeNanos.getPlain() + nanos);
  }

  /** Returns null for ticks, and for the rest of what Storm sends for itself. */
  private @Nullable EdgeMeter edgeOf(Tuple input) {
    EdgeMeter edge = lastEdge;
    if (edge == null || !edge.measures(input)) {
      edge = find(input);
      lastEdge = edge;
    }
    return edge;
  }

  private @Nullable EdgeMeter find(Tuple input) {
    return edges.getOrDefault(input.getSourceComponent(), Map.of()).get(input.getSourceStreamId());
  }

  /** Returns the tuple as the bolt is to see it. */
  private Tuple receive(Tuple input, EdgeMeter edge, long delay, long now) {
    if (input instanceof PackedTuple packed) {
      packed.startedAt(now);
      return packed;
    }
    List<Object> values =
        edge.isStamped() ? StampedValues.strip(input.getValues()) : input.getValues();
    if (!stateful && input instanceof TupleImpl original) {
      return new TimedTuple(original, values, unstamped, edge, delay, now);
    }
    return edge.isStamped() ? copies.of(input, unstamped.copyOf(input, values)) : input;
  }

  @Override
  public Tuple original(Tuple held) {
    return stateful ? copies.original(held) : TimedTuple.original(held);
  }

  @Override
  public void settled(Tuple held, boolean acked) {
    if (!acked) {
      failed.inc();
    }
    if (held instanceof TimedTuple timed && !countsAtEnd(timed.start())) {
      recordSettled(timed.edge(), timed.delay(), timed.start());
    } else if (held instanceof PackedTuple packed && !countsAtEnd(packed.startedAt())) {
      EdgeMeter edge = find(packed);
      if (edge != null) {
        long start = packed.startedAt();
        recordSettled(edge, multilang ? clock.toStamp(start) - packed.stamp() : 0, start);
      }
    }
  }

  /** Takes the ack of a tuple that began with the present call, if that is likely to be quick. */
  private boolean countsAtEnd(long start) {
    if (Thread.currentThread() != executor || !quick || start != callStart.getPlain()) {
      return false;
    }
    quickAcks++;
    return true;
  }

  private void recordSettled(EdgeMeter edge, long delay, long start) {
    long now = clock.nanoTime();
    edge.recordTimeToAck(now - start, now);
    if (multilang) {
      processFinished(edge, delay, start, now);
    }
  }

  /** The process turned to this tuple when it had both got it and finished the one before. */
  private synchronized void processFinished(EdgeMeter edge, long delay, long start, long now) {
    long queued = Math.max(0, processFreeAt - start);
    long worked = now - start - queued;
    processFreeAt = now;
    processNanos += worked;
    edge.recordMultilangDelay(delay + queued, now);
    edge.recordExecute(worked, now);
  }

  @Override
  public void errorReported(Throwable error) {
    outcomes.errorReported(error);
  }

  @Override
  TaskSample.Work takeSample(long now, long nanos) {
    long finished = executeNanos.getAcquire();
    long start = callStart.getOpaque();
    long inCall = start == IDLE ? 0 : Math.max(0, now - start);
    LedgerReading reading = task.ledger().read();
    return new TaskSample.BoltWork(
        takeBusyNanos(finished + inCall),
        outcomes.takeOutcomes(reading),
        ticks.take(now),
        windows.take(now),
        outcomes.takeStore(reading),
        inCall >= LONG_CALL_NANOS ? new TaskSample.Call(inCall, frame()) : null,
        edges.values().stream()
            .flatMap(streams -> streams.values().stream())
            .map(EdgeMeter::takeSample)
            .toList());
  }

  private synchronized long takeBusyNanos(long executorsTotal) {
    long busy = Math.max(0, executorsTotal + processNanos - sampledBusyNanos);
    sampledBusyNanos += busy;
    return busy;
  }
}
