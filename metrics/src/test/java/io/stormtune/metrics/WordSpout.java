package io.stormtune.metrics;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * Emits words at a steady rate, some of them replays if any fail. Seven in ten are {@code "the"}.
 */
final class WordSpout extends BaseRichSpout {
  private static final long serialVersionUID = 1;

  private final int rate;
  private final long total;
  private transient SpoutOutputCollector collector;
  private transient Deque<Long> failed;
  private long start;
  private long next;

  WordSpout(int rate) {
    this(rate, Long.MAX_VALUE);
  }

  WordSpout(int rate, long total) {
    this.rate = rate;
    this.total = total;
  }

  static String word(long n) {
    return n % 10 < 7 ? "the" : "word" + n % 97;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    collector = out;
    failed = new ArrayDeque<>();
    start = System.nanoTime();
  }

  @Override
  public void nextTuple() {
    if (next < total && next < (System.nanoTime() - start) / 1e9 * rate) {
      long n = failed.isEmpty() ? next : failed.remove();
      next++;
      collector.emit(new Values(word(n), n), n);
    }
  }

  @Override
  public void fail(Object id) {
    failed.add((Long) id);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("word", "n"));
  }
}
