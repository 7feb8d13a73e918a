package io.stormtune.metrics.internal.meter;

import io.stormtune.metrics.internal.stamp.StampClock;
import io.stormtune.metrics.internal.stamp.StampedIds;
import io.stormtune.metrics.internal.stamp.UnstampedContext;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ObjectReader;

/**
 * Measures one task of a spout. The time of each emit travels in the message id that Storm keeps,
 * so there is no table of pending messages here.
 */
public final class SpoutMeter {
  /** Where the builder's adaptive pending limit leaves an {@link IntSupplier} of its value. */
  private static final String ADAPTIVE_LIMIT_KEY = "stormtune.pending-limit";

  private final TopologyContext context;
  private final UnstampedContext unstamped;
  private final StampClock clock;
  private final int fixedLimit;
  private final long timeoutNanos;
  private final RollingHistogram completeLatency;
  private final TaskMetrics.Tally failed;
  private final TaskMetrics.Tally timedOut;
  private long pendingNanos;

  public SpoutMeter(
      Map<String, Object> conf,
      TopologyContext context,
      UnstampedContext unstamped,
      TaskMetrics instruments) {
    this.context = context;
    this.unstamped = unstamped;
    this.clock = instruments.clock();
    this.fixedLimit = ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING), 0);
    int timeout = timeoutSeconds(conf);
    this.timeoutNanos = timeout == 0 ? Long.MAX_VALUE : TimeUnit.SECONDS.toNanos(timeout);
    this.completeLatency = instruments.histogram("complete-latency-micros");
    this.failed = instruments.counter("failed");
    this.timedOut = instruments.counter("timed-out");
  }

  public static int timeoutSeconds(Map<String, Object> conf) {
    boolean on = ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS), true);
    return on ? ObjectReader.getInt(conf.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS), 0) : 0;
  }

  public void acked(Object timedId) {
    long now = clock.nanoTime();
    completeLatency.record(settle(timedId, now), now);
  }

  /** Storm does not say why a message failed, but it times none out before the timeout. */
  public void failed(Object timedId) {
    (settle(timedId, clock.nanoTime()) >= timeoutNanos ? timedOut : failed).inc();
  }

  private long settle(Object timedId, long now) {
    long age = now - StampedIds.emittedAt(timedId);
    pendingNanos += age;
    return age;
  }

  public TaskSample.Work takeSample() {
    IntSupplier adaptive = (IntSupplier) context.getTaskData(ADAPTIVE_LIMIT_KEY);
    TaskSample.Messages messages =
        new TaskSample.Messages(
            pendingNanos,
            failed.takeUnsent(),
            timedOut.takeUnsent(),
            adaptive == null ? fixedLimit : adaptive.getAsInt(),
            adaptive != null,
            unstamped.kafkaPartitions());
    pendingNanos = 0;
    return new TaskSample.SpoutWork(completeLatency.takeUnsent(), messages);
  }
}
