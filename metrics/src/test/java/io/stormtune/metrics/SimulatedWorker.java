package io.stormtune.metrics;

import io.stormtune.internal.plan.EffectiveSettings;
import io.stormtune.metrics.internal.advice.Advisor;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.aggregate.ReportSchedule;
import io.stormtune.metrics.internal.aggregate.SampleWindow;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import io.stormtune.metrics.internal.meter.SampleCourier;
import io.stormtune.metrics.internal.meter.TaskSample;
import io.stormtune.metrics.internal.meter.WorkerReading;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.apache.storm.Constants;
import org.apache.storm.daemon.GrouperFactory;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.metric.api.IMetricsConsumer.DataPoint;
import org.apache.storm.metric.api.IMetricsConsumer.TaskInfo;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.utils.ThriftTopologyUtils;
import org.apache.storm.utils.Time;

/**
 * Plays Storm's part for a topology in one worker, on set clocks: queues, groupings, the acker,
 * ticks and the calls for samples. The hosts, the packing, the meters and the report are the real
 * ones.
 *
 * <p>It has one thread. A bolt spends time by moving its own clock ahead, and takes its next tuple
 * when the others have caught up.
 */
final class SimulatedWorker implements AutoCloseable {
  static final long MILLI = 1_000_000;
  static final long SECOND = 1_000 * MILLI;
  private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
  private static final WorkerReading CALM = new WorkerReading(1, 0, 8, 0, 0, 200 << 20, 768 << 20);

  private record Event(long at, long order, Runnable action) {}

  private final NavigableMap<Long, Report> reports = new TreeMap<>();
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
  private final Time.SimulatedTime stormsTime = new Time.SimulatedTime();
  private final Map<Integer, Executor> executors = new TreeMap<>();
  private final Map<GlobalStreamId, List<CustomStreamGrouping>> groupings = new HashMap<>();
  private final Map<Long, Message> messages = new LinkedHashMap<>();
  private final FakeWorker worker;
  private final WorkerUserContext context;
  private final SampleWindow window;
  private final Random random;
  private volatile long now;
  private long end;
  private long order;

  SimulatedWorker(StormTopology topology, Map<String, Object> conf, Duration interval, long seed) {
    random = new Random(seed);
    worker = new FakeWorker(topology);
    worker.conf.putAll(conf);
    TuningReport.register(worker.conf, Path.of("unused"), interval);
    context = worker.start(() -> now);
    ReportSchedule schedule = new ReportSchedule(interval);
    window = schedule.open(TopologyLayout.of(worker.conf, context), START);
    for (String id : new TreeSet<>(ThriftTopologyUtils.getComponentIds(topology))) {
      for (int i = 0; i < context.getComponentTasks(id).size(); i++) {
        Executor executor = new Executor(worker.task(id, i), topology.get_spouts().containsKey(id));
        executors.put(executor.id, executor);
      }
    }
    topology.get_bolts().forEach(this::subscribe);
    long sampling = schedule.sampling().toNanos();
    every(sampling / 8, sampling / 8, SampleCourier.of(context)::patrol);
    every(schedule.firstReport().toNanos(), interval.toNanos(), this::report);
    long timeout = new EffectiveSettings(worker.conf).timeoutNanos();
    every(timeout, timeout, () -> timeOut(now - timeout));
  }

  long now() {
    return now;
  }

  Collection<Executor> executors() {
    return executors.values();
  }

  /** Returns each report by its time. */
  NavigableMap<Long, Report> runUntil(long nanos) {
    end = nanos;
    runWhile(() -> true);
    return reports;
  }

  /** The packing's sweeper may call this from its own thread. */
  synchronized void at(long nanos, Runnable action) {
    events.add(new Event(Math.max(now, nanos), order++, action));
  }

  void every(long first, long period, Runnable action) {
    at(
        first,
        () -> {
          every(first + period, period, action);
          action.run();
        });
  }

  @Override
  public void close() {
    worker.stop();
    stormsTime.close();
  }

  private void runWhile(BooleanSupplier condition) {
    for (Event event; condition.getAsBoolean() && (event = next()) != null; ) {
      if (event.at() / MILLI / 100 > now / MILLI / 100) {
        Time.advanceTime(100 * (event.at() / MILLI / 100 - now / MILLI / 100));
        executors.values().forEach(executor -> executor.catchUp(now));
      }
      now = event.at();
      event.action().run();
    }
  }

  private synchronized Event next() {
    return events.peek().at() > end ? null : events.poll();
  }

  private void report() {
    Instant time = START.plusNanos(now);
    reports.put(now, Advisor.report(window.observe(time), time));
  }

  private void gather(TaskInfo task, Object bytes) {
    TaskSample sample = TaskSample.fromBytes((byte[]) bytes);
    window.add(
        new TaskInfo("host", 6700, task.srcComponentId, task.srcTaskId, 0, 0),
        new TaskSample(sample.executor(), sample.nanos(), sample.emitted(), sample.work(), CALM),
        START.plusNanos(now));
  }

  private void subscribe(String id, Bolt bolt) {
    List<Integer> tasks = context.getComponentTasks(id);
    bolt.get_common()
        .get_inputs()
        .forEach((stream, declared) -> {
          CustomStreamGrouping grouping =
              declared.is_set_shuffle()
                  ? new Shuffle(random, tasks)
                  : GrouperFactory.mkGrouper(
                      context,
                      stream.get_componentId(),
                      stream.get_streamId(),
                      context.getComponentOutputFields(stream),
                      declared,
                      tasks,
                      worker.conf);
          groupings.computeIfAbsent(stream, key -> new ArrayList<>()).add(grouping);
        });
  }

  private synchronized void timeOut(long emittedBefore) {
    List.copyOf(messages.values()).stream()
        .filter(message -> message.emitted < emittedBefore)
        .forEach(message -> message.end(now, false));
  }

  /** Storm's shuffle comes to a random choice, but takes no seed. */
  private record Shuffle(Random random, List<Integer> tasks) implements CustomStreamGrouping {
    @Override
    public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> all) {}

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      return List.of(tasks.get(random.nextInt(tasks.size())));
    }
  }

  /** A message that the acker tracks. */
  private final class Message {
    final long root = order++;
    final Executor spout;
    final Object id;
    final long emitted = now;
    int unacked;

    Message(Executor spout, Object id) {
      this.spout = spout;
      this.id = id;
      messages.put(root, this);
      spout.pending++;
    }

    void end(long time, boolean acked) {
      messages.remove(root);
      spout.enqueue(
          time,
          () -> {
            spout.pending--;
            if (acked) {
              spout.spout.ack(id);
            } else {
              spout.spout.fail(id);
            }
          });
    }
  }

  /** One task, with its queue and its collector. */
  final class Executor implements IOutputCollector, ISpoutOutputCollector {
    final FakeWorker.Task task;
    final int id;
    final boolean isSpout;
    private final Deque<Runnable> queue = new ArrayDeque<>();
    private ISpout spout;
    private IBolt bolt;
    private boolean busy = true;
    private boolean polling;
    private int pending;
    private long emits;

    private Executor(FakeWorker.Task task, boolean isSpout) {
      this.task = task;
      this.id = task.context.getThisTaskId();
      this.isSpout = isSpout;
    }

    /** Opens or prepares the task. */
    void start(int tickSeconds) {
      catchUp(now);
      if (isSpout) {
        spout = task.open(this);
        spout.activate();
        every(now, 10 * MILLI, this::askForPoll);
      } else {
        bolt = task.prepare(this);
      }
      task.metrics.forEach((seconds, byTask) -> repeat(seconds, () -> sample(byTask.get(id))));
      if (tickSeconds > 0) {
        Tuple tick =
            new TupleImpl(
                task.context,
                List.of(tickSeconds),
                Constants.SYSTEM_COMPONENT_ID,
                -1,
                Constants.SYSTEM_TICK_STREAM_ID);
        repeat(tickSeconds, () -> bolt.execute(tick));
      }
      work();
    }

    void spend(double millis) {
      task.clock.set(task.clock.nanoTime() + (long) (millis * MILLI));
    }

    /** Keeps the task in its present call while the rest go on. Only one task at a time may. */
    void blockWhile(BooleanSupplier condition) {
      runWhile(condition);
      catchUp(now);
    }

    /** Does what another thread of the task would, some time from now. */
    void later(double millis, Runnable action) {
      at(
          Math.max(now, task.clock.nanoTime()) + (long) (millis * MILLI),
          () -> {
            catchUp(now);
            action.run();
          });
    }

    private void repeat(int seconds, Runnable action) {
      every(now + seconds * SECOND, seconds * SECOND, () -> enqueue(now, action));
    }

    private void catchUp(long time) {
      task.clock.set(Math.max(time, task.clock.nanoTime()));
    }

    private void enqueue(long time, Runnable action) {
      at(
          time,
          () -> {
            queue.add(action);
            if (!busy) {
              work();
            }
          });
    }

    private void work() {
      busy = !queue.isEmpty();
      if (busy) {
        catchUp(now);
        queue.poll().run();
        at(task.clock.nanoTime(), this::work);
      }
    }

    private void askForPoll() {
      if (!polling) {
        polling = true;
        enqueue(now, this::poll);
      }
    }

    private void poll() {
      int limit = new EffectiveSettings(worker.conf).fixedPendingLimit();
      for (long before = -1; before != emits && (limit == 0 || pending < limit); ) {
        before = emits;
        spout.nextTuple();
      }
      polling = false;
    }

    @SuppressWarnings("deprecation")
    private void sample(Map<String, IMetric> metrics) {
      for (IMetric metric : metrics.values()) {
        if (metric.getValueAndReset() instanceof byte[] sample) {
          gather(task.info(), sample);
        }
      }
    }

    private List<Integer> send(String stream, List<Object> values, Set<Long> roots) {
      synchronized (SimulatedWorker.this) {
        emits++;
        List<Integer> receivers = new ArrayList<>();
        for (CustomStreamGrouping grouping :
            groupings.getOrDefault(new GlobalStreamId(task.component, stream), List.of())) {
          receivers.addAll(grouping.chooseTasks(id, values));
        }
        for (int receiver : receivers) {
          Map<Long, Long> anchors = new HashMap<>();
          roots.forEach(root -> anchors.put(root, 1L));
          tracked(roots).forEach(message -> message.unacked++);
          Tuple tuple =
              new TupleImpl(
                  task.context, values, task.component, id, stream, MessageId.makeId(anchors));
          Executor target = executors.get(receiver);
          target.enqueue(task.clock.nanoTime(), () -> target.bolt.execute(tuple));
        }
        return receivers;
      }
    }

    private List<Message> tracked(Set<Long> roots) {
      return roots.stream().map(messages::get).filter(Objects::nonNull).toList();
    }

    private void settle(Tuple tuple, boolean acked) {
      synchronized (SimulatedWorker.this) {
        for (Message message : tracked(tuple.getMessageId().getAnchors())) {
          if (!acked || --message.unacked == 0) {
            message.end(task.clock.nanoTime(), acked);
          }
        }
      }
    }

    @Override
    public List<Integer> emit(String stream, List<Object> values, Object messageId) {
      synchronized (SimulatedWorker.this) {
        return send(
            stream,
            values,
            messageId == null ? Set.of() : Set.of(new Message(this, messageId).root));
      }
    }

    @Override
    public List<Integer> emit(String stream, Collection<Tuple> anchors, List<Object> values) {
      if (stream.equals(Constants.METRICS_STREAM_ID)) {
        gather((TaskInfo) values.get(0), ((DataPoint) ((List<?>) values.get(1)).get(0)).value);
        return List.of();
      }
      Set<Long> roots = new HashSet<>();
      if (anchors != null) {
        anchors.forEach(anchor -> roots.addAll(anchor.getMessageId().getAnchors()));
      }
      return send(stream, values, roots);
    }

    @Override
    public void ack(Tuple input) {
      settle(input, true);
    }

    @Override
    public void fail(Tuple input) {
      settle(input, false);
    }

    @Override
    public long getPendingCount() {
      return pending;
    }

    @Override
    public void emitDirect(int to, String stream, List<Object> values, Object messageId) {
      throw new UnsupportedOperationException("no plant has a direct stream");
    }

    @Override
    public void emitDirect(int to, String stream, Collection<Tuple> anchors, List<Object> values) {
      throw new UnsupportedOperationException("no plant has a direct stream");
    }

    @Override
    public void resetTimeout(Tuple input) {
      throw new UnsupportedOperationException("no plant asks for more time");
    }

    @Override
    public void flush() {}

    @Override
    public void reportError(Throwable error) {}
  }
}
