package io.stormtune.examples;

import java.time.Duration;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Stands for a source with a steady rate: emits 0, 1, 2 and so on, in one field. */
final class SteadySpout extends BaseRichSpout {
  private static final long serialVersionUID = 1;

  private final String field;
  private final long nanosApart;
  private final Duration startAfter;
  private transient SpoutOutputCollector collector;
  private long start;
  private long next;

  SteadySpout(String field, int perSecond, Duration startAfter) {
    this.field = field;
    this.nanosApart = 1_000_000_000L / perSecond;
    this.startAfter = startAfter;
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
    this.start = System.nanoTime() + startAfter.toNanos();
  }

  @Override
  public void nextTuple() {
    if (System.nanoTime() - start >= next * nanosApart) {
      collector.emit(new Values(next), next);
      next++;
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields(field));
  }
}
