package io.stormtune.internal.pacing;

import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.plan.EffectiveSettings;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import org.apache.storm.task.TopologyContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells one spout task's host how many messages may go. It belongs to the spout's thread. */
public final class Pacer {
  private static final Logger LOG = LoggerFactory.getLogger(Pacer.class);
  private static final int LEAST_START = 4;

  /** The part of a worker's heap that the messages of all its spout tasks may take. */
  private static final double HEAP_SHARE = 0.25;

  private static final Duration SHORTEST_LOOK = Duration.ofMillis(10);

  /** Reading a ledger takes a fraction of a microsecond, so this keeps it under 1% of the time. */
  private static final long LOOK_NANOS_PER_TASK = 50_000;

  private final String spoutId;
  private final PendingLimit limit;
  private boolean toldOfMissingIds;

  /** Starts at {@code now}, on the clock that later calls will use. */
  public Pacer(
      Pacing pacing,
      EffectiveSettings settings,
      TopologyContext context,
      WorkerLedgers ledgers,
      long now) {
    List<Downstream.Bolt> bolts =
        pacing.downstream().stream()
            .map(id ->
                new Downstream.Bolt(
                    context.getComponentTasks(id),
                    pacing.routed().contains(id),
                    pacing.opaque().contains(id)))
            .toList();
    IntSummaryStatistics tasks =
        bolts.stream().mapToInt(bolt -> bolt.tasks().size()).summaryStatistics();
    this.spoutId = context.getThisComponentId();
    int spoutTasks = context.getComponentTasks(spoutId).size();
    PendingLimit.Terms terms =
        new PendingLimit.Terms(
            firstLimit(Math.max(0, tasks.getMax()), spoutTasks),
            settings.messageTimeout(),
            (long) (HEAP_SHARE * Runtime.getRuntime().maxMemory() / spoutTasksInWorker(context)),
            spoutTasks,
            SHORTEST_LOOK.plusNanos(LOOK_NANOS_PER_TASK * tasks.getSum()));
    this.limit = new PendingLimit(terms, () -> new Downstream(bolts, ledgers::readingOf), now);
    context.registerGauge("pending-limit", limit::current);
  }

  /** Enough to occupy the widest bolt. The spout's tasks share it, so each takes its part. */
  static int firstLimit(int widestBolt, int spoutTasks) {
    return Math.max(1, Math.max(LEAST_START, 2 * widestBolt) / spoutTasks);
  }

  private static long spoutTasksInWorker(TopologyContext context) {
    Set<String> spouts = context.getRawTopology().get_spouts().keySet();
    return context.getThisWorkerTasks().stream()
        .filter(task -> spouts.contains(context.getComponentId(task)))
        .count();
  }

  /** Returns the limit. Any thread may ask. */
  public int limit() {
    return limit.current();
  }

  /** Returns how many more messages may be emitted now. */
  public int allowance(long now) {
    return limit.allowance(now);
  }

  /** Counts a message that was emitted with an id. */
  public void emitted(List<Object> values) {
    limit.emitted(values);
  }

  /** Learns of a tuple that no limit can hold back. */
  public void emittedWithoutId(String stream) {
    if (!toldOfMissingIds) {
      toldOfMissingIds = true;
      LOG.warn(
          "Spout '{}' emits on stream '{}' without message ids, so a pending limit cannot apply"
              + " to those tuples. Emit with an id to keep queues short.",
          spoutId,
          stream);
    }
  }

  /** Counts a message that has come back. Storm does not say whether a failure was a timeout. */
  public void settled(boolean acked) {
    limit.settled(acked);
  }
}
