package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.aggregate.Figures;
import java.time.Instant;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Draws the two charts of a bolt: the load of each task, and its waits over time. */
final class BoltCharts {
  private static final int WIDTH = 520;
  private static final int LEFT = 56;
  private static final int TOP = 8;
  private static final int PLOT_WIDTH = WIDTH - LEFT - 8;
  private static final int PLOT_HEIGHT = 90;
  private static final int BOTTOM = TOP + PLOT_HEIGHT;
  private static final int HEIGHT = BOTTOM + 20;

  private BoltCharts() {}

  static void loadByTask(Markup page, Figures.Bolt bolt) {
    page.add(
        "<figure class='load'><figcaption>Load by task{}</figcaption><svg viewBox='0 0 {} {}'>",
        bolt.servers() < bolt.tasks() ? ", and in pale that of its executor" : "",
        WIDTH,
        HEIGHT);
    for (double share : new double[] {0, 0.5, 1}) {
      gridLine(page, share, Wording.percent(share));
    }
    List<Figures.Task> tasks = bolt.taskFigures();
    double step = Math.min(40, (double) PLOT_WIDTH / Math.max(1, tasks.size()));
    for (int i = 0; i < tasks.size(); i++) {
      Figures.Task task = tasks.get(i);
      double load = Math.max(task.load(), task.windowLoad());
      page.add(
          "<g class='{}'><title>task {} on {}: {}, {}</title>",
          Math.max(task.serverLoad(), task.windowLoad()) >= 0.8 ? "high" : "low",
          task.id(),
          task.worker(),
          Wording.percent(load),
          Wording.rate(task.rate()));
      if (task.serverLoad() > task.load()) {
        bar(page, "executor", LEFT + i * step, step, task.serverLoad());
      }
      bar(page, "task", LEFT + i * step, step, load);
      page.add("</g>");
    }
    if (tasks.size() > 1) {
      page.add(
          "<text x='{}' y='{}'>tasks {} to {}</text>",
          LEFT,
          HEIGHT - 4,
          tasks.getFirst().id(),
          tasks.getLast().id());
    }
    page.add("</svg></figure>");
  }

  private static void bar(Markup page, String style, double x, double step, double load) {
    double height = Math.clamp(load * PLOT_HEIGHT, 1, PLOT_HEIGHT);
    page.add(
        "<rect class='{}' x='{}' y='{}' width='{}' height='{}'/>",
        style,
        x,
        BOTTOM - height,
        Math.max(0.6, step * 0.8),
        height);
  }

  /** Waits range over many powers of ten, so the scale is logarithmic. */
  static void delayOverTime(Markup page, Figures.Bolt bolt) {
    List<Figures.Point> points = bolt.history();
    if (points.isEmpty()) {
      return;
    }
    page.add(
        "<figure class='history'><figcaption>Wait over time: <b class='p50'>p50</b> <b class='p99'>p99</b> <b class='max'>max</b>"
            + "</figcaption><svg viewBox='0 0 {} {}'>",
        WIDTH,
        HEIGHT);
    int low = (int) log(points.stream().mapToLong(Figures.Point::p50Micros).min().orElse(0));
    int high = (int) log(points.stream().mapToLong(Figures.Point::maxMicros).max().orElse(0)) + 1;
    for (int power = low; power <= high; power++) {
      gridLine(page, (double) (power - low) / (high - low), Wording.time(Math.pow(10, power)));
    }
    line(page, "max", points, point -> (log(point.maxMicros()) - low) / (high - low));
    line(page, "p99", points, point -> (log(point.p99Micros()) - low) / (high - low));
    line(page, "p50", points, point -> (log(point.p50Micros()) - low) / (high - low));
    page.add(
            "<text x='{}' y='{}'>{}</text>",
            LEFT,
            HEIGHT - 4,
            Instant.ofEpochSecond(points.getFirst().epochSecond()))
        .add(
            "<text class='end' x='{}' y='{}'>{}</text>",
            LEFT + PLOT_WIDTH,
            HEIGHT - 4,
            Instant.ofEpochSecond(points.getLast().epochSecond()))
        .add("</svg></figure>");
  }

  private static void line(
      Markup page,
      String style,
      List<Figures.Point> points,
      ToDoubleFunction<Figures.Point> share) {
    long first = points.getFirst().epochSecond();
    long span = Math.max(1, points.getLast().epochSecond() - first);
    String path =
        points.stream()
            .map(point ->
                (LEFT + (point.epochSecond() - first) * PLOT_WIDTH / span)
                    + " "
                    + Math.round(BOTTOM - share.applyAsDouble(point) * PLOT_HEIGHT))
            .collect(Collectors.joining("L"));
    page.add("<path class='{}' d='M{}h0.1'/>", style, path); // The last stroke shows a lone point.
  }

  private static void gridLine(Markup page, double share, String label) {
    double y = BOTTOM - share * PLOT_HEIGHT;
    page.add(
        "<path class='grid' d='M{} {}h{}'/><text class='end' x='{}' y='{}'>{}</text>",
        LEFT,
        y,
        PLOT_WIDTH,
        LEFT - 6,
        y + 4,
        label);
  }

  private static double log(long micros) {
    return Math.log10((double) Math.max(1, micros));
  }
}
