package io.stormtune.metrics.internal.stamp;

import io.stormtune.internal.plan.Edge;
import io.stormtune.internal.routing.RoutingPass;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.tuple.Fields;

/** Shows a custom grouping of a stamped stream the fields and values that its user declared. */
public final class StampHidingGrouping implements LoadAwareCustomStreamGrouping {
  private static final long serialVersionUID = 1L;

  private final CustomStreamGrouping grouping;
  private transient int stampedSize;

  StampHidingGrouping(CustomStreamGrouping grouping) {
    this.grouping = grouping;
  }

  /** Returns whether an edge's grouping runs user code that is not yet kept from the stamp. */
  static boolean wouldSeeStamp(Edge edge) {
    Grouping grouping = edge.grouping();
    boolean custom = grouping.is_set_custom_serialized() || grouping.is_set_custom_object();
    return custom
        && !RoutingPass.isShortestQueue(grouping)
        && edge.customGrouping().filter(StampHidingGrouping::ignoresStamp).isEmpty();
  }

  /** This module does not depend on the one with that grouping, and so knows it by name. */
  public static boolean isSkewAware(CustomStreamGrouping grouping) {
    return grouping.getClass().getPackageName().equals("io.stormtune.grouping");
  }

  /** These read only the fields that they were given. */
  private static boolean ignoresStamp(CustomStreamGrouping grouping) {
    return grouping instanceof StampHidingGrouping
        || grouping.getClass().getPackage() == PartialKeyGrouping.class.getPackage()
        || isSkewAware(grouping);
  }

  @Override
  public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> tasks) {
    stampedSize = Stamps.stampedSize(context.getComponentOutputFields(stream));
    grouping.prepare(new UnstampedWorkerContext(context), stream, tasks);
  }

  @Override
  public List<Integer> chooseTasks(int task, List<Object> values) {
    return grouping.chooseTasks(
        task, values.size() == stampedSize ? StampedValues.strip(values) : values);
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
