package io.stormtune.benchmarks.grouping;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;

/**
 * Counting by key as one would write it by hand, after a wait that stands for each tuple's work.
 */
abstract class CountingBolt extends BaseRichBolt {
  private static final long serialVersionUID = 1;

  final long waitNanos;
  transient OutputCollector collector;

  private CountingBolt(long waitNanos) {
    this.waitNanos = waitNanos;
  }

  /** Waits, and returns what one tuple counts for. */
  static long work(long waitNanos) {
    if (waitNanos > 0) {
      long end = System.nanoTime() + waitNanos;
      for (long left = waitNanos; left > 0; left = end - System.nanoTime()) {
        LockSupport.parkNanos(left);
      }
    }
    return 1;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    collector = out;
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("key", "count"));
  }

  /** Emits a key's total for each tuple, which may be a partial count. */
  static final class Totals extends CountingBolt {
    private static final long serialVersionUID = 1;
    private final Map<Object, Long> totals = new HashMap<>();

    Totals(long waitNanos) {
      super(waitNanos);
    }

    @Override
    public void execute(Tuple tuple) {
      Object key = tuple.getValue(0);
      long count = tuple.size() > 1 ? tuple.getLong(1) : work(waitNanos);
      collector.emit(tuple, new Values(key, totals.merge(key, count, Long::sum)));
      collector.ack(tuple);
    }
  }

  /** Emits anchored partial counts after a number of tuples, and at each tick. */
  static final class Partials extends CountingBolt {
    private static final long serialVersionUID = 1;
    private final Map<Object, List<Tuple>> held = new HashMap<>();
    private final int flushSize;
    private int size;

    Partials(long waitNanos, int flushSize) {
      super(waitNanos);
      this.flushSize = flushSize;
    }

    @Override
    public void execute(Tuple tuple) {
      if (!TupleUtils.isTick(tuple)) {
        work(waitNanos);
        held.computeIfAbsent(tuple.getValue(0), key -> new ArrayList<>()).add(tuple);
        if (++size < flushSize) {
          return;
        }
      }
      held.forEach((key, tuples) -> {
        collector.emit(tuples, new Values(key, (long) tuples.size()));
        tuples.forEach(collector::ack);
      });
      held.clear();
      size = 0;
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    }
  }
}
