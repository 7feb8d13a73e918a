package io.stormtune.metrics.internal.aggregate;

import io.stormtune.metrics.internal.meter.SpoutMeter;
import io.stormtune.metrics.internal.stamp.Stamps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * What the report knows about a topology before any sample has come.
 *
 * @param timeoutSeconds the message timeout, or 0 if timeouts are off
 * @param queueSize the capacity of an executor's receive queue
 */
public record TopologyLayout(
    String name, List<Component> components, List<Edge> edges, int timeoutSeconds, int queueSize) {

  public record Component(String id, boolean spout, boolean measured, List<Integer> tasks) {}

  /** {@code keys} are those of a fields grouping. */
  public record Edge(
      String source, String stream, String target, GroupingKind routing, List<String> keys) {}

  public static TopologyLayout of(Map<String, Object> conf, GeneralTopologyContext context) {
    boolean loadAware =
        !ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING), false);
    List<Component> components = new ArrayList<>();
    List<Edge> edges = new ArrayList<>();
    for (String id : new TreeSet<>(context.getComponentIds())) {
      if (Utils.isSystemId(id) || id.equals(CheckpointSpout.CHECKPOINT_COMPONENT_ID)) {
        continue;
      }
      ComponentCommon common = context.getComponentCommon(id);
      boolean spout = context.getRawTopology().get_spouts().containsKey(id);
      components.add(
          new Component(id, spout, Stamps.isMeasured(common), context.getComponentTasks(id)));
      new TreeMap<>(common.get_inputs())
          .forEach(
              (stream, grouping) -> {
                if (!Stamps.isStormsOwn(stream.get_streamId())) {
                  List<String> keys = grouping.is_set_fields() ? grouping.get_fields() : List.of();
                  edges.add(
                      new Edge(
                          stream.get_componentId(),
                          stream.get_streamId(),
                          id,
                          GroupingKind.of(grouping, loadAware),
                          keys));
                }
              });
    }
    return new TopologyLayout(
        String.valueOf(conf.get(Config.TOPOLOGY_NAME)),
        components,
        edges,
        SpoutMeter.timeoutSeconds(conf),
        ObjectReader.getInt(
            conf.get(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE), Integer.MAX_VALUE));
  }
}
