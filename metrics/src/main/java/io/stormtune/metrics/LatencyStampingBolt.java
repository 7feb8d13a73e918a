package io.stormtune.metrics;

import io.stormtune.metrics.internal.meter.BoltKind;
import io.stormtune.metrics.internal.meter.BoltMeter;
import io.stormtune.metrics.internal.meter.Sampler;
import io.stormtune.metrics.internal.meter.TaskMetrics;
import io.stormtune.metrics.internal.meter.TimedTuple;
import io.stormtune.metrics.internal.stamp.StampClock;
import io.stormtune.metrics.internal.stamp.Stamper;
import io.stormtune.metrics.internal.stamp.Stamps;
import io.stormtune.metrics.internal.stamp.UnstampedContext;
import io.stormtune.wrap.Contents;
import io.stormtune.wrap.ForwardingBolt;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.IBasicBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Tuple;

/**
 * Measures how long tuples wait for one bolt, how long it works on them, and how long it takes to
 * ack them. To measure a whole topology, {@link QueueDelay#instrument} is simpler.
 *
 * <pre>{@code
 * builder.setSpout("lines", LatencyStampingSpout.wrap(new LineSpout()));
 * builder.setBolt("split", LatencyStampingBolt.wrap(new SplitBolt())).shuffleGrouping("lines");
 * builder.setBolt("count", LatencyStampingBolt.wrapLast(new CountBolt())).shuffleGrouping("split");
 * }</pre>
 *
 * <p>A wrapped sender adds the time to each tuple, and a wrapped receiver takes it off, so both
 * ends of an edge must be wrapped. The wrapped bolt sees the same fields and values as before, its
 * anchors and acks have the same effect, and it may use its collector from any thread that Storm
 * allows.
 */
public final class LatencyStampingBolt extends ForwardingBolt {
  private static final long serialVersionUID = 1L;

  private final BoltKind kind;
  private final boolean stamps;
  private transient BoltMeter meter;
  private transient Sampler sampler;
  private transient OutputCollector collector;

  LatencyStampingBolt(IBolt bolt, BoltKind kind, boolean stamps) {
    super(bolt);
    this.kind = kind;
    this.stamps = stamps;
  }

  /**
   * Measures {@code bolt} and stamps what it emits. Every bolt that receives from it must be
   * wrapped too; if one is not, {@code prepare} throws and names it. Wrapping twice is the same as
   * once.
   */
  public static IRichBolt wrap(IRichBolt bolt) {
    return wrap(bolt, true);
  }

  /** Does for a basic bolt what {@link #wrap(IRichBolt)} does for a rich one. */
  public static IRichBolt wrap(IBasicBolt bolt) {
    return wrap(new BasicBoltExecutor(Objects.requireNonNull(bolt, "bolt")));
  }

  private static IRichBolt wrap(IRichBolt bolt, boolean stamps) {
    if (Objects.requireNonNull(bolt, "bolt") instanceof LatencyStampingBolt wrapped) {
      return new LatencyStampingBolt(wrapped.delegate(), wrapped.kind, stamps);
    }
    Contents contents = Contents.of(bolt);
    return contents.has(LatencyStampingBolt.class)
        ? bolt
        : new LatencyStampingBolt(bolt, BoltKind.of(contents), stamps);
  }

  /** Measures {@code bolt} but stamps nothing, so the bolts after it need no wrapper. */
  public static IRichBolt wrapLast(IRichBolt bolt) {
    return wrap(bolt, false);
  }

  /** Does for a basic bolt what {@link #wrapLast(IRichBolt)} does for a rich one. */
  public static IRichBolt wrapLast(IBasicBolt bolt) {
    return wrapLast(new BasicBoltExecutor(Objects.requireNonNull(bolt, "bolt")));
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    TaskMetrics instruments = new TaskMetrics(conf, context);
    Stamper stamper = new Stamper(conf, context, instruments.clock());
    UnstampedContext unstamped = UnstampedContext.of(context);
    meter = new BoltMeter(kind, context, unstamped, instruments);
    super.prepare(
        conf, unstamped, new StampingCollector(collector, stamper, meter, instruments.clock()));
    sampler = Sampler.start(conf, context, instruments.clock(), stamper, meter::takeSample);
    this.collector = collector;
  }

  @Override
  public void execute(Tuple input) {
    long now = meter.execute(delegate(), input);
    if (sampler.isOverdue(now)) {
      sampler.sendUnasked(collector);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    if (stamps) {
      Stamps.declare(super::declareOutputFields, declarer);
    } else {
      super.declareOutputFields(declarer);
    }
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Stamps.markMeasured(super.getComponentConfiguration());
  }

  private static final class StampingCollector extends OutputCollector {
    private final Stamper stamper;
    private final BoltMeter meter;
    private final StampClock clock;

    StampingCollector(
        OutputCollector collector, Stamper stamper, BoltMeter meter, StampClock clock) {
      super(collector);
      this.stamper = stamper;
      this.meter = meter;
      this.clock = clock;
    }

    @Override
    public List<Integer> emit(String stream, Collection<Tuple> anchors, List<Object> values) {
      return super.emit(stream, anchors, stamper.stamp(stream, values, clock.nanoTime()));
    }

    @Override
    public void emitDirect(
        int task, String stream, Collection<Tuple> anchors, List<Object> values) {
      super.emitDirect(task, stream, anchors, stamper.stamp(stream, values, clock.nanoTime()));
    }

    @Override
    public void ack(Tuple input) {
      meter.settled(input, true);
      super.ack(TimedTuple.original(input));
    }

    @Override
    public void fail(Tuple input) {
      meter.settled(input, false);
      super.fail(TimedTuple.original(input));
    }

    @Override
    public void resetTimeout(Tuple input) {
      super.resetTimeout(TimedTuple.original(input));
    }
  }
}
