package io.stormtune.metrics.internal.meter;

import io.stormtune.metrics.internal.stamp.StampClock;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.windowing.TimestampExtractor;
import org.apache.storm.windowing.TupleWindow;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Times a windowed bolt's work, which Storm runs on a timer's thread, out of every wrapper's sight.
 * Storm has no hook for it, so this takes the bolt's place in its {@link WindowedBoltExecutor}.
 */
final class TimedWindows implements IWindowedBolt {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(TimedWindows.class);

  private final IWindowedBolt bolt;
  private final transient RunTimer timer;
  private final transient StampClock clock;
  private final transient Thread executor = Thread.currentThread();

  private TimedWindows(IWindowedBolt bolt, RunTimer timer, StampClock clock) {
    this.bolt = bolt;
    this.timer = timer;
    this.clock = clock;
  }

  /** Times the windows of {@code bolt}, which is not prepared yet, under any number of wrappers. */
  static void install(IBolt bolt, RunTimer timer, StampClock clock) {
    try {
      Field field = WindowedBoltExecutor.class.getDeclaredField("bolt");
      field.setAccessible(true);
      for (WindowedBoltExecutor windows : executorsIn(bolt)) {
        field.set(windows, new TimedWindows((IWindowedBolt) field.get(windows), timer, clock));
      }
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      LOG.warn(
          "The work on this bolt's windows cannot be timed, so the report will not show it", e);
    }
  }

  /** Wrappers keep what they wrap in private fields, but serializing them visits it. */
  private static List<WindowedBoltExecutor> executorsIn(IBolt bolt) throws IOException {
    List<WindowedBoltExecutor> found = new ArrayList<>();
    try (ObjectOutputStream visitor =
        new ObjectOutputStream(OutputStream.nullOutputStream()) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            if (object instanceof WindowedBoltExecutor windows) {
              found.add(windows);
            }
            return object;
          }
        }) {
      visitor.writeObject(bolt);
    }
    return found;
  }

  @Override
  public void execute(TupleWindow window) {
    if (Thread.currentThread() == executor) {
      bolt.execute(window); // A window by count closes within execute, which is timed already.
      return;
    }
    timer.begin(clock.nanoTime());
    try {
      bolt.execute(window);
    } finally {
      timer.end(clock.nanoTime());
    }
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    bolt.prepare(conf, context, collector);
  }

  @Override
  public void cleanup() {
    bolt.cleanup();
  }

  @Override
  public TimestampExtractor getTimestampExtractor() {
    return bolt.getTimestampExtractor();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    bolt.declareOutputFields(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return bolt.getComponentConfiguration();
  }
}
