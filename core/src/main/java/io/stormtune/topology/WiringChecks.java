package io.stormtune.topology;

import static io.stormtune.topology.Mistakes.require;

import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.Edge;
import io.stormtune.internal.plan.RequiredFields;
import io.stormtune.internal.plan.TopologyPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** Refuses inputs that Nimbus would refuse later, or that would end a worker. */
final class WiringChecks {
  private final TopologyPlan plan;

  private WiringChecks(TopologyPlan plan) {
    this.plan = plan;
  }

  static void check(TopologyPlan plan) {
    require(
        plan.components().stream().anyMatch(Component::isSpout),
        "the topology has no spout; add one with spout(...)");
    WiringChecks checks = new WiringChecks(plan);
    for (Component component : plan.components()) {
      require(
          component.isSpout() || !component.inputs().isEmpty(),
          "%s has no input; add from(source) after it",
          component.label());
      List<RequiredFields> required = component.requiredFields();
      component.inputs().forEach(edge -> checks.checkInput(edge, required));
    }
  }

  private void checkInput(Edge edge, List<RequiredFields> required) {
    String bolt = edge.target();
    String source = edge.source();
    String streamId = edge.stream();
    Grouping grouping = edge.grouping();
    if (Utils.isSystemId(source) || Utils.isSystemId(streamId)) {
      return; // Nimbus adds these.
    }
    Component sender = plan.component(source);
    if (sender == null) {
      throw new IllegalArgumentException(
          "bolt '%s' reads from '%s', which does not exist; use one of %s"
              .formatted(bolt, source, plan.components().stream().map(Component::id).toList()));
    }
    String reads = "bolt '" + bolt + "' reads stream '" + streamId + "' of '" + source + "'";
    StreamInfo stream = sender.common().get_streams().get(streamId);
    if (stream == null) {
      throw new IllegalArgumentException(
          "%s, which declares only %s; use one of those, or declare it in declareOutputFields"
              .formatted(reads, new TreeSet<>(sender.common().get_streams().keySet())));
    }
    require(
        !stream.is_direct() || grouping.is_set_direct(),
        "%s, which is direct; use inputs(in -> in.directGrouping(...))",
        reads);
    List<String> fields = stream.get_output_fields();
    required.forEach(needs -> needs.check(bolt, source, streamId, fields));
    for (String key : grouping.is_set_fields() ? grouping.get_fields() : List.<String>of()) {
      require(
          fields.contains(key),
          "%s by field '%s', which it does not have; use one of %s",
          reads,
          key,
          fields);
    }
    edge.customGrouping()
        .filter(WiringChecks::isSafeToTry)
        .ifPresent(custom -> tryOut(custom, new GlobalStreamId(source, streamId), fields, reads));
  }

  /** A user's own grouping may do anything when it is prepared, so only these two are tried. */
  private static boolean isSafeToTry(CustomStreamGrouping grouping) {
    return grouping.getClass() == PartialKeyGrouping.class
        || grouping.getClass().getPackageName().equals("io.stormtune.grouping");
  }

  /** A custom grouping keeps its key fields to itself, until it has to route a tuple. */
  private void tryOut(
      CustomStreamGrouping grouping, GlobalStreamId input, List<String> fields, String reads) {
    String source = input.get_componentId();
    List<Integer> tasks = List.of(1, 2);
    WorkerTopologyContext context =
        new WorkerTopologyContext(
            plan.topology(),
            new HashMap<>(),
            Map.of(1, source, 2, source),
            Map.of(source, tasks),
            Map.of(source, Map.of(input.get_streamId(), new Fields(fields))),
            "trial",
            null,
            null,
            0,
            tasks,
            Map.of(),
            Map.of());
    try {
      grouping.prepare(context, input, tasks);
      grouping.chooseTasks(1, List.copyOf(fields));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s with a grouping that does not fit its fields %s: %s"
              .formatted(reads, fields, e.getMessage()),
          e);
    }
  }
}
