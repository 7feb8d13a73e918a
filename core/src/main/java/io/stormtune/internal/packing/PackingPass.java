package io.stormtune.internal.packing;

import io.stormtune.internal.channel.Channel;
import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.Edge;
import io.stormtune.internal.plan.Names;
import io.stormtune.internal.plan.TopologyPlan;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.storm.Thrift;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Decides which streams are packed, and declares the streams that parcels and receipts need.
 *
 * <p>A bolt that cannot be packed needs tuples that Storm's acker tracks, and those can only
 * descend from others of their kind. So all that leads to such a bolt is left alone, back to the
 * spout.
 */
public final class PackingPass {
  private static final byte[] PARCEL_GROUPING = Utils.javaSerialize(new ParcelGrouping());

  private final TopologyPlan plan;

  /** For each component that needs Storm's own tuples, the one that is the cause. */
  private final Map<String, Component> needsPlainTuples = new HashMap<>();

  private final Map<String, Packing> packed = new HashMap<>();

  private PackingPass(TopologyPlan plan) {
    this.plan = plan;
  }

  /** Runs after the channel has been added. */
  public static void apply(TopologyPlan plan) {
    if (StormCommon.hasEventLoggers(plan.settings().conf())) {
      plan.decide("no edge is packed: event loggers are on, and must see each tuple");
      return;
    }
    PackingPass pass = new PackingPass(plan);
    plan.components().forEach(pass::findObstacle);
    for (Component component : plan.components()) {
      if (component.isSpout() && obstacleIn(component) == null) {
        pass.packFrom(component);
      }
    }
    plan.components().forEach(pass::declare);
    plan.addWorkerHook(new PackingWorker.Hook(plan.topology()));
  }

  private static @Nullable String obstacleIn(Component component) {
    return switch (component.kind()) {
      case STATEFUL -> "has state that Storm checkpoints";
      case TRIDENT -> "is part of Trident";
      case OPAQUE -> "can only be created by a worker";
      case PLAIN, MULTILANG, WINDOWED ->
          component.isHostedWithin() ? "is measured by hand inside another wrapper" : null;
    };
  }

  private void findObstacle(Component component) {
    if (obstacleIn(component) != null) {
      needsPlainTuples.put(component.id(), component);
      plan.upstreamOf(component).forEach(id -> needsPlainTuples.putIfAbsent(id, component));
    }
  }

  /**
   * Walks the packed edges depth first, so that one which leads back onto the path closes a loop.
   */
  private void packFrom(Component spout) {
    Deque<Visit> path = new ArrayDeque<>(List.of(visit(spout)));
    Set<String> onPath = new HashSet<>();
    while (!path.isEmpty()) {
      Visit last = path.peek();
      if (!last.edges.hasNext()) {
        onPath.remove(path.pop().id);
        continue;
      }
      Edge edge = last.edges.next();
      if (!last.packing.streams().contains(edge.stream())) {
        continue;
      }
      if (onPath.contains(edge.target())) {
        last.packing.loopsBackTo().add(edge.target());
      } else if (!packed.containsKey(edge.target())) {
        path.push(visit(Objects.requireNonNull(plan.component(edge.target()))));
        onPath.add(edge.target());
      }
    }
  }

  private Visit visit(Component component) {
    Set<String> streams = new HashSet<>(component.common().get_streams().keySet());
    streams.removeIf(stream -> Names.isStormsOwn(stream) || Names.isOurs(stream));
    for (Edge edge : component.outputs()) {
      if (needsPlainTuples.containsKey(edge.target())) {
        streams.remove(edge.stream());
      }
    }
    Packing packing = new Packing(streams, new HashSet<>());
    packed.put(component.id(), packing);
    return new Visit(component.id(), packing, component.outputs().iterator());
  }

  private void declare(Component component) {
    Packing packing = packed.get(component.id());
    boolean sends = false;
    for (Edge edge : component.outputs()) {
      if (edge.isStormsOwn()) {
        continue;
      }
      String name =
          "stream '" + edge.stream() + "' from '" + edge.source() + "' to '" + edge.target() + "'";
      if (packing != null && packing.streams().contains(edge.stream())) {
        plan.decide(name + " is packed");
        sends = true;
        Objects.requireNonNull(plan.component(edge.target()))
            .common()
            .put_to_inputs(
                new GlobalStreamId(edge.source(), Packing.PARCELS),
                Grouping.custom_serialized(PARCEL_GROUPING));
      } else {
        plan.decide(name + " is not packed: " + whyNot(component, edge));
      }
    }
    if (sends) {
      component
          .common()
          .put_to_streams(Packing.PARCELS, Thrift.outputFields(ParcelGrouping.FIELDS));
    }
    if (packing != null && !component.isSpout()) {
      Channel.connect(plan, component, Packing.RECEIPTS, "receipts");
    }
    if (packing != null && (sends || !component.isSpout())) {
      component.plugIn(packing);
    }
  }

  private String whyNot(Component sender, Edge edge) {
    if (obstacleIn(sender) != null) {
      return sender.label() + " " + obstacleIn(sender);
    }
    return sender.outputs().stream()
        .filter(other -> other.stream().equals(edge.stream()))
        .map(other -> needsPlainTuples.get(other.target()))
        .filter(Objects::nonNull)
        .findFirst()
        .map(cause -> "it leads to " + cause.label() + ", which " + obstacleIn(cause))
        .orElse("no input of " + sender.label() + " is packed");
  }

  private record Visit(String id, Packing packing, Iterator<Edge> edges) {}
}
