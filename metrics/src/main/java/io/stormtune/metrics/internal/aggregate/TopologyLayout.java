package io.stormtune.metrics.internal.aggregate;

import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.Edge;
import io.stormtune.internal.plan.EffectiveSettings;
import io.stormtune.internal.plan.Names;
import io.stormtune.internal.plan.TopologyPlan;
import io.stormtune.metrics.internal.stamp.Stamps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * What the report knows about a running topology before any sample has come.
 *
 * @param timeoutSeconds the message timeout, or 0 if timeouts are off
 * @param queueSize the capacity of an executor's receive queue
 * @param resources null unless the resource-aware scheduler places the topology
 */
public record TopologyLayout(
    String name,
    List<Member> components,
    List<Subscription> edges,
    int timeoutSeconds,
    int queueSize,
    @Nullable Resources resources) {
  private static final String SCHEDULER = "storm.scheduler";

  /**
   * One spout or bolt.
   *
   * @param ticks whether Storm sends it ticks
   * @param slideMillis the time between its windows, or 0 unless they go by time alone
   * @param downstream for a spout, the bolts that its tuples can reach
   */
  public record Member(
      String id,
      boolean spout,
      ComponentKind kind,
      boolean measured,
      List<Integer> tasks,
      boolean ticks,
      long slideMillis,
      Set<String> downstream) {}

  /** One stream into one bolt. {@code keys} are those of a fields grouping. */
  public record Subscription(
      String source, String stream, String target, GroupingKind routing, List<String> keys) {}

  /**
   * What the resource-aware scheduler reserves.
   *
   * @param executorHeapMegabytes for each executor of a component that declares nothing
   * @param executorCpuPercent the same for the CPU
   * @param declared whether any component declares what it needs
   */
  public record Resources(
      double executorHeapMegabytes,
      double executorCpuPercent,
      double workerHeapMegabytes,
      boolean declared) {}

  /** Returns the message timeout, which is infinite if timeouts are off. */
  public double timeoutMicros() {
    return timeoutSeconds == 0 ? Double.POSITIVE_INFINITY : timeoutSeconds * 1e6;
  }

  /** Reads the topology that a task of a worker runs in. */
  public static TopologyLayout of(Map<String, Object> conf, GeneralTopologyContext context) {
    TopologyPlan plan = TopologyPlan.of(context.getRawTopology(), conf);
    boolean loadAware =
        !ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING), false);
    List<Member> members = new ArrayList<>();
    List<Subscription> edges = new ArrayList<>();
    for (Component component : plan.components()) {
      if (!Names.isStormsOwn(component.id()) || Stamps.isMeasured(component.common())) {
        members.add(member(component, plan, context));
        component.inputs().stream()
            .filter(edge -> !edge.isStormsOwn())
            .forEach(edge -> edges.add(subscription(edge, loadAware)));
      }
    }
    EffectiveSettings settings = plan.settings();
    return new TopologyLayout(
        String.valueOf(conf.get(Config.TOPOLOGY_NAME)),
        members,
        edges,
        settings.messagesTimeOut() ? (int) settings.messageTimeout().toSeconds() : 0,
        settings.queueSize(),
        resources(plan));
  }

  private static Member member(
      Component component, TopologyPlan plan, GeneralTopologyContext context) {
    Map<String, Object> conf = new HashMap<>(plan.settings().conf());
    conf.putAll(component.settings());
    boolean byTime =
        conf.get(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT) == null
            && conf.get(Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT) == null;
    return new Member(
        component.id(),
        component.isSpout(),
        component.kind(),
        Stamps.isMeasured(component.common()),
        context.getComponentTasks(component.id()),
        ObjectReader.getInt(conf.get(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS), 0) > 0,
        byTime
            ? ObjectReader.getLong(conf.get(Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS), 0L)
            : 0,
        component.isSpout() ? plan.downstreamOf(component) : Set.of());
  }

  private static Subscription subscription(Edge edge, boolean loadAware) {
    return new Subscription(
        edge.source(),
        edge.stream(),
        edge.target(),
        GroupingKind.of(edge, loadAware),
        edge.grouping().is_set_fields() ? edge.grouping().get_fields() : List.of());
  }

  /**
   * The scheduler is a setting of Nimbus, which a worker sees only if its own storm.yaml has it
   * too. Failing that, a topology that declares resources was written for the one that reads them.
   */
  private static @Nullable Resources resources(TopologyPlan plan) {
    Map<String, Object> conf = plan.settings().conf();
    boolean declared =
        plan.components().stream()
            .map(Component::settings)
            .anyMatch(own ->
                own.containsKey(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB)
                    || own.containsKey(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT));
    boolean resourceAware =
        conf.get(SCHEDULER) instanceof String name
            ? name.endsWith("ResourceAwareScheduler")
            : declared;
    if (!resourceAware) {
      return null;
    }
    return new Resources(
        ObjectReader.getDouble(conf.get(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB)),
        ObjectReader.getDouble(conf.get(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT)),
        ObjectReader.getDouble(conf.get(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB)),
        declared);
  }
}
