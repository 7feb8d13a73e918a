package io.stormtune.internal.packing;

import io.stormtune.internal.ledger.Tracked;
import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.plan.EffectiveSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.storm.Config;
import org.apache.storm.generated.Grouping;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The emits of one packed task, a spout's or a bolt's: routes, anchors and packs them. */
final class Sender {
  private static final long MOST_QUEUED_BYTES = 32 << 20;
  private static final int HEAP_SHARE = 8;
  private static final int LEAST_TUPLES_A_WINDOW = 64;

  final Outbox outbox;
  final TaskHooks hooks;
  final ValuesCodec codec;

  private final Packing packing;
  private final TopologyContext context;
  private final PackingWorker worker;
  private final WorkerLedgers ledgers;
  private final Map<String, Route> routes = new HashMap<>();
  private final @Nullable Route defaultRoute;
  private final SplittableRandom edges = new SplittableRandom(Utils.secureRandomLong());
  private final long queueBytes;
  private final long leastTupleWeight;
  private final boolean triesToSerialize;

  /** Starts to send for the task of {@code context}, which is the one that the user's code sees. */
  Sender(Packing packing, TopologyContext context, WorkerLedgers ledgers, Transport transport) {
    Map<String, Object> conf = context.getConf();
    EffectiveSettings settings = new EffectiveSettings(conf);
    this.packing = packing;
    this.context = context;
    this.ledgers = ledgers;
    worker = PackingWorker.of(context);
    hooks = new TaskHooks(context);
    codec = new ValuesCodec(conf);
    triesToSerialize = Boolean.TRUE.equals(conf.get(Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE));
    long heapForEach = Runtime.getRuntime().maxMemory() / context.getThisWorkerTasks().size();
    queueBytes = Math.min(MOST_QUEUED_BYTES, heapForEach / HEAP_SHARE);
    // So that no more small tuples wait for a task than Storm's own queue would hold.
    leastTupleWeight = queueBytes / settings.queueSize();
    outbox =
        new Outbox(
            worker,
            ledgers,
            hooks.hide(transport),
            this::open,
            context.getTaskToComponent().size() + 1,
            leastTupleWeight);
    Map<String, Map<String, Grouping>> targets = context.getThisTargets();
    for (String stream : packing.streams()) {
      Map<String, Grouping> bolts = targets.getOrDefault(stream, Map.of());
      routes.put(
          stream, new Route(stream, bolts, context, worker, outbox, ConfigUtils.isLocalMode(conf)));
    }
    defaultRoute = routes.get(Utils.DEFAULT_STREAM_ID);
    worker.sweeper().watch(outbox);
  }

  private OpenParcel open(int task) {
    String bolt = context.getComponentId(task);
    boolean local = ledgers.ofTask(task) != null && !triesToSerialize;
    boolean hearsBack = local || worker.index() != PackingWorker.UNREACHABLE;
    long limit = Long.MAX_VALUE;
    if (hearsBack && !packing.loopsBackTo().contains(bolt)) {
      long senders =
          context.getSources(bolt).keySet().stream()
              .map(input -> input.get_componentId())
              .distinct()
              .mapToLong(source -> context.getComponentTasks(source).size())
              .sum();
      limit = Math.max(queueBytes / senders, LEAST_TUPLES_A_WINDOW * leastTupleWeight);
    }
    Window window = new Window(limit);
    return local ? new LocalParcel(task, window) : new WireParcel(task, window, worker, codec);
  }

  /** Returns null for a stream that is not packed. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  @Nullable Route route(String stream) {
    return (Object) stream == Utils.DEFAULT_STREAM_ID ? defaultRoute : routes.get(stream);
  }

  /** Emits a tuple that descends from one packed message, or from none. */
  List<Integer> emit(
      Route route, int to, @Nullable Anchor anchor, List<Object> values, long stamp) {
    long root = anchor == null ? 0 : anchor.root();
    List<Integer> tasks;
    outbox.lock();
    try {
      tasks = route.tasksFor(to, values);
      for (int i = 0; i < tasks.size(); i++) {
        OpenParcel parcel = outbox.parcelFor(tasks.get(i));
        long edge = edges.nextLong();
        parcel.add(route.stream, values, root, edge, null, stamp);
        if (anchor != null) {
          anchor.link(edge);
        }
        outbox.added(parcel);
      }
    } finally {
      outbox.unlock();
    }
    return emitted(route, values, tasks);
  }

  /** Emits a tuple with any anchors: several, or some that Storm tracks. */
  List<Integer> emit(
      Route route, int to, Collection<Tuple> anchors, List<Object> values, long stamp) {
    List<Tuple> tracked = trackedByStorm(anchors);
    List<Integer> tasks;
    outbox.lock();
    try {
      tasks = route.tasksFor(to, values);
      for (int task : tasks) {
        OpenParcel parcel = outbox.parcelFor(task);
        if (!tracked.isEmpty() && parcel.size > 0) {
          outbox.send(parcel, null);
        }
        add(parcel, route.stream, values, anchors, stamp);
        if (tracked.isEmpty()) {
          outbox.added(parcel);
        } else {
          outbox.send(parcel, tracked);
        }
      }
    } finally {
      outbox.unlock();
    }
    return emitted(route, values, tasks);
  }

  private static List<Tuple> trackedByStorm(Collection<Tuple> anchors) {
    List<Tuple> tracked = new ArrayList<>();
    for (Tuple anchor : anchors) {
      Tuple storms = anchor instanceof PackedTuple packed ? packed.carrier : anchor;
      if (storms != null && Tracked.isAnchored(storms)) {
        tracked.add(storms);
      }
    }
    return tracked;
  }

  /** Each anchor gets an edge of its own, or two from one message would cancel out. */
  private void add(
      OpenParcel parcel,
      PackedStream stream,
      List<Object> values,
      Collection<Tuple> anchors,
      long stamp) {
    int roots = 0;
    for (Tuple anchor : anchors) {
      roots += anchor instanceof PackedTuple packed ? packed.roots() : 0;
    }
    Anchors all = new Anchors(roots);
    long[] links = new long[anchors.size()];
    int next = 0;
    for (Tuple anchor : anchors) {
      long edge = edges.nextLong();
      links[next++] = edge;
      if (anchor instanceof PackedTuple packed) {
        packed.passOn(all, edge);
      }
    }
    if (all.size() == 1) {
      parcel.add(stream, values, all.root(0), all.edge(0), null, stamp);
    } else {
      parcel.add(stream, values, 0, edges.nextLong(), all.size() == 0 ? null : all.sealed(), stamp);
    }
    // Only now, since a tuple that Kryo has refused must leave its anchors as they were.
    next = 0;
    for (Tuple anchor : anchors) {
      long edge = links[next++];
      if (anchor instanceof PackedTuple packed) {
        packed.link(edge);
      }
    }
  }

  private List<Integer> emitted(Route route, List<Object> values, List<Integer> tasks) {
    if (hooks.any()) {
      new EmitInfo(values, route.stream.id(), route.stream.task(), tasks).applyOn(context);
    }
    return tasks;
  }
}
