package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Shared;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Numbered messages with a payload, and what became of them. Its clock starts with the first. */
final class Source {
  private final int payloadBytes;
  private final double perSecond;
  private final Duration timeout;

  private final AtomicLong start = new AtomicLong();
  private final AtomicLong emitted = new AtomicLong();
  private final AtomicLong settled = new AtomicLong();
  private final LongAdder acked = new LongAdder();
  private final LongAdder timedOut = new LongAdder();
  private final LongAccumulator peak = new LongAccumulator(Math::max, 0);

  Source(int payloadBytes, double perSecond, Duration timeout) {
    this.payloadBytes = payloadBytes;
    this.perSecond = perSecond;
    this.timeout = timeout;
  }

  /** Returns the seconds since a task of the spout was first asked for a message. */
  double seconds() {
    return start.get() == 0 ? 0 : (System.nanoTime() - start.get()) / 1e9;
  }

  void awaitSecond(double second) throws InterruptedException {
    long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
    while (seconds() < second) {
      if (start.get() == 0 && System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("The spout did not start in two minutes");
      }
      Thread.sleep(10);
    }
  }

  long emitted() {
    return emitted.get();
  }

  long acked() {
    return acked.sum();
  }

  /** Returns the messages that failed, or were acked so late that Storm could have failed them. */
  long timedOut() {
    return timedOut.sum();
  }

  long peakInFlight() {
    return peak.get();
  }

  /** Emits from a {@link Source}. Each task may start a little after the one before it. */
  static final class Spout extends BaseRichSpout {
    private static final long serialVersionUID = 1;

    private final Shared<Source> shared;
    private final double secondsBetweenTasks;
    private transient Source source;
    private transient SpoutOutputCollector collector;
    private double firstSecond;

    Spout(Shared<Source> shared, double secondsBetweenTasks) {
      this.shared = shared;
      this.secondsBetweenTasks = secondsBetweenTasks;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      source = shared.get();
      collector = out;
      firstSecond = context.getThisTaskIndex() * secondsBetweenTasks;
    }

    @Override
    public void nextTuple() {
      if (source.start.get() == 0) {
        source.start.compareAndSet(0, System.nanoTime());
      }
      double now = source.seconds();
      if (now >= firstSecond && source.emitted() < now * source.perSecond) {
        long n = source.emitted.getAndIncrement();
        collector.emit(new Values(n, new byte[source.payloadBytes]), System.nanoTime());
        source.peak.accumulate(n + 1 - source.settled.get());
      }
    }

    @Override
    public void ack(Object emittedAt) {
      source.settled.incrementAndGet();
      source.acked.increment();
      if (System.nanoTime() - (Long) emittedAt > source.timeout.toNanos()) {
        source.timedOut.increment();
      }
    }

    @Override
    public void fail(Object emittedAt) {
      source.settled.incrementAndGet();
      source.timedOut.increment();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "payload"));
    }
  }
}
