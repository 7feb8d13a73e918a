package io.stormtune.benchmarks.packing;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * Numbered messages that fall due at a steady rate. A latency lasts from then to the ack, so that
 * holding the spout back shows.
 */
final class Schedule extends InThisJvm {
  static final Fields FIELDS = new Fields("n");
  private static final long serialVersionUID = 1;
  private static final int WARM_UP_SECONDS = 4;

  private final transient long intervalNanos;
  private final transient long firstMeasured;
  private final transient long[] latencies;
  private final transient CountDownLatch unacked;
  private final transient Duration patience;

  Schedule(int perSecond, Duration window) {
    intervalNanos = TimeUnit.SECONDS.toNanos(1) / perSecond;
    firstMeasured = (long) perSecond * WARM_UP_SECONDS;
    latencies = new long[(int) (window.toNanos() / intervalNanos)];
    unacked = new CountDownLatch(latencies.length);
    patience = window.plusMinutes(1);
  }

  /** Returns the spout, which must have one task. */
  IRichSpout spout() {
    return new Spout(this);
  }

  /** Waits until each measured message is acked, and returns a quantile of their latencies. */
  double millis(double quantile) throws InterruptedException {
    if (!unacked.await(patience.toSeconds(), TimeUnit.SECONDS)) {
      throw new IllegalStateException(unacked.getCount() + " messages were never acked");
    }
    Arrays.sort(latencies);
    return latencies[(int) (quantile * (latencies.length - 1))] / 1e6;
  }

  private void record(long message, long nanos) {
    long index = message - firstMeasured;
    if (index >= 0 && index < latencies.length) {
      latencies[(int) index] = nanos;
      unacked.countDown();
    }
  }

  private static final class Spout extends BaseRichSpout {
    private static final long serialVersionUID = 1;

    private final Schedule schedule;
    private transient SpoutOutputCollector collector;
    private long start;
    private long next;

    Spout(Schedule schedule) {
      this.schedule = schedule;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
      start = System.nanoTime();
    }

    @Override
    public void nextTuple() {
      if (sinceDue(next) >= 0) {
        collector.emit(new Values(next), next);
        next++;
      }
    }

    @Override
    public void ack(Object id) {
      schedule.record((Long) id, sinceDue((Long) id));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
    }

    private long sinceDue(long message) {
      return System.nanoTime() - start - message * schedule.intervalNanos;
    }
  }
}
