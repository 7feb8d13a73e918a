package io.stormtune.internal.packing;

import java.util.List;
import java.util.Set;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.task.WorkerTopologyContext;

/**
 * Sends a parcel to the task that it names. A direct grouping would do that too, but Storm tells
 * only a grouping about its load, and the groupings that fill the parcels must hear of it.
 */
final class ParcelGrouping implements LoadAwareCustomStreamGrouping {
  static final List<String> FIELDS = List.of("task", "parcel");

  private static final long serialVersionUID = 1L;

  private transient PackingWorker worker;
  private transient Set<Integer> tasks;

  @Override
  public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targets) {
    worker = PackingWorker.of(context);
    tasks = Set.copyOf(targets);
  }

  @Override
  public List<Integer> chooseTasks(int sender, List<Object> values) {
    Integer task = (Integer) values.get(0);
    return tasks.contains(task) ? List.of(task) : List.of();
  }

  @Override
  public void refreshLoad(LoadMapping load) {
    worker.refreshLoad(load);
  }
}
