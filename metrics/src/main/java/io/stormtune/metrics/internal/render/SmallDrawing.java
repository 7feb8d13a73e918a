package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.meter.Distribution;
import io.stormtune.metrics.internal.render.TopologyGraph.Node;
import java.util.List;
import java.util.Map;

/**
 * Draws a small topology from left to right, with the waits on its edges. Each input of a bolt has
 * a row of its own in front of the bolt, so the figures never overlap.
 */
final class SmallDrawing extends Drawing {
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

  SmallDrawing(TopologyGraph graph) {
    super("small", MARGIN, 6);
    int x = MARGIN;
    for (List<Node> layer : graph.layers()) {
      int y = MARGIN;
      for (Node node : layer) {
        int height = Math.max(LEAST_NODE_HEIGHT, ROW_HEIGHT * node.delayBySource().size());
        boxes.put(node.id(), new Box(node, x, y, NODE_WIDTH, height));
        y += height + MARGIN;
      }
      x += COLUMN_WIDTH;
    }
  }

  static boolean fits(TopologyGraph graph) {
    return graph.size() <= MOST_NODES && graph.layers().size() <= MOST_LAYERS;
  }

  @Override
  void drawInputs(Markup page, Box target) {
    Map<String, Distribution> delays = target.node().delayBySource();
    int y = target.y() + (target.height() - ROW_HEIGHT * (delays.size() - 1)) / 2;
    for (Map.Entry<String, Distribution> input : delays.entrySet()) {
      Box source = boxes.get(input.getKey());
      int x = target.x() - LABEL_WIDTH;

      if (source != null) {
        int fromX = source.right();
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
          "<text class='minor' x='{}' y='{}'>from {}</text>",
          x - 8,
          y + 14,
          Markup.shorten(input.getKey(), LONGEST_NAME));
      y += ROW_HEIGHT;
    }
  }

  @Override
  void drawLabels(Markup page, Box box) {
    int x = box.x() + 10;
    int y = box.y() + box.height() / 2;
    drawName(page, box.node(), x, y - 12, LONGEST_NAME);
    page.add("<text x='{}' y='{}'>{}</text>", x, y + 6, box.node().size());
    drawState(page, box.node(), x, y + 22, LONGEST_STATE);
  }
}
