package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.render.TopologyGraph.Node;
import java.util.List;

/**
 * Draws a topology of any size from top to bottom, in the width of the page. A wide layer takes
 * several rows, and a chain of single components runs along one. The figures are left to the
 * tables.
 */
final class LargeDrawing extends Drawing {
  private static final int WIDTH = 1190;
  private static final int FEWEST_COLUMNS = 10;
  private static final int MOST_COLUMNS = 14;
  private static final int NODE_HEIGHT = 34;
  private static final int GAP = 10;
  private static final int LAYER_GAP = 26;
  private static final int MARGIN = 6;
  private static final double NAME_PIXELS_A_LETTER = 7;
  private static final double STATE_PIXELS_A_LETTER = 6;

  private final int columns;
  private final int nodeWidth;

  LargeDrawing(TopologyGraph graph) {
    super("large", MARGIN, 4);
    int widest = graph.layers().stream().mapToInt(List::size).max().orElse(0);
    columns = widest > MOST_COLUMNS ? FEWEST_COLUMNS : Math.max(FEWEST_COLUMNS, widest);
    nodeWidth = WIDTH / columns - GAP;
    int y = MARGIN - NODE_HEIGHT - LAYER_GAP;
    int chained = 0;
    for (List<Node> layer : graph.layers()) {
      if (layer.size() == 1 && chained > 0 && chained < columns) {
        place(layer.getFirst(), chained++, y);
      } else {
        y = placeLayer(layer, y + NODE_HEIGHT + LAYER_GAP);
        chained = layer.size() == 1 ? 1 : 0;
      }
    }
  }

  /** Lays rows like bricks, so that edges pass between nodes. Returns the top of the last row. */
  private int placeLayer(List<Node> layer, int top) {
    int row = 0;
    double column = 0;
    for (Node node : layer) {
      if (column > columns - 1) {
        row++;
        column = row % 2 * 0.5;
      }
      place(node, column++, top + row * (NODE_HEIGHT + GAP));
    }
    return top + row * (NODE_HEIGHT + GAP);
  }

  private void place(Node node, double column, int y) {
    boxes.put(
        node.id(),
        new Box(node, MARGIN + (int) (column * (nodeWidth + GAP)), y, nodeWidth, NODE_HEIGHT));
  }

  private int letters(double pixelsEach) {
    return (int) ((nodeWidth - MARGIN) / pixelsEach);
  }

  @Override
  void drawInputs(Markup page, Box to) {

    for (String source : to.node().delayBySource().keySet()) {
      Box from = boxes.get(source);
      if (from != null && from.y() == to.y()) {
        page.add(
            "<path d='M{} {}H{}m-5 -3l5 3l-5 3'/>", from.right(), to.y() + NODE_HEIGHT / 2, to.x());
      } else if (from != null) {
        int fromX = from.x() + nodeWidth / 2;
        int fromY = from.bottom();
        int toX = to.x() + nodeWidth / 2;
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
  }

  @Override
  void drawLabels(Markup page, Box box) {
    drawName(page, box.node(), box.x() + 5, box.y() + 14, letters(NAME_PIXELS_A_LETTER));
    drawState(page, box.node(), box.x() + 5, box.y() + 28, letters(STATE_PIXELS_A_LETTER));
  }
}
