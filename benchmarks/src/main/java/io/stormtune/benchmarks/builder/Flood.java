package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.WorkBolt;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;

/** An endless {@link Load} that also knows how many tuples are in flight. */
final class Flood implements AutoCloseable {
  static final String SPOUT = "flood";

  /** By Little's law, the latency is the mean number in flight over the throughput. */
  record Flow(double perSecond, double inFlight) {
    double latencyMillis() {
      return 1_000 * inFlight / perSecond;
    }
  }

  private final LongAdder emitted = new LongAdder();
  private final Load load =
      Load.of(
          WorkBolt.FIELDS,
          n -> {
            emitted.increment();
            return new Values(n);
          });

  TopologyBuilder topology(int spoutTasks) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(SPOUT, load.spout(), spoutTasks);
    return builder;
  }

  void awaitFirstAck() throws InterruptedException {
    load.ackedPerSecond(Duration.ZERO, Duration.ZERO);
  }

  Flow measure(Duration window) throws InterruptedException {
    long start = System.nanoTime();
    long before = load.acked();
    double inFlight = 0;
    int samples = 0;
    for (; System.nanoTime() - start < window.toNanos(); samples++) {
      Thread.sleep(20);
      inFlight += (double) (emitted.sum() - load.acked() - load.failed());
    }
    return new Flow(
        (load.acked() - before) * 1e9 / (System.nanoTime() - start), inFlight / samples);
  }

  /** Returns when the first of the seconds began that had this many acks; NaN if none of 15. */
  double secondsUntil(double perSecond) throws InterruptedException {
    for (int second = 0; second < 15; second++) {
      if (measure(Duration.ofSeconds(1)).perSecond() >= perSecond) {
        return second;
      }
    }
    return Double.NaN;
  }

  long failed() {
    return load.failed();
  }

  @Override
  public void close() {
    load.close();
  }
}
