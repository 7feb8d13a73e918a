package io.stormtune.metrics.internal.stamp;

import io.stormtune.wrap.Components;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.tuple.Fields;

/** Shows a custom grouping of a stamped stream the fields and values that its user declared. */
public final class StampHidingGrouping implements LoadAwareCustomStreamGrouping {
  private static final long serialVersionUID = 1L;

  public static final String SKEW_AWARE_PACKAGE = "io.stormtune.grouping";
  public static final String SHORTEST_QUEUE_PACKAGE = "io.stormtune.internal.routing";

  /** Groupings from these packages read only the fields that they were given, or none. */
  private static final Set<String> READ_BY_NAME =
      Set.of("org.apache.storm.grouping", SKEW_AWARE_PACKAGE, SHORTEST_QUEUE_PACKAGE);

  private final CustomStreamGrouping grouping;
  private transient boolean stamped;

  public StampHidingGrouping(CustomStreamGrouping grouping) {
    this.grouping = grouping;
  }

  /** Returns whether {@code grouping} runs user code that is not yet kept from the stamp. */
  public static boolean wouldSeeStamp(Grouping grouping) {
    if (!grouping.is_set_custom_serialized() && !grouping.is_set_custom_object()) {
      return false;
    }
    return Components.unpack(grouping)
        .map(
            custom ->
                !(custom instanceof StampHidingGrouping)
                    && !READ_BY_NAME.contains(custom.getClass().getPackageName()))
        .orElse(true);
  }

  @Override
  public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> tasks) {
    stamped = Stamps.isStamped(context.getComponentOutputFields(stream));
    grouping.prepare(new UnstampedWorkerContext(context), stream, tasks);
  }

  @Override
  public List<Integer> chooseTasks(int task, List<Object> values) {
    return grouping.chooseTasks(task, stamped ? StampedValues.strip(values) : values);
  }

  @Override
  public void refreshLoad(LoadMapping load) {
    if (grouping instanceof LoadAwareCustomStreamGrouping loadAware) {
      loadAware.refreshLoad(load);
    }
  }

  private static final class UnstampedWorkerContext extends WorkerTopologyContext {
    private final WorkerTopologyContext real;

    UnstampedWorkerContext(WorkerTopologyContext real) {
      super(
          real.getRawTopology(),
          real.getConf(),
          real.getTaskToComponent(),
          null,
          null,
          real.getStormId(),
          real.getCodeDir(),
          real.getPIDDir(),
          real.getThisWorkerPort(),
          real.getThisWorkerTasks(),
          null,
          null,
          real.getTaskToNodePort(),
          real.getAssignmentId(),
          real.getNodeToHost());
      this.real = real;
    }

    @Override
    public Fields getComponentOutputFields(String component, String stream) {
      return Stamps.without(real.getComponentOutputFields(component, stream));
    }

    @Override
    public List<Integer> getComponentTasks(String component) {
      return real.getComponentTasks(component);
    }

    @Override
    public Object getResource(String name) {
      return real.getResource(name);
    }

    @Override
    public ExecutorService getSharedExecutor() {
      return real.getSharedExecutor();
    }
  }
}
