package io.stormtune.metrics.internal.meter;

import io.stormtune.batch.TaskClock;
import io.stormtune.internal.host.HostedTask;
import io.stormtune.internal.host.Probe;
import io.stormtune.metrics.internal.stamp.StampClock;
import io.stormtune.metrics.internal.stamp.Stamper;
import io.stormtune.metrics.internal.stamp.UnstampedContext;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** What the meters of spouts and bolts have in common. It is made on the executor's thread. */
abstract class TaskMeter implements Probe.OfTask {
  private static final int LONGEST_TEXT = 300;
  private static final Pattern PLATFORM = Pattern.compile("(java|javax|jdk|sun)\\.");

  final HostedTask task;
  final TaskMetrics metrics;
  final StampClock clock;
  final ThriftyClock executorsClock;
  final Stamper stamper;
  final UnstampedContext unstamped;
  final Thread executor = Thread.currentThread();
  private final @Nullable OutputCollector collector;
  private volatile @Nullable Sampler sampler;

  /**
   * {@code collector} is Storm's own for a bolt, and null for a spout, whose collector only its
   * executor may use.
   */
  TaskMeter(HostedTask task, @Nullable OutputCollector collector) {
    this.task = task;
    this.collector = collector;
    this.metrics = new TaskMetrics(task.settings().conf(), task.context());
    this.clock = metrics.clock();
    this.executorsClock = ThriftyClock.of(TaskClock.of(task.context()));
    this.stamper = new Stamper(task.settings().conf(), task.context(), clock);
    this.unstamped = UnstampedContext.of(task.context());
  }

  /** Returns what the task did in the last {@code nanos}. Any thread may call it, one at a time. */
  abstract TaskSample.Work takeSample(long now, long nanos);

  /** Runs a few times between samples, under the same lock, for what is too costly to time. */
  void look(long now) {}

  @Override
  public final TopologyContext contextFor(TopologyContext storms) {
    return unstamped;
  }

  @Override
  public final void started() {
    sampler = Sampler.start(this, collector);
  }

  @Override
  public final void stopped() {
    Sampler running = sampler;
    if (running != null) {
      running.stop();
    }
  }

  /** Returns the line that the executor is at, leaving out the JDK's own. */
  final String frame() {
    return Arrays.stream(executor.getStackTrace())
        .filter(frame -> !PLATFORM.matcher(frame.getClassName()).lookingAt())
        .findFirst()
        .map(frame ->
            frame.getClassName() + "." + frame.getMethodName() + ", line " + frame.getLineNumber())
        .orElse("an unknown line");
  }

  /** Cuts off an error's message, which may quote a whole tuple. */
  static @Nullable String shorten(@Nullable String text) {
    return text == null || text.length() <= LONGEST_TEXT
        ? text
        : text.substring(0, LONGEST_TEXT) + "…";
  }
}
