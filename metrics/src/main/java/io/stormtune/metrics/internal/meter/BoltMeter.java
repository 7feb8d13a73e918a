package io.stormtune.metrics.internal.meter;

import io.stormtune.metrics.internal.stamp.StampClock;
import io.stormtune.metrics.internal.stamp.StampedValues;
import io.stormtune.metrics.internal.stamp.Stamps;
import io.stormtune.metrics.internal.stamp.UnstampedContext;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;

/**
 * Measures one task of a bolt. Only {@link #settled} may be called from outside the executor's
 * thread.
 */
public final class BoltMeter {
  private final BoltKind kind;
  private final StampClock clock;
  private final UnstampedContext unstamped;
  private final BitSet localTasks = new BitSet();
  private final Map<String, Map<String, EdgeMeter>> edges = new HashMap<>();
  private final TaskMetrics.Tally failed;

  private long executeNanos;

  // A multilang bolt's process. Guarded by this.
  private long processNanos;
  private long processFreeAt;

  public BoltMeter(
      BoltKind kind, TopologyContext context, UnstampedContext unstamped, TaskMetrics instruments) {
    this.kind = kind;
    this.clock = instruments.clock();
    this.unstamped = unstamped;
    this.failed = instruments.counter("failed");
    this.processFreeAt = clock.nanoTime();
    context.getThisWorkerTasks().stream().filter(task -> task >= 0).forEach(localTasks::set);
    for (GlobalStreamId id : context.getThisSources().keySet()) {
      if (!Stamps.isStormsOwn(id.get_streamId())) {
        edges
            .computeIfAbsent(id.get_componentId(), source -> new HashMap<>())
            .put(
                id.get_streamId(),
                new EdgeMeter(id, context, localTasks, kind == BoltKind.MULTILANG, instruments));
      }
    }
  }

  /**
   * Has {@code bolt} execute {@code input} without its stamp, and returns the latest reading of the
   * clock.
   */
  public long execute(IBolt bolt, Tuple input) {
    long start = clock.nanoTime();
    Map<String, EdgeMeter> streams = edges.get(input.getSourceComponent());
    EdgeMeter edge = streams == null ? null : streams.get(input.getSourceStreamId());
    bolt.execute(edge == null ? input : receive(input, edge, start));
    if (kind == BoltKind.MULTILANG) {
      return start;
    }
    long end = clock.nanoTime();
    executeNanos += end - start;
    if (edge != null) {
      edge.recordExecute(end - start, end);
    }
    return end;
  }

  private Tuple receive(Tuple input, EdgeMeter edge, long now) {
    List<Object> values = input.getValues();
    long delay = 0;
    if (edge.isStamped()) {
      delay = clock.toStamp(now) - StampedValues.stampOf(values);
      edge.recordDelay(delay, localTasks.get(input.getSourceTask()), now);
      values = StampedValues.strip(values);
    }
    if (kind != BoltKind.HOLDING && input instanceof TupleImpl original) {
      return new TimedTuple(original, values, unstamped, edge, delay, now);
    }
    return edge.isStamped() ? unstamped.copyOf(input, values) : input;
  }

  /** Notes that the bolt has acked or failed {@code tuple}. */
  public void settled(Tuple tuple, boolean acked) {
    if (!acked) {
      failed.inc();
    }
    if (tuple instanceof TimedTuple timed) {
      long now = clock.nanoTime();
      timed.edge().recordTimeToAck(now - timed.start(), now);
      if (kind == BoltKind.MULTILANG) {
        processFinished(timed, now);
      }
    }
  }

  /** The process turned to this tuple when it had both got it and finished the one before. */
  private synchronized void processFinished(TimedTuple tuple, long now) {
    long queued = Math.max(0, processFreeAt - tuple.start());
    long worked = now - tuple.start() - queued;
    processFreeAt = now;
    processNanos += worked;
    tuple.edge().recordMultilangDelay(tuple.delay() + queued, now);
    tuple.edge().recordExecute(worked, now);
  }

  public synchronized TaskSample.Work takeSample() {
    long busyNanos = executeNanos + processNanos;
    executeNanos = 0;
    processNanos = 0;
    List<TaskSample.Input> inputs =
        edges.values().stream()
            .flatMap(streams -> streams.values().stream())
            .map(EdgeMeter::takeSample)
            .toList();
    return new TaskSample.BoltWork(kind, busyNanos, failed.takeUnsent(), inputs);
  }
}
