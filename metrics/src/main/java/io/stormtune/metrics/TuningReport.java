package io.stormtune.metrics;

import io.stormtune.metrics.internal.advice.Advisor;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.aggregate.ReportSchedule;
import io.stormtune.metrics.internal.aggregate.SampleWindow;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import io.stormtune.metrics.internal.meter.SampleCourier;
import io.stormtune.metrics.internal.meter.TaskSample;
import io.stormtune.metrics.internal.render.ReportFiles;
import io.stormtune.metrics.internal.render.ReportGauges;
import io.stormtune.metrics.internal.render.ReportText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.metric.api.IMetricsConsumer.DataPoint;
import org.apache.storm.metric.api.IMetricsConsumer.TaskInfo;
import org.apache.storm.task.IErrorReporter;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gathers what {@link QueueDelay} measures in all workers, and says what to change.
 *
 * <pre>{@code
 * TuningReport.register(config, Path.of("reports"));
 * StormSubmitter.submitTopology("views", config, QueueDelay.instrument(builder.createTopology()));
 * }</pre>
 *
 * <p>One worker then keeps {@code views.html}, {@code views.json} and {@code views.txt} up to date
 * in that folder, on a thread of its own, and logs the text. Its status and alarms are also gauges
 * in Storm's metric registry. A report that cannot be written is an error in the Storm UI, and does
 * not stop the topology.
 */
public final class TuningReport implements IMetricsConsumer {
  private static final Logger LOG = LoggerFactory.getLogger(TuningReport.class);
  private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(30);
  private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(10);

  /** Storm drops the oldest samples beyond this many. Its default of 100 is less than one round. */
  private static final int QUEUED_SAMPLES = 20_000;

  private ReportGauges gauges;
  private SampleWindow window;
  private ReportFiles files;
  private ScheduledExecutorService writer;

  /** For Storm, which creates the report in a worker. Applications call {@link #register}. */
  public TuningReport() {}

  /**
   * Adds the report to a topology's {@code config}, to be written every 30 seconds.
   *
   * @param folder a folder on the worker's host, which is created if need be. On a cluster, a
   *     relative one lies beside the worker's log.
   */
  public static void register(Map<String, Object> config, Path folder) {
    register(config, folder, DEFAULT_INTERVAL);
  }

  /**
   * Adds the report to a topology's {@code config}, in place of any added before.
   *
   * @param interval the time between reports: whole seconds, up to ten minutes. A report covers the
   *     last minute, or the interval if that is longer.
   */
  public static void register(Map<String, Object> config, Path folder, Duration interval) {
    Objects.requireNonNull(folder, "folder");
    if (interval.toNanosPart() != 0
        || interval.toSeconds() < 1
        || interval.compareTo(LONGEST_INTERVAL) > 0) {
      throw new IllegalArgumentException(
          "interval must be whole seconds, from 1 second to 10 minutes, but was " + interval);
    }
    List<Object> consumers = new ArrayList<>();
    if (config.get(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER) instanceof Collection<?> registered) {
      consumers.addAll(registered);
    }
    String name = TuningReport.class.getName();
    consumers.removeIf(
        consumer -> consumer instanceof Map<?, ?> settings && name.equals(settings.get("class")));
    consumers.add(
        Map.of(
            "class",
            name,
            "parallelism.hint",
            1,
            "max.retain.metric.tuples",
            QUEUED_SAMPLES,
            "argument",
            Map.of("folder", folder.toString(), "interval.secs", interval.toSeconds())));
    config.put(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER, consumers);
    config.put(TaskSample.INTERVAL_KEY, (int) new ReportSchedule(interval).sampling().toSeconds());
    // Storm's data points hold this class, and a worker that sends one without knowing it dies.
    Config.registerSerialization(config, Collections.emptyMap().getClass());
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  public void prepare(
      Map<String, Object> conf, Object argument, TopologyContext context, IErrorReporter errors) {
    Map<?, ?> settings = (Map<?, ?>) argument;
    Duration interval = Duration.ofSeconds(ObjectReader.getInt(settings.get("interval.secs")));
    ReportSchedule schedule = new ReportSchedule(interval);

    TopologyLayout layout = TopologyLayout.of(conf, context);
    gauges = new ReportGauges(context, layout);
    window = schedule.open(layout, Instant.now());
    files = ReportFiles.in(String.valueOf(settings.get("folder")), conf, context);
    writer = Executors.newSingleThreadScheduledExecutor(SampleCourier.daemons("stormtune-report"));
    writer.scheduleAtFixedRate(
        () -> write(errors),
        schedule.firstReport().toMillis(),
        interval.toMillis(),
        TimeUnit.MILLISECONDS);
    LOG.info("Writing the tuning report to {}", files.folder());
  }

  @Override
  public void handleDataPoints(TaskInfo task, Collection<DataPoint> points) {
    for (DataPoint point : points) {
      if (TaskSample.METRIC.equals(point.name) && point.value instanceof byte[] sample) {
        window.add(task, TaskSample.fromBytes(sample), Instant.now());
      }
    }
  }

  @Override
  public void cleanup() {
    writer.shutdownNow();
  }

  private void write(IErrorReporter errors) {
    try {
      Instant now = Instant.now();
      Report report = Advisor.report(window.observe(now), now);
      gauges.show(report);
      LOG.info("{}", ReportText.of(report));
      files.write(report);
    } catch (IOException | RuntimeException e) {
      if (!writer.isShutdown()) { // To report an error while the worker stops would end the JVM.
        errors.reportError(
            new IOException("Cannot write the tuning report to " + files.folder(), e));
      }
    }
  }
}
