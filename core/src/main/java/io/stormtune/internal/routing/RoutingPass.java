package io.stormtune.internal.routing;

import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.Edge;
import io.stormtune.internal.plan.TopologyPlan;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.apache.storm.generated.Grouping;
import org.apache.storm.utils.Utils;

/** Replaces shuffle and local-or-shuffle groupings with shortest-queue routing. */
public final class RoutingPass {
  private static final byte[] SHORTEST_QUEUE = Utils.javaSerialize(new ShortestQueueGrouping());

  private RoutingPass() {}

  /** Routes the inputs of each bolt that will have a host, and so a ledger. */
  public static void apply(TopologyPlan plan) {
    for (Component bolt : plan.components()) {
      if (bolt.kind() == ComponentKind.OPAQUE) {
        continue;
      }
      Set<String> sources = new TreeSet<>();
      for (Edge edge : bolt.inputs()) {
        if (edge.grouping().is_set_shuffle() || edge.grouping().is_set_local_or_shuffle()) {
          edge.grouping().set_custom_serialized(SHORTEST_QUEUE);
          sources.add(edge.source());
        }
      }
      if (!sources.isEmpty()) {
        plan.decide(
            bolt.label()
                + " gets shortest-queue routing from '"
                + String.join("', '", sources)
                + "', so that no tuple waits behind a busy task while another is idle");
      }
    }
  }

  /** Returns whether any tuple for a bolt may go to whichever of its tasks is best. */
  public static boolean routesAllInputsOf(Component bolt) {
    return bolt.inputs().stream().map(Edge::grouping).allMatch(RoutingPass::isShortestQueue);
  }

  /** Returns whether a grouping is one that this pass has put in. */
  public static boolean isShortestQueue(Grouping grouping) {
    return grouping.is_set_custom_serialized()
        && Arrays.equals(grouping.get_custom_serialized(), SHORTEST_QUEUE);
  }
}
