package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.aggregate.Figures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Writes a report as one HTML page that loads nothing and runs nothing. */
public final class ReportPage {
  private static final String STYLE = resource("report.css");

  private static final int FEW = 4;

  private final Report report;
  private final TopologyGraph graph;
  private final Markup page = new Markup();

  private ReportPage(Report report) {
    this.report = report;
    this.graph = new TopologyGraph(report);
  }

  public static String of(Report report) {
    return new ReportPage(report).write();
  }

  private String write() {
    page.add("<!DOCTYPE html><html lang='en'><head><meta charset='utf-8'>")
        .add(
            "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">")
        .add("<meta name='viewport' content='width=device-width, initial-scale=1'>")
        .add("<title>{}: tuning report</title>", report.topology())
        .add("<style>" + STYLE + "</style></head><body>")
        .add(
            "<h1>{} <span class='status {}'>{}</span></h1>",
            report.topology(),
            report.status(),
            report.headline())
        .add(
            "<p class='minor'>The {} s before {}. Times are given as p50 / p99 / max.</p>",
            Math.round(report.figures().seconds()),
            report.time());
    alarms();
    topology();
    savings();
    spouts();
    bolts();
    workers();
    return page.add("</body></html>").toString();
  }

  /** Only the first few are spelt out, so that the drawing stays in sight. */
  private void alarms() {
    List<Advice> alarms = report.alarms();
    alarms.stream().limit(FEW).forEach(this::advice);
    if (alarms.size() > FEW) {
      folded(
          Wording.count(alarms.size() - FEW, "more problem"), alarms.subList(FEW, alarms.size()));
    }
    if (report.command() != null
        && alarms.stream().filter(item -> item.command() != null).count() > 1) {
      page.add("<p>All at once:</p><pre>{}</pre>", report.command());
    }
  }

  private void savings() {
    List<Advice> savings = report.advice().stream().filter(item -> !item.isAlarm()).toList();
    if (savings.size() > FEW) {
      folded(savings.size() + " bolts have more tasks than they need", savings);
    } else {
      savings.forEach(this::advice);
    }
    report.notes().forEach(note -> page.add("<p class='note'>{}</p>", note));
  }

  private void folded(String summary, List<Advice> advice) {
    page.add("<details class='more'><summary>{}</summary>", summary);
    advice.forEach(this::advice);
    page.add("</details>");
  }

  private void advice(Advice item) {
    page.add(
        "<section class='advice {}'><h3>{}: {}</h3><p>{}</p><p><b>{}</b></p>",
        item.isAlarm() ? "alarm" : "saving",
        item.cause().title(),
        item.subject(),
        item.evidence(),
        item.change());
    if (item.command() != null) {
      page.add("<pre>{}</pre>", item.command());
    }
    if (item.recipe() != null) {
      page.add("<pre>");
      item.recipe().lines().forEach(line -> page.add("{}", line));
      page.add("</pre>");
    }
    page.add("</section>");
  }

  private void topology() {
    if (SmallDrawing.fits(graph)) {
      page.add(
          "<h2>Topology <span class='minor'>with the wait on each edge</span></h2><div class='wide'>");
      new SmallDrawing(graph).drawOn(page);
    } else {
      page.add(
          "<h2>Topology <span class='minor'>choose a component for its figures</span></h2><div class='wide'>");
      new LargeDrawing(graph).drawOn(page);
    }
    page.add("</div>");
  }

  /** Those in trouble come first, and in a large topology only they are open. */
  private void bolts() {
    page.add("<h2>Bolts</h2>");
    BoltSection.headings(page);
    List<Figures.Bolt> bolts = new ArrayList<>(report.figures().bolts());
    bolts.sort(
        Comparator.<Figures.Bolt, Boolean>comparing(bolt -> graph.node(bolt.id()).trouble() == null)
            .thenComparingLong(bolt -> -bolt.delay().p99()));
    for (int i = 0; i < bolts.size(); i++) {
      TopologyGraph.Node node = graph.node(bolts.get(i).id());
      boolean open = i < FEW && (bolts.size() <= FEW || node.trouble() != null);
      BoltSection.write(page, bolts.get(i), node, open);
    }
  }

  private void spouts() {
    page.add("<h2>Spouts</h2><div class='wide'><table>");
    page.row(
        "th",
        "Spout",
        "Tasks",
        "Tuples a second",
        "Emit to ack",
        "Pending a task",
        "Pending limit",
        "Failed",
        "Timed out");
    for (Figures.Spout spout : report.figures().spouts()) {
      String limit =
          spout.pendingLimit() == 0
              ? "none"
              : Wording.whole(spout.pendingLimit()) + (spout.adaptiveLimit() ? ", adaptive" : "");
      TopologyGraph.Node node = graph.node(spout.id());
      page.add("<tbody id='{}' class='{}'>", node.anchor(), node.style());
      page.row(
          "td",
          spout.id(),
          spout.tasks(),
          Wording.number(spout.emitRate()),
          Markup.spread(spout.completeLatency()),
          Wording.number(spout.inFlight()),
          limit,
          Wording.whole(spout.failed()),
          Wording.whole(spout.timedOut()));
      page.add("</tbody>");
    }
    page.add("</table></div>");
  }

  private void workers() {
    page.add("<h2>Workers</h2><div class='wide'><table>");
    page.row("th", "Worker", "Cores used", "Time in collections", "Live heap");
    for (Figures.Worker worker : report.figures().workers()) {
      page.row(
          "td",
          worker.name(),
          Wording.number(worker.coresUsed()) + " of " + worker.cores(),
          Wording.percent(worker.gcShare()),
          Wording.percent(worker.liveHeapShare()) + " of " + (worker.maxHeapBytes() >> 20) + " MB");
    }
    page.add("</table></div>");
  }

  private static String resource(String name) {
    try (InputStream in =
        Objects.requireNonNull(ReportPage.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
