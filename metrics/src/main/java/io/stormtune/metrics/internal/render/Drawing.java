package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.render.TopologyGraph.Node;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** A topology in SVG: a box for each component, which links to its figures, over the edges. */
abstract sealed class Drawing permits SmallDrawing, LargeDrawing {
  record Box(Node node, int x, int y, int width, int height) {
    int right() {
      return x + width;
    }

    int bottom() {
      return y + height;
    }
  }

  /** By component. A subclass lays them out in its constructor. */
  final Map<String, Box> boxes = new LinkedHashMap<>();

  private final String style;
  private final int margin;
  private final int cornerRadius;

  Drawing(String style, int margin, int cornerRadius) {
    this.style = style;
    this.margin = margin;
    this.cornerRadius = cornerRadius;
  }

  /** Draws the edges that end at a box. */
  abstract void drawInputs(Markup page, Box box);

  /** Writes the lines of text in a box. */
  abstract void drawLabels(Markup page, Box box);

  final void drawOn(Markup page) {
    Collection<Box> all = boxes.values();
    page.add(
        "<svg id='topology' class='{}' aria-label='The topology' width='{}' height='{}'>",
        style,
        all.stream().mapToInt(Box::right).max().orElse(0) + margin,
        all.stream().mapToInt(Box::bottom).max().orElse(0) + margin);
    // The edges into trouble come last, so that no other covers them.
    all.stream()
        .filter(box -> box.node().trouble() == null)
        .forEach(box -> drawEdges(page, box, "edge"));
    all.stream()
        .filter(box -> box.node().trouble() != null)
        .forEach(box -> drawEdges(page, box, "edge into-trouble"));
    all.forEach(box -> drawBox(page, box));
    page.add("</svg>");
  }

  private void drawEdges(Markup page, Box box, String classes) {
    page.add("<g class='{}'>", classes);
    drawInputs(page, box);
    page.add("</g>");
  }

  private void drawBox(Markup page, Box box) {
    Node node = box.node();
    page.add(
            "<a href='#{}' class='node {}'><title>{}</title>",
            node.anchor(),
            node.style(),
            node.id())
        .add(
            "<rect x='{}' y='{}' width='{}' height='{}' rx='{}'/>",
            box.x(),
            box.y(),
            box.width(),
            box.height(),
            cornerRadius);
    drawLabels(page, box);
    page.add("</a>");
  }

  /** Writes a node's name, in at most this many letters. */
  static void drawName(Markup page, Node node, int x, int y, int letters) {
    page.add(
        "<text class='name' x='{}' y='{}'>{}</text>", x, y, Markup.shorten(node.id(), letters));
  }

  /** Writes a node's trouble, in at most this many letters, or else its load or rate. */
  static void drawState(Markup page, Node node, int x, int y, int letters) {
    String trouble = node.trouble();
    page.add(
        "<text class='state' x='{}' y='{}'>{}</text>",
        x,
        y,
        trouble == null ? node.state() : Markup.shorten(trouble, letters));
  }
}
