package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.meter.Distribution;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Draws a topology from left to right. Each input of a bolt has a row of its own in front of the
 * bolt, so the figures on edges never overlap.
 */
final class TopologyDrawing {
  private static final int NODE_WIDTH = 150;
  private static final int LABEL_WIDTH = 160;
  private static final int COLUMN_WIDTH = NODE_WIDTH + LABEL_WIDTH + 30;
  private static final int ROW_HEIGHT = 40;
  private static final int LEAST_NODE_HEIGHT = 68;
  private static final int MARGIN = 14;
  private static final int LONGEST_NAME = 18;

  private record Node(
      String id, String style, String size, String state, Map<String, Distribution> delayBySource) {
    int height() {
      return Math.max(LEAST_NODE_HEIGHT, ROW_HEIGHT * delayBySource.size());
    }
  }

  private record Box(Node node, int x, int y) {}

  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<String, Integer> columns = new HashMap<>();
  private final Map<String, Box> boxes = new LinkedHashMap<>();

  TopologyDrawing(Report report) {
    for (Figures.Spout spout : report.figures().spouts()) {
      add(
          new Node(
              spout.id(),
              "spout",
              Wording.count(spout.tasks(), "task"),
              Wording.number(spout.emitRate()) + " a second",
              Map.of()));
    }
    report
        .figures()
        .unmeasured()
        .forEach(id -> add(new Node(id, "unmeasured", "not measured", "", Map.of())));
    for (Figures.Bolt bolt : report.figures().bolts()) {
      Map<String, Distribution> delays = new LinkedHashMap<>();
      bolt.inputs().forEach(edge -> delays.merge(edge.source(), edge.delay(), Distribution::plus));
      boolean bottleneck = bolt.id().equals(report.bottleneck());
      add(
          new Node(
              bolt.id(),
              bottleneck ? "bottleneck" : "bolt",
              Wording.count(bolt.tasks(), "task") + ", load " + Wording.percent(bolt.load()),
              bottleneck ? "BOTTLENECK" : Wording.time(bolt.service().mean()) + " a tuple",
              delays));
    }
    Map<Integer, Integer> filled = new HashMap<>();
    for (Node node : nodes.values()) {
      int column = column(node.id());
      int bottom = filled.merge(column, MARGIN + node.height(), Integer::sum);
      boxes.put(node.id(), new Box(node, MARGIN + column * COLUMN_WIDTH, bottom - node.height()));
    }
  }

  private void add(Node node) {
    nodes.put(node.id(), node);
  }

  /** Puts a node after all of its sources, as far as cycles allow. */
  private int column(String id) {
    Node node = nodes.get(id);
    Integer known = columns.putIfAbsent(id, 0);
    if (known != null || node == null) {
      return known == null ? 0 : known;
    }
    int column =
        node.delayBySource().keySet().stream()
            .mapToInt(source -> column(source) + 1)
            .max()
            .orElse(0);
    columns.put(id, column);
    return column;
  }

  void drawOn(Markup page) {
    int width =
        boxes.values().stream().mapToInt(box -> box.x() + NODE_WIDTH).max().orElse(0) + MARGIN;
    int height =
        boxes.values().stream().mapToInt(box -> box.y() + box.node().height()).max().orElse(0)
            + MARGIN;
    page.add(
        "<svg id='topology' role='img' aria-label='The topology' width='{}' height='{}'>",
        width,
        height);
    boxes.values().forEach(box -> drawInputs(page, box));
    boxes.values().forEach(box -> drawNode(page, box));
    page.add("</svg>");
  }

  private void drawInputs(Markup page, Box target) {
    Map<String, Distribution> delays = target.node().delayBySource();
    int y = target.y() + (target.node().height() - ROW_HEIGHT * (delays.size() - 1)) / 2;
    for (Map.Entry<String, Distribution> input : delays.entrySet()) {
      Box source = boxes.get(input.getKey());
      int x = target.x() - LABEL_WIDTH;
      page.add("<g class='edge into-{}'>", target.node().style());
      if (source != null) {
        int fromX = source.x() + NODE_WIDTH;
        int fromY = source.y() + source.node().height() / 2;
        page.add(
            "<path d='M{} {}C{} {} {} {} {} {}H{}m-7 -4l7 4l-7 4'/>",
            fromX,
            fromY,
            fromX + 20,
            fromY,
            x - 20,
            y,
            x,
            y,
            target.x());
      }
      page.add("<text x='{}' y='{}'>{}</text>", x - 8, y - 6, ReportPage.spread(input.getValue()));
      page.add(
          "<text class='minor' x='{}' y='{}'>from {}</text></g>",
          x - 8,
          y + 14,
          shorten(input.getKey()));
      y += ROW_HEIGHT;
    }
  }

  private static void drawNode(Markup page, Box box) {
    Node node = box.node();
    int x = box.x() + 10;
    int y = box.y() + node.height() / 2;
    page.add("<g class='node {}'><title>{}</title>", node.style(), node.id())
        .add(
            "<rect x='{}' y='{}' width='{}' height='{}' rx='6'/>",
            box.x(),
            box.y(),
            NODE_WIDTH,
            node.height())
        .add("<text class='name' x='{}' y='{}'>{}</text>", x, y - 12, shorten(node.id()))
        .add("<text x='{}' y='{}'>{}</text>", x, y + 6, node.size())
        .add("<text class='state' x='{}' y='{}'>{}</text></g>", x, y + 22, node.state());
  }

  private static String shorten(String name) {
    return name.codePointCount(0, name.length()) <= LONGEST_NAME
        ? name
        : name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME - 1)) + "…";
  }
}
