package io.stormtune.internal.pacing;

import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.EffectiveSettings;
import io.stormtune.internal.plan.Names;
import io.stormtune.internal.plan.TopologyPlan;
import io.stormtune.internal.routing.RoutingPass;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Gives each spout an adaptive pending limit, where one can work. */
public final class PacingPass {
  private PacingPass() {}

  /** Leaves a {@link Pacing} with each such spout. */
  public static void apply(TopologyPlan plan) {
    for (Component spout : plan.components()) {
      if (!spout.isSpout() || spout.kind() == ComponentKind.OPAQUE) {
        continue;
      }
      Set<String> ids = plan.downstreamOf(spout);
      List<Component> bolts = plan.components().stream().filter(c -> ids.contains(c.id())).toList();
      Optional<String> obstacle = obstacle(plan.settings(), spout, bolts);
      if (obstacle.isPresent()) {
        plan.decide(spout.label() + " has no adaptive pending limit: " + obstacle.get());
      } else {
        plan.decide(
            spout.label()
                + " has an adaptive pending limit, so that queues stay short and tuples do not"
                + " time out");
        spout.plugIn(
            new Pacing(
                ids,
                idsOf(bolts, RoutingPass::routesAllInputsOf),
                idsOf(bolts, bolt -> bolt.kind() == ComponentKind.OPAQUE)));
      }
    }
  }

  private static Set<String> idsOf(List<Component> bolts, Predicate<Component> wanted) {
    return bolts.stream()
        .filter(wanted)
        .map(Component::id)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Optional<String> obstacle(
      EffectiveSettings settings, Component spout, List<Component> bolts) {
    if (settings.hasFixedPendingLimit()
        || new EffectiveSettings(spout.settings()).hasFixedPendingLimit()) {
      return Optional.of("you set a fixed one");
    }
    if (!settings.hasAckers()) {
      return Optional.of("without ackers, no tuple is ever pending");
    }
    if (Names.isStormsOwn(spout.id())) {
      return Optional.of("it is Storm's own, and paces itself");
    }
    return bolts.stream()
        .filter(b -> b.kind() == ComponentKind.WINDOWED || b.kind() == ComponentKind.STATEFUL)
        .findFirst()
        .map(bolt -> bolt.label() + " is windowed or stateful, and holds tuples for long");
  }
}
