package io.stormtune.packing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;

import io.stormtune.packing.GeneratedTask.Verdict;
import io.stormtune.packing.Graph.Node;
import io.stormtune.packing.Graph.Style;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.windowing.TupleWindow;

/** A bolt for each {@link Style}. They differ in when, and on which thread, they do their work. */
final class GeneratedBolts {
  private GeneratedBolts() {}

  static BoltDeclarer add(TopologyBuilder builder, Graph graph, Node node) {
    return switch (node.style()) {
      case BASIC -> builder.setBolt(node.id(), new Basic(graph, node), node.executors());
      case WINDOWED -> builder.setBolt(node.id(), new Windowed(graph, node), node.executors());
      default -> builder.setBolt(node.id(), new Rich(graph, node), node.executors());
    };
  }

  private static final class Rich extends BaseRichBolt {
    private record Held(Tuple tuple, int wave) {}

    private final Graph graph;
    private final Node node;
    private transient GeneratedTask task;
    private transient OutputCollector collector;
    private transient ScheduledExecutorService helper;
    private transient List<Runnable> onTick;
    private transient List<Held> held;

    Rich(Graph graph, Node node) {
      this.graph = graph;
      this.node = node;
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
      task = new GeneratedTask(graph, node, config, context);
      collector = out;
      helper = Executors.newSingleThreadScheduledExecutor();
      onTick = new ArrayList<>();
      held = new ArrayList<>();
      if (node.style() == Style.MERGES_ON_ANOTHER_THREAD) {
        helper.scheduleWithFixedDelay(noting(this::merge), 20, 20, MILLISECONDS);
      }
      task.journal.prepared();
    }

    @Override
    public void execute(Tuple input) {
      if (TupleUtils.isTick(input)) {
        onTick.forEach(Runnable::run);
        onTick.clear();
        merge();
        collector.ack(input);
        return;
      }
      task.arrived(input);
      int delay = Math.floorMod(Item.of(input).path() >> 30, 4);
      if (node.style().merges()) {
        hold(input);
      } else if (node.style() == Style.WORKS_ON_TWO_THREADS && delay > 0) {
        helper.schedule(noting(() -> work(input).run()), delay - 1, MILLISECONDS);
      } else if (node.style() == Style.ACKS_ON_ANOTHER_THREAD) {
        helper.schedule(noting(work(input)), delay, MILLISECONDS);
      } else if (node.style() == Style.ACKS_ON_TICKS) {
        onTick.add(work(input));
      } else {
        work(input).run();
      }
    }

    @Override
    public void cleanup() {
      helper.shutdownNow();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      Graph.declareStreams(declarer);
    }

    /** Emits, and returns the step that settles the input. */
    private Runnable work(Tuple input) {
      Verdict verdict = task.work(Item.of(input), List.of(input), collector);
      return () -> settle(input, verdict);
    }

    private void settle(Tuple input, Verdict verdict) {
      task.finish(
          input,
          verdict,
          switch (verdict) {
            case ACK -> () -> collector.ack(input);
            case FAIL -> () -> collector.fail(input);
            case FORGET -> () -> {};
          });
    }

    private synchronized void hold(Tuple input) {
      held.add(new Held(input, task.journal.hold()));
    }

    /** A wave ends when all of it has arrived, so each run makes the same groups. */
    private synchronized void merge() {
      int current = task.journal.wave();
      Collection<List<Tuple>> groups =
          held.stream()
              .filter(each -> each.wave() < current)
              .map(Held::tuple)
              .collect(groupingBy(tuple -> Math.floorMod(Item.of(tuple).path() >> 40, 200)))
              .values();
      held.removeIf(each -> each.wave() < current);
      for (List<Tuple> group : groups) {
        task.work(Item.merging(group.stream().map(Item::of).toList()), group, collector);
        group.forEach(tuple -> settle(tuple, Verdict.ACK));
      }
    }

    /** The helper would keep an exception to itself. */
    private Runnable noting(Runnable step) {
      return () -> {
        try {
          step.run();
        } catch (RuntimeException e) {
          task.journal.fault(task.name + " got " + e + " at " + List.of(e.getStackTrace()));
        }
      };
    }
  }

  private static final class Basic extends BaseBasicBolt {
    private final Graph graph;
    private final Node node;
    private transient GeneratedTask task;

    Basic(Graph graph, Node node) {
      this.graph = graph;
      this.node = node;
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context) {
      task = new GeneratedTask(graph, node, config, context);
      task.journal.prepared();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector basic) {
      task.arrived(input);
      OutputCollector anchoring =
          new OutputCollector(null) {
            @Override
            public List<Integer> emit(String stream, Collection<Tuple> to, List<Object> values) {
              return basic.emit(stream, values);
            }

            @Override
            public void emitDirect(
                int target, String stream, Collection<Tuple> to, List<Object> values) {
              basic.emitDirect(target, stream, values);
            }
          };
      Verdict verdict = task.work(Item.of(input), List.of(input), anchoring);
      task.finish(input, verdict == Verdict.FAIL ? verdict : Verdict.ACK, () -> {});
      if (verdict == Verdict.FAIL) {
        throw new FailedException();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      Graph.declareStreams(declarer);
    }
  }

  private static final class Windowed extends BaseWindowedBolt {
    private final Graph graph;
    private final Node node;
    private transient GeneratedTask task;
    private transient OutputCollector collector;

    Windowed(Graph graph, Node node) {
      this.graph = graph;
      this.node = node;
      // A tumbling window would lose a tuple that is added just as it closes.
      withWindow(Duration.of(1_000), Duration.of(100));
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
      task = new GeneratedTask(graph, node, config, context);
      collector = out;
      task.journal.prepared();
    }

    @Override
    public void execute(TupleWindow window) {
      for (Tuple input : window.getNew()) {
        task.arrived(input);
        task.work(Item.of(input), List.of(input), collector);
        task.finish(input, Verdict.ACK, () -> {});
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      Graph.declareStreams(declarer);
    }
  }
}
