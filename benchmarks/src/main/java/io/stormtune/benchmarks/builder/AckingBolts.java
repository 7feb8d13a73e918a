package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.WorkBolt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;

/** Last bolts that do not simply ack each tuple in its {@code execute}. */
final class AckingBolts {
  private AckingBolts() {}

  abstract static class LastBolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    transient OutputCollector collector;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  /** Works in ten threads of its own, behind a queue with no bound. */
  static final class InPool extends LastBolt {
    private static final long serialVersionUID = 1;

    private final WorkBolt.Work call;
    private transient ExecutorService pool;

    InPool(WorkBolt.Work call) {
      this.call = call;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      super.prepare(conf, context, out);
      pool = Executors.newFixedThreadPool(10);
    }

    @Override
    public void execute(Tuple input) {
      pool.execute(() -> {
        call.on(input);
        if (!pool.isShutdown()) {
          collector.ack(input);
        }
      });
    }

    @Override
    public void cleanup() {
      if (pool != null) {
        pool.shutdownNow();
      }
    }
  }

  /** Acks all that it holds on each tick. */
  static final class OnTick extends LastBolt {
    private static final long serialVersionUID = 1;

    private final List<Tuple> held = new ArrayList<>();

    @Override
    public void execute(Tuple input) {
      if (TupleUtils.isTick(input)) {
        held.forEach(collector::ack);
        held.clear();
      } else {
        held.add(input);
      }
    }
  }

  /** Acks the even numbers, and forgets the odd ones. */
  static final class EveryOther extends LastBolt {
    private static final long serialVersionUID = 1;

    @Override
    public void execute(Tuple input) {
      if (input.getLong(0) % 2 == 0) {
        collector.ack(input);
      }
    }
  }
}
