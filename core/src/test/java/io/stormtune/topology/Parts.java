package io.stormtune.topology;

import com.codahale.metrics.Gauge;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.apache.storm.windowing.TupleWindow;

/** Spouts and bolts for the builder's tests. */
final class Parts {
  private Parts() {}

  /**
   * Emits 0, 1, 2, ... as fast as it may, and counts "acked", "failed", the "peak" pending and the
   * highest "limit".
   */
  static class Numbers extends BaseRichSpout {
    private final Tally tally;
    private final long count;
    private transient SpoutOutputCollector collector;
    private transient TopologyContext context;
    private long next;

    Numbers(Tally tally, long count) {
      this.tally = tally;
      this.count = count;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
      this.context = context;
    }

    @Override
    public void nextTuple() {
      if (next < count) {
        collector.emit(new Values(next), next).forEach(task -> tally.add("sent to " + task, 1));
        next++;
        tally.raise("peak", collector.getPendingCount());
      }
    }

    @Override
    public void ack(Object id) {
      tally.add("acked", 1);
      if ((Long) id % 100 == 0) {
        tally.raise("limit", gauge(context, "pending-limit"));
      }
    }

    @Override
    public void fail(Object id) {
      tally.add("failed", 1);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
      declarer.declareStream("other", new Fields("m"));
      declarer.declareStream("direct", true, new Fields("n"));
    }
  }

  /** Passes tuples on, acks them in batches, and counts them under "component:port:task". */
  static class Relay extends BaseRichBolt {
    private final Tally tally;
    private final int batchSize;
    private final List<Tuple> held = new ArrayList<>();
    private transient OutputCollector collector;
    private String name;

    Relay(Tally tally, int batchSize) {
      this.tally = tally;
      this.batchSize = batchSize;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
      name =
          context.getThisComponentId()
              + ":"
              + context.getThisWorkerPort()
              + ":"
              + context.getThisTaskId();
    }

    @Override
    public void execute(Tuple input) {
      tally.add(name, 1);
      collector.emit(input, new Values(input.getValue(0)));
      held.add(input);
      if (held.size() == batchSize) {
        held.forEach(collector::ack);
        held.clear();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }

  /** Sends each tuple on a named stream, and directly to the last task of "direct". */
  static final class Splitter extends BaseBasicBolt {
    private int target;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      target = Collections.max(context.getComponentTasks("direct"));
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit("named", input.getValues());
      collector.emitDirect(target, "chosen", input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declareStream("named", new Fields("n"));
      declarer.declareStream("chosen", true, new Fields("n"));
    }
  }

  /** Its first task fails every tuple at once, and reports its "gauge". The others take 5 ms. */
  static final class OneBrokenTask extends BaseBasicBolt {
    private final Tally tally;
    private transient TopologyContext context;

    OneBrokenTask(Tally tally) {
      this.tally = tally;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      this.context = context;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      if (context.getThisTaskIndex() == 0) {
        tally.raise("gauge", gauge(context, "routing-failing"));
        throw new FailedException();
      }
      Utils.sleep(5);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  /** Counts its "stateful windows". */
  static final class StatefulWindows extends BaseStatefulWindowedBolt<KeyValueState<String, Long>> {
    private final Tally tally;

    StatefulWindows(Tally tally) {
      this.tally = tally;
    }

    @Override
    public void initState(KeyValueState<String, Long> state) {}

    @Override
    public void execute(TupleWindow window) {
      tally.add("stateful windows", 1);
    }
  }

  /** Counts the "workers" that start. */
  static final class Hook extends BaseWorkerHook {
    private final Tally tally;

    Hook(Tally tally) {
      this.tally = tally;
    }

    @Override
    public void start(Map<String, Object> conf, WorkerUserContext context) {
      tally.add("workers", 1);
    }
  }

  /** Reads one of the task's gauges, or 0. Storm shows them only to reporters. */
  static long gauge(TopologyContext context, String name) {
    try {
      Field field = TopologyContext.class.getDeclaredField("metricRegistry");
      field.setAccessible(true);
      StormMetricRegistry registry = (StormMetricRegistry) field.get(context);
      Gauge<?> gauge = registry.getTaskGauges(context.getThisTaskId()).get(name);
      return gauge == null ? 0 : ((Number) gauge.getValue()).longValue();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("TopologyContext has changed", e);
    }
  }

  /** Counts its "windows". */
  static final class Windows extends BaseWindowedBolt {
    private final Tally tally;

    Windows(Tally tally) {
      this.tally = tally;
    }

    @Override
    public void execute(TupleWindow window) {
      tally.add("windows", 1);
    }
  }

  /** Keeps the last tuple as its state; Storm passes its acks on at each checkpoint. */
  static final class Stateful extends BaseStatefulBolt<KeyValueState<String, Long>> {
    private transient OutputCollector collector;
    private transient KeyValueState<String, Long> state;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void initState(KeyValueState<String, Long> state) {
      this.state = state;
    }

    @Override
    public void execute(Tuple input) {
      state.put("last", input.getLong(0));
      collector.ack(input);
    }
  }

  /** Acks each tuple, except in its first task, which ignores as many as it is told to. */
  static final class PythonThatDropsTuples extends ShellBolt implements IRichBolt {
    private static final String SCRIPT =
        """
        import json, os, sys
        def read():
            return json.loads("".join(iter(sys.stdin.readline, "end\\n")))
        def send(message):
            print(json.dumps(message) + "\\nend", flush=True)
        context = read()["context"]
        send({"pid": os.getpid()})
        peers = [int(t) for t, c in context["task->component"].items() if c == "python"]
        drops = int(sys.argv[1]) if context["taskid"] == min(peers) else 0
        while True:
            t = read()
            if t["stream"] == "__heartbeat":
                send({"command": "sync"})
            elif drops > 0:
                drops -= 1
            else:
                send({"command": "ack", "id": t["id"]})
        """;

    PythonThatDropsTuples(int drops) {
      super("python3", "-c", SCRIPT, String.valueOf(drops));
      changeChildCWD(false);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return null;
    }
  }
}
