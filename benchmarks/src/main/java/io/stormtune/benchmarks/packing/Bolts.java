package io.stormtune.benchmarks.packing;

import java.util.ArrayList;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;

/** The ordinary bolts that several workloads use. */
final class Bolts {
  private Bolts() {}

  /** A bolt with one output stream. */
  abstract static class Emitting extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    private final Fields fields;
    transient OutputCollector collector;

    Emitting(Fields fields) {
      this.fields = fields;
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(fields);
    }
  }

  /** Emits a copy of its input's values. */
  static final class Forward extends Emitting {
    private static final long serialVersionUID = 1;

    Forward(Fields fields) {
      super(fields);
    }

    @Override
    public void execute(Tuple input) {
      collector.emit(input, new ArrayList<>(input.getValues()));
      collector.ack(input);
    }
  }

  /** The last bolt of a workload. */
  abstract static class Counting extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    private final Trial trial;
    transient OutputCollector collector;
    transient Counts counts;

    Counting(Trial trial) {
      this.trial = trial;
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
      collector = out;
      counts = trial.newCounts();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  /** Counts by the first field. */
  static final class CountByKey extends Counting {
    private static final long serialVersionUID = 1;

    CountByKey(Trial trial) {
      super(trial);
    }

    @Override
    public void execute(Tuple input) {
      counts.increment(input.getString(0));
      collector.ack(input);
    }
  }

  /** Counts all tuples, under the name of its component. */
  static final class CountAll extends Counting {
    private static final long serialVersionUID = 1;

    private transient long[] count;

    CountAll(Trial trial) {
      super(trial);
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
      super.prepare(config, context, out);
      count = counts.cell(context.getThisComponentId());
    }

    @Override
    public void execute(Tuple input) {
      count[0]++;
      collector.ack(input);
    }
  }
}
