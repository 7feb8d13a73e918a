package io.stormtune.metrics.internal.render;

import io.stormtune.batch.TaskClock;
import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Cause;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import io.stormtune.metrics.internal.meter.TaskMetrics;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.apache.storm.task.TopologyContext;

/**
 * Shows the latest report as numbers in Storm's metric registry, where every reporter finds them.
 * All exist from the start, so that an alerting rule sees a 0 turn into a 1.
 */
public final class ReportGauges {
  private final LongSupplier nanoTime;
  private volatile Report.Status status = Report.Status.TOO_LITTLE_DATA;
  private volatile List<Advice> alarms = List.of();
  private volatile long updated;

  /** Registers the gauges with the report's own task. */
  public ReportGauges(TopologyContext context, TopologyLayout layout) {
    this.nanoTime = TaskClock.of(context)::nanoTime;
    this.updated = nanoTime.getAsLong();
    // Reporters that make labels take what follows the first dot as one.
    context.registerGauge("stormtune-status", () -> level(status));
    context.registerGauge(
        "stormtune-report-age-seconds",
        () -> TimeUnit.NANOSECONDS.toSeconds(nanoTime.getAsLong() - updated));
    for (Cause cause : Cause.values()) {
      if (cause.isAlarm()) {
        context.registerGauge(
            "stormtune-alarm." + cause, () -> count(item -> item.cause() == cause));
      }
    }
    for (TopologyLayout.Member member : layout.components()) {
      context.registerGauge(
          "stormtune-trouble." + TaskMetrics.escape(member.id()),
          () -> count(item -> item.isAbout(member.id())));
    }
  }

  /** Any thread may call it. */
  public void show(Report report) {
    alarms = report.alarms();
    status = report.status();
    updated = nanoTime.getAsLong();
  }

  private long count(Predicate<Advice> which) {
    return alarms.stream().filter(which).count();
  }

  private static int level(Report.Status status) {
    return switch (status) {
      case HEALTHY -> 0;
      case TOO_LITTLE_DATA -> 1;
      case ALARM -> 2;
    };
  }
}
