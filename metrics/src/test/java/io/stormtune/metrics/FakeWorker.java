package io.stormtune.metrics;

import com.codahale.metrics.Histogram;
import com.codahale.metrics.Snapshot;
import io.stormtune.batch.TaskClock;
import io.stormtune.metrics.internal.meter.Sampler;
import io.stormtune.metrics.internal.meter.TaskSample;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.apache.storm.Config;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.hooks.IWorkerHook;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.utils.ThriftTopologyUtils;
import org.apache.storm.utils.Utils;

/**
 * Real contexts, tuples and a real registry for the tasks of a topology, each on a clock of its
 * own.
 */
final class FakeWorker {
  private static final Map<String, Object> STORM_DEFAULTS = Utils.readDefaultConfig();

  final Map<String, Object> conf = new HashMap<>(STORM_DEFAULTS);
  final StormMetricRegistry registry = new StormMetricRegistry();
  private final StormTopology topology;
  private final Map<Integer, String> components = new TreeMap<>();
  private final Map<String, List<Integer>> tasks = new HashMap<>();
  private final Map<String, Map<String, Fields>> fields = new HashMap<>();
  private final List<Integer> localTasks = new ArrayList<>();

  private final Map<String, Object> resources = new HashMap<>();
  private final List<IWorkerHook> hooks = new ArrayList<>();

  FakeWorker(StormTopology topology) {
    this.topology = topology.deepCopy();
    conf.put(Config.STORM_CLUSTER_MODE, "distributed");
    conf.put(Config.TOPOLOGY_NAME, "orders");
    TuningReport.register(conf, Path.of("unused"));
    for (String id : new TreeSet<>(ThriftTopologyUtils.getComponentIds(topology))) {
      ComponentCommon common = ThriftTopologyUtils.getComponentCommon(topology, id);
      for (int i = 0; i < Math.max(1, common.get_parallelism_hint()); i++) {
        int task = components.size() + 1;
        components.put(task, id);
        tasks.computeIfAbsent(id, key -> new ArrayList<>()).add(task);
      }
      fields.put(id, new HashMap<>());
      common
          .get_streams()
          .forEach(
              (stream, info) -> fields.get(id).put(stream, new Fields(info.get_output_fields())));
    }
    localTasks.addAll(components.keySet());
    tasks.put(Sampler.REPORT_COMPONENT, List.of(components.size() + 1));
  }

  /** Has a component's tasks count as being in another worker. */
  FakeWorker without(String component) {
    localTasks.removeAll(tasks.get(component));
    return this;
  }

  /** Runs the topology's worker hooks, as Storm does first. Ledgers then read {@code clock}. */
  WorkerUserContext start(LongSupplier clock) {
    resources.put(TaskClock.TASK_DATA_KEY, clock);
    WorkerUserContext context =
        new WorkerUserContext(
            topology,
            conf,
            components,
            tasks,
            fields,
            "orders-1",
            null,
            null,
            6700,
            localTasks,
            Map.of(),
            resources,
            new AtomicReference<>(Map.of()),
            "host",
            new AtomicReference<>(Map.of()));
    for (ByteBuffer bytes : topology.get_worker_hooks()) {
      IWorkerHook hook =
          Utils.javaDeserialize(Utils.toByteArray(bytes.duplicate()), IWorkerHook.class);
      hook.start(conf, context);
      hooks.add(hook);
    }
    return context;
  }

  void stop() {
    hooks.forEach(IWorkerHook::shutdown);
  }

  Task task(String component, int index) {
    return new Task(component, tasks.get(component).get(index));
  }

  /** One task's surroundings. */
  final class Task {
    final SetClock clock = new SetClock();
    final TopologyContext context;
    final String component;
    final Map<Integer, Map<Integer, Map<String, IMetric>>> metrics = new HashMap<>();

    private Task(String component, int id) {
      this.component = component;
      context =
          new TopologyContext(
              topology,
              conf,
              components,
              tasks,
              fields,
              Map.of(),
              "orders-1",
              null,
              null,
              id,
              6700,
              localTasks,
              Map.of(),
              resources,
              new HashMap<>(),
              metrics,
              new AtomicBoolean(),
              registry);
      context.setTaskData(TaskClock.TASK_DATA_KEY, clock);
    }

    IBolt prepare(IOutputCollector collector) {
      IBolt bolt =
          (IBolt)
              Utils.getSetComponentObject(topology.get_bolts().get(component).get_bolt_object());
      bolt.prepare(conf, context, new OutputCollector(collector));
      return bolt;
    }

    ISpout open(ISpoutOutputCollector collector) {
      ISpout spout =
          (ISpout)
              Utils.getSetComponentObject(topology.get_spouts().get(component).get_spout_object());
      spout.open(conf, context, new SpoutOutputCollector(collector));
      return spout;
    }

    /** Returns what Storm would deliver for an emit of this task. */
    Tuple tuple(List<Object> values) {
      return new TupleImpl(
          context, values, component, context.getThisTaskId(), Utils.DEFAULT_STREAM_ID);
    }

    Map<String, Histogram> histograms() {
      return registry.getTaskHistograms(context.getThisTaskId());
    }

    Snapshot snapshot(String name) {
      return histograms().get("stormtune." + name).getSnapshot();
    }

    long count(String name) {
      return registry.getTaskCounters(context.getThisTaskId()).get("stormtune." + name).getCount();
    }

    @SuppressWarnings("deprecation")
    TaskSample sample() {
      Object bytes = context.getRegisteredMetricByName(TaskSample.METRIC).getValueAndReset();
      return bytes == null ? null : TaskSample.fromBytes((byte[]) bytes);
    }

    IMetricsConsumer.TaskInfo info() {
      return new IMetricsConsumer.TaskInfo("host", 6700, component, context.getThisTaskId(), 0, 10);
    }
  }
}
