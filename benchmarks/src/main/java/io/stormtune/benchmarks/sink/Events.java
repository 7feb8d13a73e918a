package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Shared;
import io.stormtune.testbed.Waiting;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.LongFunction;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Tuple;

/**
 * Numbered events that a benchmark sends when it likes, through a spout that replays what fails,
 * and what became of them.
 */
final class Events {

  private final LongFunction<List<Object>> tuples;
  private final Queue<Integer> due = new ConcurrentLinkedQueue<>();
  private final Queue<Long> ackNanos = new ConcurrentLinkedQueue<>();
  private final BitSet acked = new BitSet();
  private int ackCount;
  private int fails;
  private int sent;
  private volatile boolean spoutRuns;
  private volatile boolean boltThrew;

  private Events(LongFunction<List<Object>> tuples) {
    this.tuples = tuples;
  }

  /** Makes events with the fields of a {@link Workload}. */
  static Events of(LongFunction<List<Object>> tuples) {
    return new Events(tuples);
  }

  IRichSpout spout() {
    return new Spout(new Shared<>(this));
  }

  /** Wraps a bolt to time it, and to catch what would end its worker and this JVM with it. */
  IRichBolt watch(IRichBolt bolt) {
    return new Watched(new Shared<>(this), bolt);
  }

  void awaitStart() {
    Waiting.until("the topology runs", () -> spoutRuns);
  }

  void send(int count) {
    for (int i = 0; i < count; i++) {
      due.add(sent++);
    }
  }

  /** Sends at a steady rate, and tells {@code before} the index of each event ahead of it. */
  void sendPaced(int count, int perSecond, IntConsumer before) {
    long start = System.nanoTime();
    for (int i = 0; i < count && !boltThrew; i++) {
      LockSupport.parkNanos(start + i * 1_000_000_000L / perSecond - System.nanoTime());
      before.accept(i);
      send(1);
    }
  }

  int sent() {
    return sent;
  }

  /** Returns whether {@code count} events were acked in all before {@code patience} ran out. */
  synchronized boolean awaitAcked(int count, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (ackCount < count && !boltThrew && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return ackCount >= count;
  }

  void requireAllAcked() throws InterruptedException {
    if (!awaitAcked(sent, Duration.ofMinutes(1))) {
      throw new IllegalStateException("Only " + acked().cardinality() + " of " + sent + " acked");
    }
  }

  synchronized BitSet acked() {
    return (BitSet) acked.clone();
  }

  synchronized int fails() {
    return fails;
  }

  boolean boltThrew() {
    return boltThrew;
  }

  /** Returns the times from a watched bolt's {@code execute} to its ack, in the order of acks. */
  List<Long> ackNanos() {
    return List.copyOf(ackNanos);
  }

  private synchronized void ack(int event) {
    acked.set(event);
    ackCount++;
    notifyAll();
  }

  private synchronized void fail(int event) {
    fails++;
    due.add(event);
  }

  private static final class Spout extends BaseRichSpout {
    private static final long serialVersionUID = 1;

    private final Shared<Events> shared;
    private transient Events events;
    private transient SpoutOutputCollector collector;

    Spout(Shared<Events> shared) {
      this.shared = shared;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      events = shared.get();
      collector = out;
    }

    @Override
    public void activate() {
      events.spoutRuns = true;
    }

    @Override
    public void nextTuple() {
      Integer event = events.due.poll();
      if (event != null) {
        collector.emit(events.tuples.apply(event), event);
      }
    }

    @Override
    public void ack(Object event) {
      events.ack((Integer) event);
    }

    @Override
    public void fail(Object event) {
      events.fail((Integer) event);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(Workload.FIELDS);
    }
  }

  private static final class Watched implements IRichBolt {
    private static final long serialVersionUID = 1;

    private final Shared<Events> shared;
    private final IRichBolt bolt;
    private transient Events events;
    private transient Map<Tuple, Long> arrivals;

    Watched(Shared<Events> shared, IRichBolt bolt) {
      this.shared = shared;
      this.bolt = bolt;
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      bolt.declareOutputFields(declarer);
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return bolt.getComponentConfiguration();
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      events = shared.get();
      arrivals = new ConcurrentHashMap<>();
      OutputCollector timing =
          new OutputCollector(out) {
            @Override
            public void ack(Tuple tuple) {
              Long arrival = arrivals.remove(tuple);
              if (arrival != null) {
                events.ackNanos.add(System.nanoTime() - arrival);
              }
              super.ack(tuple);
            }

            @Override
            public void fail(Tuple tuple) {
              arrivals.remove(tuple);
              super.fail(tuple);
            }
          };
      bolt.prepare(conf, context, timing);
    }

    @Override
    public void execute(Tuple tuple) {
      if (events.boltThrew) {
        return;
      }
      arrivals.put(tuple, System.nanoTime());
      try {
        bolt.execute(tuple);
      } catch (RuntimeException e) {
        events.boltThrew = true;
      }
    }

    @Override
    public void cleanup() {
      // A worker that has died cleans nothing up.
      if (!events.boltThrew) {
        bolt.cleanup();
      }
    }
  }
}
