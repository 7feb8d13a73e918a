package io.stormtune.benchmarks;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Does some work for each numbered tuple, passes it on if anyone listens, and acks. */
public final class WorkBolt extends BaseRichBolt {
  public static final Fields FIELDS = new Fields("n");
  private static final long serialVersionUID = 1;

  /** What the bolt does with a tuple. */
  public interface Work extends Serializable {
    void on(Tuple tuple);
  }

  private final Work work;
  private final int ackEvery;
  private transient List<Tuple> held;
  private transient OutputCollector collector;
  private transient boolean emits;

  /** Makes one that does no work. Storm needs it to create the bolt by name. */
  public WorkBolt() {
    this(tuple -> {});
  }

  public WorkBolt(Work work) {
    this(work, 1);
  }

  public WorkBolt(Work work, int ackEvery) {
    this.work = work;
    this.ackEvery = ackEvery;
  }

  public static WorkBolt trivial() {
    return new WorkBolt();
  }

  /** Waits as for a remote call. The tuple decides how long, so all contestants get the same. */
  public static void callRemote(Tuple tuple, double meanMillis) {
    sleep(new SplittableRandom(tuple.getLong(0)).nextExponential() * meanMillis);
  }

  public static void sleep(double millis) {
    long end = System.nanoTime() + (long) (millis * 1e6);
    while (end - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    collector = out;
    held = new ArrayList<>();
    emits = !context.getThisTargets().isEmpty();
  }

  @Override
  public void execute(Tuple input) {
    work.on(input);
    if (emits) {
      collector.emit(input, new Values(input.getValue(0)));
    }
    if (ackEvery == 1) {
      collector.ack(input);
      return;
    }
    held.add(input);
    if (held.size() == ackEvery) {
      held.forEach(collector::ack);
      held.clear();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(FIELDS);
  }
}
