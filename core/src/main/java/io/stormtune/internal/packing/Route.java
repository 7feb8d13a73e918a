package io.stormtune.internal.packing;

import io.stormtune.internal.routing.RoutingPass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.storm.daemon.GrouperFactory;
import org.apache.storm.generated.Grouping;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * Picks the tasks for what one task emits on one packed stream, as Storm would. Guarded by the lock
 * of the task's {@link Outbox}.
 */
public final class Route {
  /** Stands for the task of an emit that is not direct. */
  public static final int BY_GROUPING = Integer.MIN_VALUE;

  final PackedStream stream;

  private final Map<String, Grouping> groupings;
  private final TopologyContext context;
  private final PackingWorker worker;
  private final Outbox outbox;
  private final Chooser[] choosers;
  private final boolean checksArity;

  /** Makes the route to the bolts in {@code groupings}, which has each bolt's grouping. */
  Route(
      String streamId,
      Map<String, Grouping> groupings,
      TopologyContext context,
      PackingWorker worker,
      Outbox outbox,
      boolean checksArity) {
    this.stream = PackedStream.of(context, context.getThisTaskId(), streamId);
    this.groupings = groupings;
    this.context = context;
    this.worker = worker;
    this.outbox = outbox;
    this.checksArity = checksArity;
    this.choosers =
        groupings.entrySet().stream()
            .map(bolt -> chooser(bolt.getKey(), bolt.getValue()))
            .toArray(Chooser[]::new);
  }

  /** Returns the receivers of an emit to a task, or {@link #BY_GROUPING}. */
  List<Integer> tasksFor(int to, List<Object> values) {
    List<Integer> tasks = to == BY_GROUPING ? choose(values) : direct(to);
    if (checksArity && values.size() != stream.fields().size() && !tasks.isEmpty()) {
      throw new IllegalArgumentException(
          "Tuple created with wrong number of fields. Expected %d fields but got %d fields"
              .formatted(stream.fields().size(), values.size()));
    }
    return tasks;
  }

  private List<Integer> choose(List<Object> values) {
    if (choosers.length == 1) {
      return choosers[0].choose(values);
    }
    List<Integer> tasks = new ArrayList<>();
    for (Chooser chooser : choosers) {
      tasks.addAll(chooser.choose(values));
    }
    return tasks;
  }

  /** Returns the task of a direct emit, or none if its bolt does not read the stream. */
  private List<Integer> direct(int task) {
    Grouping grouping = groupings.get(context.getComponentId(task));
    if (grouping != null && !grouping.is_set_direct()) {
      throw new IllegalArgumentException(
          "Cannot emitDirect to a task expecting a regular grouping");
    }
    return grouping == null ? List.of() : List.of(task);
  }

  private Chooser chooser(String bolt, Grouping grouping) {
    List<Integer> tasks = context.getComponentTasks(bolt).stream().sorted().toList();
    if (grouping.is_set_direct()) {
      return values -> {
        throw new IllegalArgumentException("Cannot do regular emit to direct stream");
      };
    }
    if (RoutingPass.isShortestQueue(grouping)) {
      return tasks.size() == 1 ? values -> tasks : new Runs(new Declared(bolt, grouping, tasks));
    }
    if (grouping.is_set_fields() && !grouping.get_fields().isEmpty()) {
      return new ByFields(
          grouping.get_fields().stream().mapToInt(stream.fields()::fieldIndex).toArray(), tasks);
    }
    return new Declared(bolt, grouping, tasks);
  }

  /** Picks among the tasks of one bolt. The caller may keep the list, and must not change it. */
  interface Chooser {
    List<Integer> choose(List<Object> values);
  }

  /** Picks the very task that Storm's fields grouping does, without copying the key. */
  static final class ByFields implements Chooser {
    private final int[] keyIndexes;
    private final List<List<Integer>> tasks;

    ByFields(int[] keyIndexes, List<Integer> tasks) {
      this.keyIndexes = keyIndexes;
      this.tasks = new ArrayList<>(tasks.stream().map(List::of).toList());
    }

    @Override
    public List<Integer> choose(List<Object> values) {
      int hash = 1;
      for (int index : keyIndexes) {
        hash = 31 * hash + hashOf(values.get(index));
      }
      return tasks.get(Math.floorMod(hash, tasks.size()));
    }

    private static int hashOf(@Nullable Object key) {
      if (key instanceof String text) {
        return text.hashCode();
      }
      if (key == null) {
        return 0;
      }
      return key.getClass().isArray()
          ? Arrays.deepHashCode(new Object[] {key}) - 31
          : key.hashCode();
    }
  }

  /** Asks a copy of the declared grouping, which an executor's tasks share as they do Storm's. */
  private final class Declared implements Chooser {
    private final LoadAwareCustomStreamGrouping grouping;
    private PackingWorker.Load load = worker.load();

    Declared(String bolt, Grouping declared, List<Integer> tasks) {
      String key = String.join("\n", Packing.PARCELS, stream.id(), bolt);
      grouping =
          context.getExecutorData(key) instanceof LoadAwareCustomStreamGrouping shared
              ? shared
              : GrouperFactory.mkGrouper(
                  worker.context(),
                  stream.component(),
                  stream.id(),
                  stream.fields(),
                  declared,
                  tasks,
                  context.getConf());
      context.setExecutorData(key, grouping);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Each refresh is an object of its own.
    public List<Integer> choose(List<Object> values) {
      if (load != worker.load()) {
        load = worker.load();
        grouping.refreshLoad(load.mapping());
      }
      // A grouping may use its list again. One that is immutable is not copied.
      return List.copyOf(grouping.chooseTasks(stream.task(), values));
    }
  }

  /**
   * Gives the task with the shortest queue a run of tuples, as many as it gets through in about a
   * millisecond. So fast bolts get full parcels, and for slow ones each tuple is routed alone.
   */
  private final class Runs implements Chooser {
    private final Chooser shortestQueue;
    private List<Integer> task = List.of();
    private int left;
    private int flushes;

    Runs(Chooser shortestQueue) {
      this.shortestQueue = shortestQueue;
    }

    @Override
    public List<Integer> choose(List<Object> values) {
      if (left == 0 || flushes != outbox.flushes()) {
        if (!task.isEmpty()) {
          outbox.count(outbox.parcelFor(task.get(0)));
        }
        task = shortestQueue.choose(values);
        left = outbox.parcelFor(task.get(0)).window.appetite();
        flushes = outbox.flushes();
      }
      left--;
      return task;
    }
  }
}
