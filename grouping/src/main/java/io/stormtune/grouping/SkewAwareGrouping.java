package io.stormtune.grouping;

import io.stormtune.internal.plan.Serialization;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Routes by key like {@code fieldsGrouping}, but splits keys to keep the load even, so the
 * receiver's results must be mergeable.
 *
 * <pre>{@code
 * builder.setBolt("store", sink, 16).customGrouping("events", SkewAwareGrouping.on("page"));
 * }</pre>
 *
 * <p>Each key has one owner, and nearly all keys go nowhere else. But <b>any key may be split</b>,
 * at any time. Counts, sums, maxima and set unions survive that; order by key, last write wins and
 * joins do not. {@link TwoStageAggregation} does the merging inside a topology.
 *
 * <p>Equal keys have the same owner in every JVM. Arrays, lists, sets, maps and records count by
 * their contents, enums by name, and whole numbers by value whatever their type. Any other class
 * needs a {@code hashCode} that is the same in every JVM, as it does for {@code fieldsGrouping}.
 *
 * <p>Each tuple goes to exactly one task. Storm gives each sending executor a copy of its own, for
 * one thread at a time; emitting from several at once harms only the balance.
 */
public final class SkewAwareGrouping implements CustomStreamGrouping {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(SkewAwareGrouping.class);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

  /** Gaps between samples are random, since a fixed one could keep step with the stream. */
  private static final int LONGEST_SAMPLE_GAP = 64;

  private final KeyFields key;
  private final long reportNanos;
  private final @Nullable Listener listener;

  private transient GlobalStreamId stream;
  private transient int[] positions;
  private transient List<List<Integer>> targets;
  private transient Router router;
  private transient HotKeySample sample;
  private transient SplittableRandom gaps;
  private transient int untilSample;
  private transient long lastReport;

  private SkewAwareGrouping(KeyFields key, Duration interval, @Nullable Listener listener) {
    this.key = key;
    this.reportNanos = TimeUnit.NANOSECONDS.convert(interval);
    this.listener = listener;
  }

  /** Returns a grouping on the key that these fields make up. */
  public static SkewAwareGrouping on(String... fields) {
    return new SkewAwareGrouping(KeyFields.of(fields), LOG_INTERVAL, null);
  }

  /** Returns a grouping on the key that these fields make up. */
  public static SkewAwareGrouping on(Fields fields) {
    return on(fields.toList().toArray(String[]::new));
  }

  /**
   * Returns a grouping like this one in which each sender, while it is emitting, tells a listener
   * its {@link #hotKeys()} at this interval. With or without one, they are logged at {@code DEBUG}.
   */
  public SkewAwareGrouping reportingEvery(Duration interval, Listener listener) {
    Objects.requireNonNull(listener, "listener must not be null");
    if (interval.isNegative() || interval.isZero()) {
      throw new IllegalArgumentException("interval must be positive, but was " + interval);
    }
    Serialization.requireSerializable(listener, "the listener");
    return new SkewAwareGrouping(key, interval, listener);
  }

  /**
   * Returns the keys that this copy is splitting and that bring about half a task's fair share or
   * more, the hottest first. A topology routes with copies, which {@link #reportingEvery} reaches.
   *
   * @throws IllegalStateException if this copy has not been prepared
   */
  public List<HotKey> hotKeys() {
    if (sample == null) {
      throw new IllegalStateException(
          "this grouping routes nothing, as Storm runs copies of it: use reportingEvery");
    }
    return sample.hotKeys();
  }

  @Override
  public void prepare(
      WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targetTasks) {
    if (targetTasks.isEmpty()) {
      throw new IllegalArgumentException(this + " has no tasks to send to");
    }
    int senders = context.getComponentTasks(stream.get_componentId()).size();
    this.stream = stream;
    positions = key.positionsIn(context.getComponentOutputFields(stream), stream);
    targets = targetTasks.stream().sorted().map(List::of).toList();
    router = new Router(targets.size(), senders);
    sample = new HotKeySample(router, targets.size(), positions);
    gaps = new SplittableRandom(0);
    lastReport = System.nanoTime();
  }

  @Override
  public List<Integer> chooseTasks(int taskId, List<Object> values) {
    long hash = KeyKind.hashOf(values, positions);
    int task = router.route(hash);
    if (--untilSample < 0) {
      untilSample = gaps.nextInt(LONGEST_SAMPLE_GAP);
      sample.add(hash, values);
      if (listener != null || LOG.isDebugEnabled()) {
        reportIfDue(taskId);
      }
    }
    return targets.get(task);
  }

  @Override
  public String toString() {
    return "SkewAwareGrouping on " + key.names();
  }

  private void reportIfDue(int taskId) {
    long now = System.nanoTime();
    if (now - lastReport < reportNanos) {
      return;
    }
    lastReport = now;
    try {
      List<HotKey> hotKeys = hotKeys();
      LOG.debug(
          "Task {} of '{}' splits these keys of stream '{}': {}",
          taskId,
          stream.get_componentId(),
          stream.get_streamId(),
          hotKeys);
      if (listener != null) {
        listener.onHotKeys(hotKeys);
      }
    } catch (RuntimeException e) {
      LOG.warn("Task {} could not report its hot keys", taskId, e);
    }
  }

  /** Hears of hot keys on a sender's own thread, inside {@code emit}, so it should be quick. */
  @FunctionalInterface
  public interface Listener extends Serializable {
    /** Takes the keys, the hottest first. The list is empty if the sender splits no hot key. */
    void onHotKeys(List<HotKey> hotKeys);
  }
}
