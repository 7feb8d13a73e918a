package io.stormtune.metrics;

import io.stormtune.internal.host.BoltHost;
import io.stormtune.metrics.internal.meter.MeasuringProbe;
import java.util.Objects;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.IBasicBolt;
import org.apache.storm.topology.IRichBolt;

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
public final class LatencyStampingBolt {
  private LatencyStampingBolt() {}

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
    return MeasuringProbe.liesWithin(Objects.requireNonNull(bolt, "bolt"))
        ? bolt
        : new BoltHost(new MeasuringProbe(stamps).around(bolt));
  }

  /** Measures {@code bolt} but stamps nothing, so the bolts after it need no wrapper. */
  public static IRichBolt wrapLast(IRichBolt bolt) {
    return wrap(bolt, false);
  }

  /** Does for a basic bolt what {@link #wrapLast(IRichBolt)} does for a rich one. */
  public static IRichBolt wrapLast(IBasicBolt bolt) {
    return wrapLast(new BasicBoltExecutor(Objects.requireNonNull(bolt, "bolt")));
  }
}
