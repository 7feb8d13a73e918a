package io.stormtune.metrics.internal.meter;

import io.stormtune.batch.TaskClock;
import io.stormtune.internal.plan.Names;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Constants;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.metric.api.IMetricsConsumer.DataPoint;
import org.apache.storm.metric.api.IMetricsConsumer.TaskInfo;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Takes the samples of one task. Storm asks for each with a tuple, and sends the answer to the
 * report. The {@link SampleCourier} steps in when that tuple is late.
 */
public final class Sampler {
  /** The id that Storm gives the report in a running topology. */
  public static final String REPORT_COMPONENT =
      Constants.METRICS_COMPONENT_ID_PREFIX + "io.stormtune.metrics.TuningReport";

  private static final String EXECUTOR_KEY = "stormtune.executor";

  private final TaskMeter meter;
  private final TopologyContext context;
  private final @Nullable OutputCollector collector;
  private final SampleCourier courier;
  private final int executor;
  private final int seconds;

  // Guarded by this.
  private long lastSample;
  private boolean lastWasUnasked;

  private Sampler(TaskMeter meter, @Nullable OutputCollector collector, int seconds) {
    this.meter = meter;
    this.context = meter.task.context();
    this.collector = collector;
    this.courier = SampleCourier.of(context);
    this.executor = firstTaskOfExecutor(context);
    this.seconds = seconds;
    this.lastSample = meter.clock.nanoTime();
  }

  /** Returns null if the topology has no report. */
  @SuppressWarnings("deprecation") // Only the old metrics API delivers a value that is no number.
  static @Nullable Sampler start(TaskMeter meter, @Nullable OutputCollector collector) {
    int seconds = intervalSeconds(meter.task.settings().conf());
    if (seconds == 0) {
      return null;
    }
    Sampler sampler = new Sampler(meter, collector, seconds);
    sampler.context.registerMetric(TaskSample.METRIC, (IMetric) sampler::answer, seconds);
    if (!sampler.context.getComponentTasks(REPORT_COMPONENT).isEmpty()) {
      sampler.courier.join(sampler, TaskClock.of(sampler.context));
    }
    return sampler;
  }

  void stop() {
    courier.leave(this);
  }

  /** Returns the seconds between samples, or 0 if the topology has no report. */
  static int intervalSeconds(Map<String, Object> conf) {
    return ObjectReader.getInt(conf.get(TaskSample.INTERVAL_KEY), 0);
  }

  long periodNanos() {
    return TimeUnit.SECONDS.toNanos(seconds);
  }

  /** Returns whether other threads may send through this task. */
  boolean canSend() {
    return collector != null;
  }

  /** Returns whether no bolt comes after this task, so that it meets no back pressure. */
  boolean isLast() {
    return context.getThisTargets().keySet().stream().allMatch(Names::isStormsOwn);
  }

  /** Sends a sample of any task, on the stream that Storm would use. */
  void send(Values sample) {
    OutputCollector out = Objects.requireNonNull(collector);
    out.emit(Constants.METRICS_STREAM_ID, sample);
    if (meter.task.settings().batchesTransfers()) {
      out.flush();
    }
  }

  /** Lets the meter look at its task, and returns whether a sample is overdue. */
  synchronized boolean check() {
    long now = meter.clock.nanoTime();
    meter.look(now);
    return now - lastSample > periodNanos() * 5 / 4;
  }

  /** Returns a sample as Storm would send it. */
  synchronized Values takeUnasked() {
    lastWasUnasked = true;
    TaskInfo task =
        new TaskInfo(
            hostname(),
            context.getThisWorkerPort(),
            context.getThisComponentId(),
            context.getThisTaskId(),
            Instant.now().getEpochSecond(),
            seconds);
    List<DataPoint> points = new ArrayList<>(); // A class that Kryo knows.
    points.add(new DataPoint(TaskSample.METRIC, take()));
    return new Values(task, points);
  }

  /** A late call gets nothing if the courier has just been. */
  private synchronized byte @Nullable [] answer() {
    if (lastWasUnasked && meter.clock.nanoTime() - lastSample < periodNanos() / 2) {
      return null;
    }
    lastWasUnasked = false;
    return take();
  }

  private byte[] take() {
    long now = meter.clock.nanoTime();
    long nanos = now - lastSample;
    lastSample = now;
    return new TaskSample(
            executor,
            nanos,
            meter.stamper.takeCounts(),
            meter.takeSample(now, nanos),
            WorkerReading.now())
        .toBytes();
  }

  private static int firstTaskOfExecutor(TopologyContext context) {
    if (context.getExecutorData(EXECUTOR_KEY) == null) {
      context.setExecutorData(EXECUTOR_KEY, context.getThisTaskId());
    }
    return (Integer) context.getExecutorData(EXECUTOR_KEY);
  }

  /** Returns the name that Storm puts on the samples that it asks for. */
  private static String hostname() {
    try {
      return Utils.hostname();
    } catch (UnknownHostException e) {
      return "";
    }
  }
}
