package io.stormtune.metrics.internal.meter;

import io.stormtune.metrics.internal.stamp.StampClock;
import io.stormtune.metrics.internal.stamp.Stamper;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.storm.Constants;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.metric.api.IMetricsConsumer.DataPoint;
import org.apache.storm.metric.api.IMetricsConsumer.TaskInfo;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Sends samples of one task to the report, if there is one, on the executor's thread.
 *
 * <p>Storm asks for a sample with a tuple that waits in the task's queue like any other. Behind a
 * backlog that takes minutes, just when the report is wanted most, so a bolt that has not been
 * asked in time sends its sample unasked, on the stream that Storm would use.
 */
public final class Sampler {
  /** The id that Storm gives the report in a running topology. */
  public static final String REPORT_COMPONENT =
      Constants.METRICS_COMPONENT_ID_PREFIX + "io.stormtune.metrics.TuningReport";

  private static final String EXECUTOR_KEY = "stormtune.executor";

  private final TopologyContext context;
  private final StampClock clock;
  private final Stamper stamper;
  private final Supplier<TaskSample.Work> work;
  private final int executor;
  private final int seconds;
  private final long patienceNanos;
  private long lastSample;

  private Sampler(
      Map<String, Object> conf,
      TopologyContext context,
      StampClock clock,
      Stamper stamper,
      Supplier<TaskSample.Work> work) {
    this.context = context;
    this.clock = clock;
    this.stamper = stamper;
    this.work = work;
    this.executor = firstTaskOfExecutor(context);
    this.seconds = intervalSeconds(conf);
    boolean canSend = seconds > 0 && !context.getComponentTasks(REPORT_COMPONENT).isEmpty();
    this.patienceNanos = canSend ? TimeUnit.SECONDS.toNanos(seconds) * 3 / 2 : Long.MAX_VALUE;
    this.lastSample = clock.nanoTime();
  }

  /** Returns a sampler that Storm will ask at each interval. */
  @SuppressWarnings("deprecation") // Only the old metrics API delivers a value that is no number.
  public static Sampler start(
      Map<String, Object> conf,
      TopologyContext context,
      StampClock clock,
      Stamper stamper,
      Supplier<TaskSample.Work> work) {
    Sampler sampler = new Sampler(conf, context, clock, stamper, work);
    if (sampler.seconds > 0) {
      context.registerMetric(TaskSample.METRIC, (IMetric) sampler::take, sampler.seconds);
    }
    return sampler;
  }

  /** Returns the seconds between samples, or 0 if the topology has no report. */
  static int intervalSeconds(Map<String, Object> conf) {
    return ObjectReader.getInt(conf.get(TaskSample.INTERVAL_KEY), 0);
  }

  public boolean isOverdue(long now) {
    return now - lastSample > patienceNanos;
  }

  public void sendUnasked(OutputCollector collector) {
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
    collector.emit(Constants.METRICS_STREAM_ID, new Values(task, points));
  }

  private byte[] take() {
    long now = clock.nanoTime();
    long nanos = now - lastSample;
    lastSample = now;
    return new TaskSample(executor, nanos, stamper.takeCounts(), work.get(), WorkerReading.now())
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
