package io.stormtune.internal.plan;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.hooks.IWorkerHook;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A topology, read once into components and edges.
 *
 * <pre>{@code
 * TopologyPlan plan = TopologyPlan.of(topology.deepCopy(), conf);
 * RoutingPass.apply(plan);
 * Hosts.install(plan);
 * }</pre>
 *
 * <p>Each feature is a pass over the plan. It may change the topology's streams and groupings, and
 * leaves a plug-in with each component whose host has a part to play. A host that is already there
 * is taken apart as it is read, so any number of plans in a row leave one. Not thread-safe.
 */
public final class TopologyPlan {
  private final StormTopology topology;
  private final EffectiveSettings settings;
  private final Map<String, Component> components = new TreeMap<>();
  private final List<String> decisions = new ArrayList<>();

  private TopologyPlan(StormTopology topology, EffectiveSettings settings) {
    this.topology = topology;
    this.settings = settings;
  }

  /**
   * Reads a topology, which the passes will change in place. The system components and streams that
   * Nimbus or we have added are left out.
   */
  public static TopologyPlan of(StormTopology topology, Map<String, Object> conf) {
    TopologyPlan plan = new TopologyPlan(topology, new EffectiveSettings(conf));
    topology
        .get_spouts()
        .forEach((id, spec) ->
            plan.add(
                new Component(
                    id, true, spec.get_common(), spec.get_spout_object(), spec::set_spout_object)));
    topology
        .get_bolts()
        .forEach((id, spec) ->
            plan.add(
                new Component(
                    id, false, spec.get_common(), spec.get_bolt_object(), spec::set_bolt_object)));
    plan.components().forEach(plan::connect);
    return plan;
  }

  private void add(Component component) {
    if (!Utils.isSystemId(component.id()) && !Names.isOurs(component.id())) {
      components.put(component.id(), component);
    }
  }

  private void connect(Component target) {
    new TreeMap<>(target.common().get_inputs())
        .forEach((input, grouping) -> {
          String stream = input.get_streamId();
          if (Names.isOurs(stream) || (target.isSpout() && Utils.isSystemId(stream))) {
            return;
          }
          Edge edge = new Edge(input.get_componentId(), stream, target.id(), grouping);
          target.inputs().add(edge);
          Component source = components.get(edge.source());
          if (source != null) {
            source.outputs().add(edge);
          }
        });
  }

  public StormTopology topology() {
    return topology;
  }

  public EffectiveSettings settings() {
    return settings;
  }

  /** Returns the spouts and bolts, in the order of their ids. */
  public Collection<Component> components() {
    return components.values();
  }

  /** Returns null for an id that is unknown, or that of a system component. */
  public @Nullable Component component(String id) {
    return components.get(id);
  }

  /** Returns the ids of the bolts that a component's tuples can reach, in any number of steps. */
  public Set<String> downstreamOf(Component component) {
    return reach(component, Component::outputs, Edge::target);
  }

  /** Returns the ids of the components whose tuples can reach a bolt, in any number of steps. */
  public Set<String> upstreamOf(Component component) {
    return reach(component, Component::inputs, Edge::source);
  }

  private Set<String> reach(
      Component start, Function<Component, List<Edge>> edges, Function<Edge, String> end) {
    Set<String> found = new TreeSet<>();
    Deque<Component> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      for (Edge edge : edges.apply(open.pop())) {
        Component next = components.get(end.apply(edge));
        if (next != null && found.add(next.id())) {
          open.push(next);
        }
      }
    }
    return found;
  }

  /** Adds a hook that runs in each worker before any executor, unless an equal one is there. */
  public void addWorkerHook(IWorkerHook hook) {
    ByteBuffer bytes = ByteBuffer.wrap(Utils.javaSerialize(hook));
    if (!topology.is_set_worker_hooks() || !topology.get_worker_hooks().contains(bytes)) {
      topology.add_to_worker_hooks(bytes);
    }
  }

  /** Notes, in one sentence, a thing that was done or left alone, and why. */
  public void decide(String decision) {
    decisions.add(decision);
  }

  public List<String> decisions() {
    return List.copyOf(decisions);
  }
}
