package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.meter.Distribution;
import io.stormtune.metrics.internal.render.TopologyGraph.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Draws a small topology from left to right, with the waits on its edges. Each input of a bolt has
 * a row of its own in front of the bolt, so the figures never overlap.
 */
final class SmallDrawing {
  private static final int MOST_LAYERS = 4;
  private static final int MOST_NODES = 12;
  private static final int NODE_WIDTH = 150;
  private static final int LABEL_WIDTH = 160;
  private static final int COLUMN_WIDTH = NODE_WIDTH + LABEL_WIDTH + 30;
  private static final int ROW_HEIGHT = 40;
  private static final int LEAST_NODE_HEIGHT = 68;
  private static final int MARGIN = 14;
  private static final int LONGEST_NAME = 17;
  private static final int LONGEST_STATE = 20;

  private record Box(Node node, int x, int y, int height) {}

  private final Map<String, Box> boxes = new LinkedHashMap<>();

  SmallDrawing(TopologyGraph graph) {
    int x = MARGIN;
    for (List<Node> layer : graph.layers()) {
      int y = MARGIN;
      for (Node node : layer) {
        int height = Math.max(LEAST_NODE_HEIGHT, ROW_HEIGHT * node.delayBySource().size());
        boxes.put(node.id(), new Box(node, x, y, height));
        y += height + MARGIN;
      }
      x += COLUMN_WIDTH;
    }
  }

  static boolean fits(TopologyGraph graph) {
    return graph.size() <= MOST_NODES && graph.layers().size() <= MOST_LAYERS;
  }

  void drawOn(Markup page) {
    int width =
        boxes.values().stream().mapToInt(box -> box.x() + NODE_WIDTH).max().orElse(0) + MARGIN;
    int height =
        boxes.values().stream().mapToInt(box -> box.y() + box.height()).max().orElse(0) + MARGIN;
    page.add("<svg id='topology' aria-label='The topology' width='{}' height='{}'>", width, height);
    boxes.values().forEach(box -> drawInputs(page, box));
    boxes.values().forEach(box -> drawNode(page, box));
    page.add("</svg>");
  }

  private void drawInputs(Markup page, Box target) {
    Map<String, Distribution> delays = target.node().delayBySource();
    int y = target.y() + (target.height() - ROW_HEIGHT * (delays.size() - 1)) / 2;
    for (Map.Entry<String, Distribution> input : delays.entrySet()) {
      Box source = boxes.get(input.getKey());
      int x = target.x() - LABEL_WIDTH;
      page.add("<g class='edge{}'>", target.node().trouble() == null ? "" : " into-trouble");
      if (source != null) {
        int fromX = source.x() + NODE_WIDTH;
        int fromY = source.y() + source.height() / 2;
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
      page.add("<text x='{}' y='{}'>{}</text>", x - 8, y - 6, Markup.spread(input.getValue()));
      page.add(
          "<text class='minor' x='{}' y='{}'>from {}</text></g>",
          x - 8,
          y + 14,
          Markup.shorten(input.getKey(), LONGEST_NAME));
      y += ROW_HEIGHT;
    }
  }

  private static void drawNode(Markup page, Box box) {
    Node node = box.node();
    int x = box.x() + 10;
    int y = box.y() + box.height() / 2;
    String trouble = node.trouble();
    page.add(
            "<a href='#{}' class='node {}'><title>{}</title>",
            node.anchor(),
            node.style(),
            node.id())
        .add(
            "<rect x='{}' y='{}' width='{}' height='{}' rx='6'/>",
            box.x(),
            box.y(),
            NODE_WIDTH,
            box.height())
        .add(
            "<text class='name' x='{}' y='{}'>{}</text>",
            x,
            y - 12,
            Markup.shorten(node.id(), LONGEST_NAME))
        .add("<text x='{}' y='{}'>{}</text>", x, y + 6, node.size())
        .add(
            "<text class='state' x='{}' y='{}'>{}</text></a>",
            x,
            y + 22,
            trouble == null ? node.state() : Markup.shorten(trouble, LONGEST_STATE));
  }
}
