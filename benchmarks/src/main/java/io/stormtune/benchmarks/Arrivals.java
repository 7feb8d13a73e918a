package io.stormtune.benchmarks;

import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Values;

/**
 * Input that arrives on a schedule, whether or not the spout takes it. Times count from the
 * arrival, so holding the spout back shows as waiting.
 */
public final class Arrivals {
  private final long intervalNanos;
  private final int first;
  private final int end;
  private final AtomicLongArray waits;
  private final AtomicLongArray completions;
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch unacked;
  private volatile long start;

  /** Measures the arrivals of {@code seconds}, after a warm-up. More keep coming after them. */
  public Arrivals(double perSecond, int warmUpSeconds, int seconds) {
    intervalNanos = (long) (TimeUnit.SECONDS.toNanos(1) / perSecond);
    first = (int) (perSecond * warmUpSeconds);
    end = first + (int) (perSecond * seconds);
    waits = new AtomicLongArray(end);
    completions = new AtomicLongArray(end);
    unacked = new CountDownLatch(end - first);
  }

  /** Call when the work on arrival {@code n} begins. */
  public void recordWait(long n) {
    record(waits, n);
  }

  public void awaitWarmUp() throws InterruptedException {
    if (!started.await(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("The spout did not start in a minute");
    }
    TimeUnit.NANOSECONDS.sleep(-sinceArrival(first));
  }

  /** Waits for the measured arrivals, at most ten seconds beyond the last; returns their share. */
  public double awaitServed() throws InterruptedException {
    boolean all =
        unacked.await(TimeUnit.SECONDS.toNanos(10) - sinceArrival(end), TimeUnit.NANOSECONDS);
    return all ? 1 : 1 - (double) unacked.getCount() / (end - first);
  }

  public double waitMillis(double quantile) {
    return millis(waits, quantile);
  }

  public double completionMillis(double quantile) {
    return millis(completions, quantile);
  }

  /** What has not been served yet has waited until now. */
  private double millis(AtomicLongArray times, double quantile) {
    long[] sorted =
        IntStream.range(first, end)
            .mapToLong(n -> times.get(n) == 0 ? sinceArrival(n) : times.get(n))
            .sorted()
            .toArray();
    return sorted[(int) (quantile * (sorted.length - 1))] / 1e6;
  }

  private void record(AtomicLongArray times, long n) {
    if (n < end) {
      times.set((int) n, sinceArrival(n));
    }
  }

  private long sinceArrival(long n) {
    return System.nanoTime() - start - n * intervalNanos;
  }

  /** Emits each arrival's number once it is due. It must have one task. */
  public static final class Spout extends BaseRichSpout {
    private static final long serialVersionUID = 1;

    private final Shared<Arrivals> shared;
    private transient Arrivals arrivals;
    private transient SpoutOutputCollector collector;
    private long next;

    public Spout(Shared<Arrivals> shared) {
      this.shared = shared;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
      arrivals = shared.get();
      arrivals.start = System.nanoTime();
      arrivals.started.countDown();
    }

    @Override
    public void nextTuple() {
      if (arrivals.sinceArrival(next) >= 0) {
        collector.emit(new Values(next), next);
        next++;
      }
    }

    @Override
    public void ack(Object id) {
      long n = (Long) id;
      arrivals.record(arrivals.completions, n);
      if (n >= arrivals.first && n < arrivals.end) {
        arrivals.unacked.countDown();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(WorkBolt.FIELDS);
    }
  }
}
