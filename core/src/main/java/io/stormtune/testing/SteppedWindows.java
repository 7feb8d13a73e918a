package io.stormtune.testing;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_LATE_TUPLE_STREAM;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_TUPLE_TIMESTAMP_MAX_LAG_MS;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_WATERMARK_EVENT_INTERVAL_MS;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS;

import io.stormtune.batch.TaskClock;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Time;
import org.apache.storm.windowing.CountEvictionPolicy;
import org.apache.storm.windowing.CountTriggerPolicy;
import org.apache.storm.windowing.DefaultEvictionContext;
import org.apache.storm.windowing.Event;
import org.apache.storm.windowing.EvictionPolicy;
import org.apache.storm.windowing.TimeEvictionPolicy;
import org.apache.storm.windowing.TimeTriggerPolicy;
import org.apache.storm.windowing.TimestampExtractor;
import org.apache.storm.windowing.TriggerPolicy;
import org.apache.storm.windowing.WaterMarkEventGenerator;
import org.apache.storm.windowing.WatermarkCountEvictionPolicy;
import org.apache.storm.windowing.WatermarkCountTriggerPolicy;
import org.apache.storm.windowing.WatermarkTimeEvictionPolicy;
import org.apache.storm.windowing.WatermarkTimeTriggerPolicy;
import org.apache.storm.windowing.WindowManager;
import org.jspecify.annotations.Nullable;

/**
 * Storm's executor for windowed bolts, on the harness's clock.
 *
 * <p>Storm's own reads the system's time, and closes windows from timer threads. This one lets it
 * check the settings, prepare the bolt, anchor and ack, but never starts its windows. It builds
 * others from the same parts of Storm's, and tells them the time.
 */
final class SteppedWindows extends WindowedBoltExecutor {
  static final String TIMERS = "io.stormtune.testing.timers";

  private static final long serialVersionUID = 1L;
  private static final int USUAL_WATERMARK_MILLIS = 1_000;

  private final IWindowedBolt bolt;
  private transient Map<String, Object> config;
  private transient Timers timers;
  private transient TaskClock clock;
  private transient long startMillis;
  private transient WindowManager<Tuple> windows;
  private transient Consumer<Tuple> intake;

  SteppedWindows(IWindowedBolt bolt) {
    super(bolt);
    this.bolt = bolt;
  }

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
    super.prepare(config, context, out);
    this.config = config;
    timers = (Timers) Objects.requireNonNull(context.getTaskData(TIMERS));
    clock = TaskClock.of(context);
    startMillis = Time.currentTimeMillis() - NANOSECONDS.toMillis(clock.nanoTime());
    windows = new WindowManager<>(newWindowLifecycleListener());
    TimestampExtractor timestamps = bolt.getTimestampExtractor();
    intake = timestamps == null ? byArrival() : byEventTime(timestamps, context, out);
  }

  @Override
  protected void start() {}

  @Override
  public void execute(Tuple input) {
    intake.accept(input);
  }

  private Consumer<Tuple> byArrival() {
    Integer count = setting(TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT);
    EvictionPolicy<Tuple, ?> eviction =
        count != null ? new CountEvictionPolicy<>(count) : new ByAge(lengthMillis());
    windows.setEvictionPolicy(eviction);
    Integer slide = slideMillis();
    if (slide == null) {
      start(new CountTriggerPolicy<>(slideCount(), () -> close(eviction, now(), null), eviction));
    } else {
      // It is never started. Like Storm's timer, ours leaves this millisecond to the next window.
      windows.setTriggerPolicy(new TimeTriggerPolicy<>(slide, windows));
      timers.every(Duration.ofMillis(slide), () -> close(eviction, now() - 1, (long) slide));
    }
    return input -> windows.add(input, now());
  }

  private boolean close(EvictionPolicy<Tuple, ?> eviction, long endMillis, @Nullable Long slide) {
    eviction.setContext(new DefaultEvictionContext(endMillis, null, null, slide));
    return windows.onTrigger();
  }

  private Consumer<Tuple> byEventTime(
      TimestampExtractor timestamps, TopologyContext context, OutputCollector collector) {
    int lag = ObjectReader.getInt(config.get(TOPOLOGY_BOLTS_TUPLE_TIMESTAMP_MAX_LAG_MS), 0);
    Integer count = setting(TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT);
    EvictionPolicy<Tuple, ?> eviction =
        count != null
            ? new WatermarkCountEvictionPolicy<>(count)
            : new WatermarkTimeEvictionPolicy<>(lengthMillis(), lag);
    windows.setEvictionPolicy(eviction);
    Integer slide = slideMillis();
    start(
        slide == null
            ? new WatermarkCountTriggerPolicy<>(slideCount(), windows, eviction, windows)
            : new WatermarkTimeTriggerPolicy<>(slide, windows, eviction, windows));

    int interval =
        ObjectReader.getInt(
            config.get(TOPOLOGY_BOLTS_WATERMARK_EVENT_INTERVAL_MS), USUAL_WATERMARK_MILLIS);
    WaterMarkEventGenerator<Tuple> watermarks =
        new WaterMarkEventGenerator<>(windows, interval, lag, context.getThisSources().keySet());
    timers.every(Duration.ofMillis(interval), watermarks);
    return input -> {
      long timestamp = timestamps.extractTimestamp(input);
      if (watermarks.track(input.getSourceGlobalStreamId(), timestamp)) {
        windows.add(input, timestamp);
        return;
      }
      if (config.get(TOPOLOGY_BOLTS_LATE_TUPLE_STREAM) instanceof String lateStream) {
        collector.emit(lateStream, input, new Values(input));
      }
      collector.ack(input);
    };
  }

  private void start(TriggerPolicy<Tuple, ?> trigger) {
    windows.setTriggerPolicy(trigger);
    trigger.start();
  }

  private long now() {
    return startMillis + NANOSECONDS.toMillis(clock.nanoTime());
  }

  private int lengthMillis() {
    return ObjectReader.getInt(config.get(TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS));
  }

  private int slideCount() {
    return ObjectReader.getInt(config.get(TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT), 1);
  }

  /** Returns null if the window slides by a count. */
  private @Nullable Integer slideMillis() {
    return config.containsKey(TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT)
        ? null
        : setting(TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS);
  }

  private @Nullable Integer setting(String key) {
    return ObjectReader.getInt(config.get(key), null);
  }

  /** Storm's policy asks the system for the time until the first window has closed. */
  private static final class ByAge extends TimeEvictionPolicy<Tuple> {
    ByAge(int millis) {
      super(millis);
    }

    @Override
    public Action evict(Event<Tuple> event) {
      return getContext() == null ? Action.KEEP : super.evict(event);
    }
  }
}
