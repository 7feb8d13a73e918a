package io.stormtune.metrics.internal.stamp;

import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.Edge;
import io.stormtune.internal.plan.TopologyPlan;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds the stamp to each stream whose sender is measured, and whose receivers can all hide it. */
public final class StampPass {
  private static final Logger LOG = LoggerFactory.getLogger(StampPass.class);

  private StampPass() {}

  /** Changes the plan's topology in place. */
  public static void apply(TopologyPlan plan, Set<String> measured) {
    for (Component component : plan.components()) {
      if (measured.contains(component.id())) {
        Stamps.markMeasured(component.common());
        declareStamps(component, measured);
      }
    }
    plan.addWorkerHook(new StampRemoval());
  }

  private static void declareStamps(Component sender, Set<String> measured) {
    Map<String, Boolean> hidden = new HashMap<>();
    for (Edge edge : sender.outputs()) {
      if (!edge.isStormsOwn()) {
        hidden.merge(
            edge.stream(),
            measured.contains(edge.target()) && hideStamp(edge),
            Boolean::logicalAnd);
      }
    }
    sender
        .common()
        .get_streams()
        .forEach((stream, info) -> {
          Fields fields = new Fields(info.get_output_fields());
          boolean stamped = hidden.getOrDefault(stream, false);
          info.set_output_fields((stamped ? Stamps.with(fields) : Stamps.without(fields)).toList());
        });
  }

  private static boolean hideStamp(Edge edge) {
    if (!StampHidingGrouping.wouldSeeStamp(edge)) {
      return true;
    }
    CustomStreamGrouping custom = edge.customGrouping().orElse(null);
    if (custom == null) {
      LOG.warn(
          "A grouping of '{}' can only be created in a worker, so delays on its edge are not measured",
          edge.target());
      return false;
    }
    edge.grouping().set_custom_serialized(Utils.javaSerialize(new StampHidingGrouping(custom)));
    return true;
  }
}
