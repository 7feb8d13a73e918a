package io.stormtune.metrics.internal.meter;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Metric;
import io.stormtune.batch.TaskClock;
import io.stormtune.metrics.internal.stamp.StampClock;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.storm.task.TopologyContext;

/** Makes one task's metrics and registers them with Storm. */
public final class TaskMetrics {
  private static final String PREFIX = "stormtune";

  private final TopologyContext context;
  private final StampClock clock;
  private final boolean sampled;

  TaskMetrics(Map<String, Object> conf, TopologyContext context) {
    this.context = context;
    this.clock = new StampClock(TaskClock.of(context));
    this.sampled = Sampler.intervalSeconds(conf) > 0;
  }

  StampClock clock() {
    return clock;
  }

  RollingHistogram histogram(String name) {
    return register(name, new RollingHistogram(clock, sampled));
  }

  Tally counter(String name) {
    return register(name, new Tally());
  }

  /** Makes a user's name fit for a metric's: reporters make file names and protocol lines of it. */
  public static String escape(String name) {
    return URLEncoder.encode(name, StandardCharsets.UTF_8);
  }

  private <T extends Metric> T register(String name, T metric) {
    context.registerMetricSet(PREFIX, () -> Map.of(name, metric));
    return metric;
  }

  /** A counter that also knows how much of its count the report has been sent. */
  static final class Tally extends Counter {
    private long sent;

    long takeUnsent() {
      long unsent = getCount() - sent;
      sent += unsent;
      return unsent;
    }
  }
}
