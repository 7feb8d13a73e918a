package io.stormtune.benchmarks.metrics;

import java.util.ArrayList;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;

/** Keeps a core busy for a while, and passes a copy of the values on to each stream in turn. */
final class BusyRelay extends BaseRichBolt {
  private static final long serialVersionUID = 1;

  private final Fields fields;
  private final long workNanos;
  private final String[] streams;
  private transient OutputCollector collector;
  private int next;

  BusyRelay(Fields fields, long workNanos, String... streams) {
    this.fields = fields;
    this.workNanos = workNanos;
    this.streams = streams;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.collector = collector;
  }

  @Override
  public void execute(Tuple input) {
    if (workNanos > 0) {
      long end = System.nanoTime() + workNanos;
      while (System.nanoTime() - end < 0) {
        Thread.onSpinWait();
      }
    }
    if (streams.length > 0) {
      next = (next + 1) % streams.length;
      collector.emit(streams[next], input, new ArrayList<>(input.getValues()));
    }
    collector.ack(input);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    for (String stream : streams) {
      declarer.declareStream(stream, fields);
    }
  }
}
