package io.stormtune.packing;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Spouts and bolts that run a test's lambdas, which may use the test's own variables. */
final class Scripted {
  static final Fields FIELDS = new Fields("value");

  private static final List<Object> SCRIPTS = new CopyOnWriteArrayList<>();

  private Scripted() {}

  interface Execute {
    void run(Tuple input, OutputCollector collector) throws InterruptedException;
  }

  /** The calls that a spout gets, and the counts of how its messages end. For one task. */
  abstract static class Source {
    final AtomicInteger acked = new AtomicInteger();
    final Map<Object, Integer> fails = new ConcurrentHashMap<>();
    final CountDownLatch deactivated = new CountDownLatch(1);
    SpoutOutputCollector collector;

    abstract void nextTuple() throws InterruptedException;

    void fail(Object id) {}
  }

  /** Emits the numbers below a limit, each as its own id. */
  static class Numbers extends Source {
    final AtomicLong emitted = new AtomicLong();
    private final long limit;

    Numbers(long limit) {
      this.limit = limit;
    }

    @Override
    void nextTuple() {
      if (emitted.get() < limit) {
        long next = emitted.getAndIncrement();
        collector.emit(new Values(next), next);
      }
    }
  }

  static IRichSpout spout(Source script) {
    return new Spout(register(script));
  }

  static IRichBolt bolt(Execute script) {
    return new Bolt(register(script));
  }

  static IRichBolt forwarding() {
    return bolt((input, collector) -> {
      collector.emit(input, input.getValues());
      collector.ack(input);
    });
  }

  private static synchronized int register(Object script) {
    SCRIPTS.add(script);
    return SCRIPTS.size() - 1;
  }

  private static final class Spout extends BaseRichSpout {
    private final int index;
    private transient Source script;

    Spout(int index) {
      this.index = index;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      script = (Source) SCRIPTS.get(index);
      script.collector = out;
    }

    @Override
    public void nextTuple() {
      try {
        script.nextTuple();
      } catch (InterruptedException killed) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void ack(Object id) {
      script.acked.incrementAndGet();
    }

    @Override
    public void fail(Object id) {
      script.fails.merge(id, 1, Integer::sum);
      script.fail(id);
    }

    @Override
    public void deactivate() {
      script.deactivated.countDown();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
    }
  }

  private static final class Bolt extends BaseRichBolt {
    private final int index;
    private transient OutputCollector collector;

    Bolt(int index) {
      this.index = index;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void execute(Tuple input) {
      try {
        ((Execute) SCRIPTS.get(index)).run(input, collector);
      } catch (InterruptedException killed) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
    }
  }
}
