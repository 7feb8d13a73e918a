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
 * <p>Reading the clock is most of the cost, so it is read as seldom as can be. In a bolt whose
 * calls are over in a few microseconds, an ack within {@code execute} counts as made at its end.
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
  private @Nullable Tuple quickTuple;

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
            .computeIfAbsent(id.get_componentId(), source -> new HashMap<>())
            .put(id.get_streamId(), new EdgeMeter(id, context, localTasks, multilang, metrics));
      }
    }
    if (stateful || task.kind() == ComponentKind.WINDOWED) {
      TimedWindows.install(bolt, windows, clock);
    }
  }

  @Override
  public List<Object> stamp(String stream, List<Object> values) {
    return stamper.stamp(stream, values, clock.nanoTime());
  }

  @Override
  public long stampPacked(String stream) {
    stamper.count(stream);
    return clock.toStamp(clock.nanoTime());
  }

  @Override
  public void execute(IBolt bolt, Tuple input) {
    long start = clock.nanoTime();
    EdgeMeter edge = edgeOf(input);
    if (edge == null) {
      ticks.begin(start);
      callStart.setOpaque(start);
      bolt.execute(input);
      ticks.end(endCall(start));
      return;
    }
    Tuple given = receive(input, edge, start);
    if (multilang) {
      bolt.execute(given);
      return;
    }
    boolean ackCountsAtEnd = quick && !stateful;
    quickTuple = ackCountsAtEnd ? given : null;
    callStart.setOpaque(start);
    bolt.execute(given);
    long end = endCall(start);
    edge.recordExecute(end - start, end);
    if (ackCountsAtEnd && quickTuple == null) {
      edge.recordTimeToAck(end - start, end);
    }
    quickTuple = null;
    quick = end - start < QUICK_CALL_NANOS;
  }

  private long endCall(long start) {
    long end = clock.nanoTime();
    callStart.setOpaque(IDLE);
    executeNanos.setRelease(executeNanos.getPlain() + end - start);
    return end;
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

  private Tuple receive(Tuple input, EdgeMeter edge, long now) {
    if (input instanceof PackedTuple packed) {
      packed.startedAt(now);
      if (edge.isStamped()) {
        edge.recordDelay(
            clock.toStamp(now) - packed.stamp(), localTasks.get(input.getSourceTask()), now);
      }
      return packed;
    }
    List<Object> values = input.getValues();
    long delay = 0;
    if (edge.isStamped()) {
      delay = clock.toStamp(now) - StampedValues.stampOf(values);
      edge.recordDelay(delay, localTasks.get(input.getSourceTask()), now);
      values = StampedValues.strip(values);
    }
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
  @SuppressWarnings("ReferenceEquality")
  public void settled(Tuple held, boolean acked) {
    if (!acked) {
      failed.inc();
    }
    if (Thread.currentThread() == executor && held == quickTuple) {
      quickTuple = null;
    } else if (held instanceof TimedTuple timed) {
      recordSettled(timed.edge(), timed.delay(), timed.start());
    } else if (held instanceof PackedTuple packed) {
      EdgeMeter edge = find(packed);
      if (edge != null) {
        long start = packed.startedAt();
        recordSettled(edge, multilang ? clock.toStamp(start) - packed.stamp() : 0, start);
      }
    }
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
