package io.stormtune.metrics;

import io.stormtune.metrics.internal.meter.Sampler;
import io.stormtune.metrics.internal.meter.SpoutMeter;
import io.stormtune.metrics.internal.meter.TaskMetrics;
import io.stormtune.metrics.internal.stamp.StampClock;
import io.stormtune.metrics.internal.stamp.StampedIds;
import io.stormtune.metrics.internal.stamp.Stamper;
import io.stormtune.metrics.internal.stamp.Stamps;
import io.stormtune.metrics.internal.stamp.UnstampedContext;
import io.stormtune.wrap.Contents;
import io.stormtune.wrap.ForwardingSpout;
import io.stormtune.wrap.ForwardingSpoutCollector;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.jspecify.annotations.Nullable;

/**
 * Stamps a spout's tuples, so that a {@link LatencyStampingBolt} can tell how long they waited.
 *
 * <pre>{@code
 * builder.setSpout("lines", LatencyStampingSpout.wrap(new LineSpout()));
 * }</pre>
 *
 * <p>It also measures each message from emit to ack, and counts failures and timeouts apart. The
 * wrapped spout gets back the message ids that it gave, on the executor's thread as before.
 */
public final class LatencyStampingSpout extends ForwardingSpout {
  private static final long serialVersionUID = 1L;

  private transient SpoutMeter meter;

  LatencyStampingSpout(ISpout spout) {
    super(spout);
  }

  /**
   * Measures {@code spout} and stamps what it emits. Every bolt that receives from it must be
   * wrapped too; if one is not, {@code open} throws and names it. Wrapping twice is the same as
   * once.
   */
  public static IRichSpout wrap(IRichSpout spout) {
    Contents contents = Contents.of(Objects.requireNonNull(spout, "spout"));
    return contents.has(LatencyStampingSpout.class) ? spout : new LatencyStampingSpout(spout);
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    TaskMetrics instruments = new TaskMetrics(conf, context);
    Stamper stamper = new Stamper(conf, context, instruments.clock());
    UnstampedContext unstamped = UnstampedContext.of(context);
    meter = new SpoutMeter(conf, context, unstamped, instruments);
    super.open(conf, unstamped, new StampingCollector(collector, stamper, instruments.clock()));
    Sampler.start(conf, context, instruments.clock(), stamper, meter::takeSample);
  }

  @Override
  public void ack(Object messageId) {
    meter.acked(messageId);
    super.ack(StampedIds.usersId(messageId));
  }

  @Override
  public void fail(Object messageId) {
    meter.failed(messageId);
    super.fail(StampedIds.usersId(messageId));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    Stamps.declare(super::declareOutputFields, declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Stamps.markMeasured(super.getComponentConfiguration());
  }

  private static final class StampingCollector extends ForwardingSpoutCollector {
    private final Stamper stamper;
    private final StampClock clock;

    StampingCollector(SpoutOutputCollector collector, Stamper stamper, StampClock clock) {
      super(collector);
      this.stamper = stamper;
      this.clock = clock;
    }

    @Override
    public List<Integer> emit(String stream, List<Object> values, @Nullable Object id) {
      long now = clock.nanoTime();
      return super.emit(stream, stamper.stamp(stream, values, now), StampedIds.timedId(id, now));
    }

    @Override
    public void emitDirect(int task, String stream, List<Object> values, @Nullable Object id) {
      long now = clock.nanoTime();
      super.emitDirect(
          task, stream, stamper.stamp(stream, values, now), StampedIds.timedId(id, now));
    }
  }
}
