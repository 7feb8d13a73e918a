package io.stormtune.metrics.internal.aggregate;

import io.stormtune.metrics.internal.meter.TaskSample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.storm.metric.api.IMetricsConsumer;

/**
 * The recent samples of a topology, and a thinner history of its delays. It is told the time, and
 * any thread may call it.
 */
public final class SampleWindow {
  public static final int HISTORY_POINTS = 360;
  private static final Duration SUSTAINED = Duration.ofSeconds(10);
  private static final Duration LATEST = Duration.ofSeconds(3);

  private final TopologyLayout layout;
  private final Duration period;
  private final Duration length;
  private final Instant opened;
  private final BitSet heard = new BitSet();
  private final Deque<SampleBatch> batches = new ArrayDeque<>();
  private final Map<String, Deque<Figures.Point>> history = new HashMap<>();

  /** Keeps each sample for at least {@code length}. */
  SampleWindow(TopologyLayout layout, Duration period, Duration length, Instant now) {
    this.layout = layout;
    this.period = period;
    this.length = length;
    this.opened = now;
    batches.add(new SampleBatch(now));
  }

  public synchronized void add(IMetricsConsumer.TaskInfo task, TaskSample sample, Instant now) {
    advance(now);
    heard.set(task.srcTaskId);
    batches.getLast().add(task, sample);
  }

  /** Returns the figures of the whole window, and those of its last few samples. */
  public synchronized Observation observe(Instant now) {
    advance(now);
    Map<String, List<Figures.Point>> points = new HashMap<>();
    history.forEach((bolt, closed) -> points.put(bolt, new ArrayList<>(closed)));
    batches
        .getLast()
        .points()
        .forEach((bolt, point) -> points.computeIfAbsent(bolt, _ -> new ArrayList<>()).add(point));
    boolean full = !now.isBefore(opened.plus(length));
    IntPredicate expected = task -> full || heard.get(task);
    Figures whole = new FigureCalculator(layout, List.copyOf(batches), points, expected).figures();
    Figures sustained = last(SUSTAINED, now, expected);
    // With samples this far apart, both short spans come to the same two rounds.
    boolean same = period.multipliedBy(2).compareTo(SUSTAINED) >= 0;
    return new Observation(
        layout, whole, sustained, same ? sustained : last(LATEST, now, expected));
  }

  /** Covers two rounds of samples at least, so that a task that is late with one is still heard. */
  private Figures last(Duration least, Instant now, IntPredicate expected) {
    Duration span = Collections.max(List.of(least, period.multipliedBy(2)));
    Instant from = now.minus(span).minus(period.dividedBy(2));
    List<SampleBatch> recent =
        batches.stream().filter(batch -> batch.start().isAfter(from)).toList();
    return new FigureCalculator(layout, recent, Map.of(), expected).figures();
  }

  private void advance(Instant now) {
    SampleBatch last = batches.getLast();
    long periods = Duration.between(last.start(), now).dividedBy(period);
    if (periods < 1) {
      return;
    }
    last.points().forEach(this::remember);
    batches.add(new SampleBatch(last.start().plus(period.multipliedBy(periods))));
    Instant oldest = now.minus(length).minus(period);
    batches.removeIf(batch -> !batch.start().isAfter(oldest));
  }

  private void remember(String bolt, Figures.Point point) {
    Deque<Figures.Point> points = history.computeIfAbsent(bolt, _ -> new ArrayDeque<>());
    if (points.size() == HISTORY_POINTS) {
      points.removeFirst();
    }
    points.add(point);
  }
}
