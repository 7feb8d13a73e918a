package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.meter.Distribution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A report's components as a graph to draw, in layers that run from the spouts on. */
final class TopologyGraph {
  /**
   * One component.
   *
   * @param anchor the id of its section of the page
   * @param style the CSS classes that mark it
   * @param trouble the title of its first alarm, if it has one
   */
  record Node(
      String id,
      String anchor,
      String style,
      String size,
      String state,
      @Nullable String trouble,
      Map<String, Distribution> delayBySource) {}

  private final List<Advice> alarms;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<String, Integer> depths = new HashMap<>();
  private final List<List<Node>> layers = new ArrayList<>();

  /** Where each node lies in its layer, from 0 to 1. */
  private final Map<String, Double> places = new HashMap<>();

  TopologyGraph(Report report) {
    this.alarms = report.alarms();
    for (Figures.Spout spout : report.figures().spouts()) {
      add(
          spout.id(),
          "spout",
          Wording.count(spout.tasks(), "task"),
          Wording.number(spout.emitRate()) + " a second",
          Map.of());
    }
    report
        .figures()
        .unmeasured()
        .forEach(id -> add(id, "unmeasured", "", "not measured", Map.of()));
    for (Figures.Bolt bolt : report.figures().bolts()) {
      Map<String, Distribution> delays = new LinkedHashMap<>();
      bolt.inputs().forEach(edge -> delays.merge(edge.source(), edge.delay(), Distribution::plus));
      add(
          bolt.id(),
          "bolt",
          Wording.count(bolt.tasks(), "task"),
          "load " + Math.round(100 * bolt.highestLoad()) + "%",
          delays);
    }
    Map<Integer, List<Node>> byDepth = new TreeMap<>();
    nodes
        .values()
        .forEach(
            node -> byDepth.computeIfAbsent(depth(node.id()), _ -> new ArrayList<>()).add(node));
    byDepth.values().forEach(this::addLayer);
  }

  List<List<Node>> layers() {
    return layers;
  }

  int size() {
    return nodes.size();
  }

  Node node(String id) {
    return Objects.requireNonNull(nodes.get(id), id);
  }

  private void add(
      String id, String style, String size, String state, Map<String, Distribution> delays) {

    Advice alarm = alarms.stream().filter(item -> item.isAbout(id)).findFirst().orElse(null);
    String marks =
        alarm == null ? "" : alarm.equals(alarms.getFirst()) ? " trouble first" : " trouble";
    nodes.put(
        id,
        new Node(
            id,
            "c" + nodes.size(),
            style + marks,
            size,
            state,
            alarm == null ? null : alarm.cause().title(),
            delays));
  }

  /** Puts a node after all of its sources, as far as cycles allow. */
  private int depth(String id) {
    Node node = nodes.get(id);
    if (node == null) {
      return 0;
    }
    Integer known = depths.putIfAbsent(id, 0); // A cycle that leads back here finds this 0.
    if (known != null) {
      return known;
    }
    int depth =
        node.delayBySource().keySet().stream()
            .mapToInt(source -> depth(source) + 1)
            .max()
            .orElse(0);
    depths.put(id, depth);
    return depth;
  }

  /** Orders a layer by the places of each node's sources, so that few edges cross. */
  private void addLayer(List<Node> layer) {
    layer.sort(
        Comparator.comparingDouble(node ->
            node.delayBySource().keySet().stream()
                .mapToDouble(source -> places.getOrDefault(source, 0.5))
                .average()
                .orElse(0)));
    layers.add(layer);
    for (int i = 0; i < layer.size(); i++) {
      places.put(layer.get(i).id(), (i + 0.5) / layer.size());
    }
  }
}
