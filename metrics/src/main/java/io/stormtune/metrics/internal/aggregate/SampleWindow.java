package io.stormtune.metrics.internal.aggregate;

import io.stormtune.metrics.internal.meter.TaskSample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.metric.api.IMetricsConsumer;

/**
 * The recent samples of a topology, and a thinner history of its delays. It is told the time, and
 * any thread may call it.
 */
public final class SampleWindow {
  public static final int HISTORY_POINTS = 360;

  private final TopologyLayout shape;
  private final Duration slotLength;
  private final Duration length;
  private final Instant opened;
  private final Deque<SampleBatch> slots = new ArrayDeque<>();
  private final Map<String, Deque<Figures.Point>> history = new HashMap<>();

  /** Keeps each sample for at least {@code length}. */
  public SampleWindow(TopologyLayout shape, Duration slotLength, Duration length, Instant now) {
    this.shape = shape;
    this.slotLength = slotLength;
    this.length = length;
    this.opened = now;
    slots.add(new SampleBatch(now));
  }

  public synchronized void add(IMetricsConsumer.TaskInfo task, TaskSample sample, Instant now) {
    advance(now);
    slots.getLast().add(task, sample);
  }

  public synchronized Figures figures(Instant now) {
    advance(now);
    Map<String, List<Figures.Point>> points = new HashMap<>();
    history.forEach((bolt, closed) -> points.put(bolt, new ArrayList<>(closed)));
    slots
        .getLast()
        .points()
        .forEach((bolt, point) -> points.computeIfAbsent(bolt, id -> new ArrayList<>()).add(point));
    boolean full = !now.isBefore(opened.plus(length));
    return new FigureCalculator(shape, List.copyOf(slots), points, full).figures();
  }

  private void advance(Instant now) {
    SampleBatch last = slots.getLast();
    long elapsedSlots = Duration.between(last.start(), now).dividedBy(slotLength);
    if (elapsedSlots < 1) {
      return;
    }
    last.points().forEach(this::remember);
    slots.add(new SampleBatch(last.start().plus(slotLength.multipliedBy(elapsedSlots))));
    Instant oldest = now.minus(length).minus(slotLength);
    slots.removeIf(slot -> !slot.start().isAfter(oldest));
  }

  private void remember(String bolt, Figures.Point point) {
    Deque<Figures.Point> points = history.computeIfAbsent(bolt, id -> new ArrayDeque<>());
    if (points.size() == HISTORY_POINTS) {
      points.removeFirst();
    }
    points.add(point);
  }
}
