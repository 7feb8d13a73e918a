package io.stormtune.metrics.internal.stamp;

import io.stormtune.internal.plan.Edge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Grouping;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The sending side of a task: stamps what it emits on stamped streams, and counts it. */
public final class Stamper {
  private final StampClock clock;
  private final Thread executor = Thread.currentThread();
  private final Map<String, EmitCount> emitted = new HashMap<>();
  private final @Nullable EmitCount ofDefaultStream;
  private final boolean copiesValues;

  /** The emits on one stream. The executor, which makes nearly all, needs no atomic update. */
  private static final class EmitCount {
    final AtomicLong byExecutor = new AtomicLong();
    final LongAdder byOthers = new LongAdder();
    long sampled;
  }

  /** Refuses a topology in which user code would see the stamps of this task. */
  public Stamper(Map<String, Object> conf, TopologyContext context, StampClock clock) {
    this.clock = clock;
    // The event logger nests the list in a tuple of its own, where Kryo must know its class.
    this.copiesValues = StormCommon.hasEventLoggers(conf);
    for (String stream : context.getThisStreams()) {
      if (Stamps.isStamped(context.getThisOutputFields(stream))) {
        emitted.put(stream, new EmitCount());
      }
    }
    this.ofDefaultStream = emitted.get(Utils.DEFAULT_STREAM_ID);
    context
        .getThisTargets()
        .forEach((stream, receivers) -> {
          if (emitted.containsKey(stream)) {
            receivers.forEach(
                (receiver, grouping) -> requireHidden(context, stream, receiver, grouping));
          }
        });
  }

  private static void requireHidden(
      TopologyContext context, String stream, String receiver, Grouping grouping) {
    String sender = context.getThisComponentId();
    String edge = "stream '" + stream + "' from '" + sender + "' to '" + receiver + "'";
    if (!Stamps.isMeasured(context.getComponentCommon(receiver))) {
      throw new IllegalStateException(
          edge
              + " is stamped, but '"
              + receiver
              + "' is not wrapped and would see an extra field. Wrap '"
              + receiver
              + "' too, or wrap '"
              + sender
              + "' with wrapLast, which does not stamp,"
              + " or use QueueDelay.instrument(topology)");
    }
    if (StampHidingGrouping.wouldSeeStamp(new Edge(sender, stream, receiver, grouping))) {
      throw new IllegalStateException(
          edge
              + " is stamped, and its custom grouping would see an extra field."
              + " Use QueueDelay.instrument(topology), which hides the stamp from groupings");
    }
  }

  /** Returns what to emit in place of {@code values}, which the task emits at {@code nanoTime}. */
  public List<Object> stamp(String stream, List<Object> values, long nanoTime) {
    if (!count(stream)) {
      return values;
    }
    List<Object> stamped = new StampedValues(values, clock.toStamp(nanoTime));
    return copiesValues ? new ArrayList<>(stamped) : stamped;
  }

  /** Counts an emit, on any thread, and returns whether its stream is stamped. */
  public boolean count(String stream) {
    EmitCount count =
        stream.equals(Utils.DEFAULT_STREAM_ID) ? ofDefaultStream : emitted.get(stream);
    if (count == null) {
      return false;
    }
    if (Thread.currentThread() == executor) {
      count.byExecutor.setOpaque(count.byExecutor.getPlain() + 1);
    } else {
      count.byOthers.increment();
    }
    return true;
  }

  /** Returns the emits on each stamped stream since the last call. */
  public synchronized Map<String, Long> takeCounts() {
    Map<String, Long> counts = new HashMap<>();
    emitted.forEach((stream, count) -> {
      long total = count.byExecutor.getOpaque() + count.byOthers.sum();
      counts.put(stream, total - count.sampled);
      count.sampled = total;
    });
    return counts;
  }
}
