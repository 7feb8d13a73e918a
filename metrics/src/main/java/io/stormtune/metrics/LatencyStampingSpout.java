package io.stormtune.metrics;

import io.stormtune.internal.host.SpoutHost;
import io.stormtune.metrics.internal.meter.MeasuringProbe;
import java.util.Objects;
import org.apache.storm.testing.CompletableSpout;
import org.apache.storm.topology.IRichSpout;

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
public final class LatencyStampingSpout {
  private LatencyStampingSpout() {}

  /**
   * Measures {@code spout} and stamps what it emits. Every bolt that receives from it must be
   * wrapped too; if one is not, {@code open} throws and names it. Wrapping twice is the same as
   * once.
   */
  public static IRichSpout wrap(IRichSpout spout) {
    return MeasuringProbe.liesWithin(Objects.requireNonNull(spout, "spout"))
        ? spout
        : SpoutHost.of(new MeasuringProbe(true).around(spout), spout instanceof CompletableSpout);
  }
}
