package io.stormtune.internal.pacing;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.plan.EffectiveSettings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.storm.task.TopologyContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells one spout task's host how many messages may go. It belongs to the spout's thread. */
public final class Pacer {
  private static final Logger LOG = LoggerFactory.getLogger(Pacer.class);
  private static final int LEAST_START = 8;

  private final String spoutId;
  private final PendingLimit limit;
  private final long wallClockOffset;
  private boolean toldOfMissingIds;

  /** Starts at {@code now}, on the clock that later calls will use. */
  public Pacer(
      Pacing pacing,
      EffectiveSettings settings,
      TopologyContext context,
      WorkerLedgers ledgers,
      long now) {
    Set<String> downstream = pacing.downstream();
    List<Ledger[]> nearby = downstream.stream().map(ledgers::ofComponent).toList();
    boolean allInSight =
        !pacing.feedsMultilang() && downstream.stream().allMatch(ledgers::hasAllTasksOf);
    this.spoutId = context.getThisComponentId();
    this.wallClockOffset = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - now;
    this.limit =
        new PendingLimit(
            tuplesToOccupyWidestBolt(context, downstream),
            settings.messageTimeout(),
            () -> Activity.of(nearby, allInSight));
    context.registerGauge("pending-limit", limit::current);
  }

  /** The spout's tasks share the bolts, so each takes its part. */
  private static int tuplesToOccupyWidestBolt(TopologyContext context, Set<String> bolts) {
    int widest =
        bolts.stream().mapToInt(id -> context.getComponentTasks(id).size()).max().orElse(1);
    int spoutTasks = context.getComponentTasks(context.getThisComponentId()).size();
    return Math.max(2, Math.max(LEAST_START, 2 * widest) / spoutTasks);
  }

  /** Returns the limit. Any thread may ask. */
  public int limit() {
    return limit.current();
  }

  /** Returns how many more messages may be emitted now. */
  public int allowance(long now) {
    return limit.admits(now + wallClockOffset) ? limit.room() : 0;
  }

  /** Counts a message that was emitted with an id. */
  public void emitted(List<Object> values) {
    limit.emitted();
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
