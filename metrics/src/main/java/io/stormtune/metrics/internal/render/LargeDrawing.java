package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.render.TopologyGraph.Node;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Draws a topology of any size from top to bottom, in the width of the page. A wide layer takes
 * several rows, and a chain of single components runs along one. The figures are left to the
 * tables.
 */
final class LargeDrawing {
  private static final int NODES_A_ROW = 10;
  private static final int NODE_WIDTH = 108;
  private static final int NODE_HEIGHT = 34;
  private static final int COLUMN_WIDTH = NODE_WIDTH + 12;
  private static final int ROW_GAP = 8;
  private static final int LAYER_GAP = 26;
  private static final int MARGIN = 6;
  private static final int LONGEST_NAME = 15;
  private static final int LONGEST_STATE = 17;

  private record Box(Node node, int x, int y) {}

  private final Map<String, Box> boxes = new LinkedHashMap<>();

  LargeDrawing(TopologyGraph graph) {
    int y = MARGIN - NODE_HEIGHT - LAYER_GAP;
    int chained = 0;
    for (List<Node> layer : graph.layers()) {
      if (layer.size() == 1 && chained > 0 && chained < NODES_A_ROW) {
        place(layer.get(0), chained++, y);
        continue;
      }
      y += LAYER_GAP - ROW_GAP;
      for (int i = 0; i < layer.size(); i++) {
        y += i % NODES_A_ROW == 0 ? NODE_HEIGHT + ROW_GAP : 0;
        place(layer.get(i), i % NODES_A_ROW, y);
      }
      chained = layer.size() == 1 ? 1 : 0;
    }
  }

  private void place(Node node, int column, int y) {
    boxes.put(node.id(), new Box(node, MARGIN + column * COLUMN_WIDTH, y));
  }

  void drawOn(Markup page) {
    int width =
        boxes.values().stream().mapToInt(box -> box.x() + NODE_WIDTH).max().orElse(0) + MARGIN;
    int height =
        boxes.values().stream().mapToInt(box -> box.y() + NODE_HEIGHT).max().orElse(0) + MARGIN;
    page.add(
        "<svg id='topology' class='large' aria-label='The topology' width='{}' height='{}'>",
        width,
        height);
    boxes.values().stream()
        .sorted(Comparator.comparing(box -> box.node().trouble() != null))
        .forEach(box -> drawInputs(page, box));
    boxes.values().forEach(box -> drawNode(page, box));
    page.add("</svg>");
  }

  private void drawInputs(Markup page, Box to) {
    page.add("<g class='edge{}'>", to.node().trouble() == null ? "" : " into-trouble");
    for (String source : to.node().delayBySource().keySet()) {
      Box from = boxes.get(source);
      if (from != null && from.y() == to.y()) {
        page.add(
            "<path d='M{} {}H{}m-5 -3l5 3l-5 3'/>",
            from.x() + NODE_WIDTH,
            to.y() + NODE_HEIGHT / 2,
            to.x());
      } else if (from != null) {
        int fromX = from.x() + NODE_WIDTH / 2;
        int fromY = from.y() + NODE_HEIGHT;
        int toX = to.x() + NODE_WIDTH / 2;
        page.add(
            "<path d='M{} {}C{} {} {} {} {} {}m-3 -5l3 5l3 -5'/>",
            fromX,
            fromY,
            fromX,
            fromY + LAYER_GAP,
            toX,
            to.y() - LAYER_GAP,
            toX,
            to.y());
      }
    }
    page.add("</g>");
  }

  private static void drawNode(Markup page, Box box) {
    Node node = box.node();
    String trouble = node.trouble();
    page.add(
            "<a href='#{}' class='node {}'><title>{}</title>",
            node.anchor(),
            node.style(),
            node.id())
        .add(
            "<rect x='{}' y='{}' width='{}' height='{}' rx='4'/>",
            box.x(),
            box.y(),
            NODE_WIDTH,
            NODE_HEIGHT)
        .add(
            "<text class='name' x='{}' y='{}'>{}</text>",
            box.x() + 5,
            box.y() + 14,
            Markup.shorten(node.id(), LONGEST_NAME))
        .add(
            "<text class='state' x='{}' y='{}'>{}</text></a>",
            box.x() + 5,
            box.y() + 28,
            trouble == null ? node.state() : Markup.shorten(trouble, LONGEST_STATE));
  }
}
