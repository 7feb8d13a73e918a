package io.stormtune.metrics;

import static io.stormtune.metrics.SimulatedWorker.MILLI;
import static io.stormtune.metrics.SimulatedWorker.SECOND;
import static org.awaitility.Awaitility.await;

import io.stormtune.metrics.SimulatedWorker.Executor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.windowing.TupleWindow;

/** The spout and the bolts of a {@link Scene}, and the ways in which a bolt can behave. */
final class Actors {
  private static final String SCENE = "scene";
  private static final String STAGE = "stage";
  private static final String ROLE = "role";

  /** What a bolt's task has to hand. */
  record Stage(Scene scene, Executor executor, OutputCollector out, Object bolt) {
    int index() {
      return executor.task.context.getThisTaskIndex();
    }

    void pass(Tuple tuple) {
      out.emit(tuple, new Values(tuple.getValue(0)));
      out.ack(tuple);
    }

    /** Acts from another thread of the task. */
    void later(double millis, Runnable action) {
      executor.later(
          millis,
          () -> {
            action.run();
            out.flush();
          });
    }
  }

  /** Makes the {@code execute} of one task. */
  interface Role {
    Consumer<Tuple> on(Stage stage);
  }

  private Actors() {}

  static void cast(Scene scene, Executor executor, Role role) {
    executor.task.context.setTaskData(SCENE, scene);
    executor.task.context.setTaskData(STAGE, executor);
    executor.task.context.setTaskData(ROLE, role);
  }

  static Role works(DoubleSupplier millis) {
    return stage ->
        tuple -> {
          stage.executor().spend(millis.getAsDouble());
          stage.pass(tuple);
        };
  }

  /** Hands each tuple to the first free thread of a pool. */
  static Role pool(int threads, DoubleSupplier millis) {
    return stage -> {
      PriorityQueue<Long> freeAt = new PriorityQueue<>(Collections.nCopies(threads, 0L));
      return tuple -> {
        long now = stage.scene().now();
        long done = Math.max(now, freeAt.remove()) + (long) (millis.getAsDouble() * MILLI);
        freeAt.add(done);
        stage.later((double) (done - now) / MILLI, () -> stage.pass(tuple));
      };
    };
  }

  /** Acks at once, and works on each tick. */
  static Role ticks(DoubleSupplier tickMillis) {
    return stage ->
        tuple -> {
          if (TupleUtils.isTick(tuple)) {
            stage.executor().spend(tickMillis.getAsDouble());
          } else {
            stage.executor().spend(0.05);
            stage.pass(tuple);
          }
        };
  }

  /** Acks all that it holds at a tick, or when it has {@code most}. */
  static Role gathers(int most) {
    return stage -> {
      List<Tuple> held = new ArrayList<>();
      return tuple -> {
        if (TupleUtils.isTick(tuple) || (held.add(tuple) && held.size() == most)) {
          stage.executor().spend(5);
          held.forEach(stage::pass);
          held.clear();
        }
      };
    };
  }

  /** Emits what the scene's input has brought so far, and again what fails. */
  static final class Spout extends BaseRichSpout {
    private static final long serialVersionUID = 1;
    private transient Scene scene;
    private transient Executor executor;
    private transient SpoutOutputCollector collector;
    private transient Deque<Integer> waiting;
    private transient Random arrivals;
    private long nextArrival;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      scene = (Scene) context.getTaskData(SCENE);
      executor = (Executor) context.getTaskData(STAGE);
      collector = out;
      waiting = new ArrayDeque<>();
      arrivals = new Random(scene.onset);
    }

    @Override
    public void nextTuple() {
      if (scene.sourceHangs && scene.isBroken()) {
        executor.blockWhile(scene::isBroken);
      }
      while (nextArrival <= scene.now()) {
        double rate = scene.rate * scene.input.applyAsDouble((double) nextArrival / SECOND);
        if (rate > 0) {
          waiting.add(
              arrivals.nextDouble() < scene.hotShare.getAsDouble()
                  ? 0
                  : arrivals.nextInt(1_000_000));
        }
        nextArrival +=
            rate == 0 ? 10 * MILLI : (long) (Simulation.exponential(arrivals) * SECOND / rate);
      }
      Integer key = waiting.poll();
      if (key != null) {
        collector.emit(new Values(key), scene.messageIds ? key : null);
      }
    }

    @Override
    public void ack(Object id) {
      scene.acked++;
    }

    @Override
    public void fail(Object id) {
      scene.failed++;
      executor.later(1_000, () -> waiting.add((Integer) id));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("key"));
    }
  }

  /** Plays the role that its task was cast in. */
  static class Bolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;
    private transient Consumer<Tuple> execute;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      Stage stage =
          new Stage(
              (Scene) context.getTaskData(SCENE), (Executor) context.getTaskData(STAGE), out, this);
      execute = ((Role) context.getTaskData(ROLE)).on(stage);
    }

    @Override
    public void execute(Tuple input) {
      execute.accept(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("key"));
    }
  }

  /** Holds Storm's own executor of windows, whose timer the role stands in for. */
  static final class WindowedBolt extends Bolt {
    private static final long serialVersionUID = 1;
    private final Gate gate = new Gate();
    private final Windows windows = new Windows(gate);

    WindowedBolt(Consumer<BaseWindowedBolt> declare) {
      declare.accept(gate);
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return gate.getComponentConfiguration();
    }

    /**
     * Closes a window every {@code seconds}, or as soon after as it can. As in Storm, the next one
     * acks it.
     */
    static Role every(int seconds, DoubleSupplier millisATuple) {
      return stage -> {
        List<Tuple> filling = new ArrayList<>();
        stage.later(
            seconds * 1e3,
            () ->
                ((WindowedBolt) stage.bolt())
                    .close(stage, filling, List.of(), seconds * 1e3, millisATuple));
        return filling::add;
      };
    }

    private void close(
        Stage stage,
        List<Tuple> filling,
        List<Tuple> expired,
        double slide,
        DoubleSupplier millisATuple) {
      List<Tuple> window = List.copyOf(filling);
      filling.clear();
      expired.forEach(stage.out()::ack);
      double work = window.size() * millisATuple.getAsDouble();
      Thread timer = new Thread(windows::run);
      timer.setDaemon(true);
      timer.start();
      gate.entered.acquireUninterruptibly();
      stage.later(
          work,
          () -> {
            gate.done.release();
            await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofNanos(100_000))
                .pollInSameThread()
                .until(() -> !timer.isAlive());
            stage.later(
                Math.max(0, slide - work),
                () -> close(stage, filling, window, slide, millisATuple));
          });
    }
  }

  private static final class Windows extends WindowedBoltExecutor {
    private static final long serialVersionUID = 1;

    Windows(Gate gate) {
      super(gate);
    }

    void run() {
      boltExecute(List.of(), List.of(), List.of(), 0L);
    }
  }

  /** Stays in a window until the simulation has come to the end of its work. */
  private static final class Gate extends BaseWindowedBolt {
    private static final long serialVersionUID = 1;
    final Semaphore entered = new Semaphore(0);
    final Semaphore done = new Semaphore(0);

    @Override
    public void execute(TupleWindow window) {
      entered.release();
      done.acquireUninterruptibly();
    }
  }
}
