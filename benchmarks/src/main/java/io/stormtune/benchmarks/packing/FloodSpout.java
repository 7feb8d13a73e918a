package io.stormtune.benchmarks.packing;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;

/** Emits one message, with an id, whenever Storm asks for one. */
final class FloodSpout extends BaseRichSpout {
  private static final long serialVersionUID = 1;

  private final Trial trial;
  private final Fields fields;
  private transient Source source;
  private transient SpoutOutputCollector collector;

  FloodSpout(Trial trial, Fields fields) {
    this.trial = trial;
    this.fields = fields;
  }

  @Override
  public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector out) {
    source = trial.source(context.getThisTaskIndex());
    collector = out;
  }

  @Override
  public void nextTuple() {
    if (source.hasNext()) {
      collector.emit(source.next(), source.taken());
    }
  }

  @Override
  public void ack(Object id) {
    source.ack();
  }

  @Override
  public void fail(Object id) {
    source.fail();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(fields);
  }
}
