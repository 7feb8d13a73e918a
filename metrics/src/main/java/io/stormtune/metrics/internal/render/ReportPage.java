package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.meter.Distribution;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;

/** Writes a report as one HTML page that loads nothing and runs nothing. */
public final class ReportPage {
  private static final String STYLE = resource("report.css");

  private final Report report;
  private final Markup page = new Markup();

  private ReportPage(Report report) {
    this.report = report;
  }

  public static String of(Report report) {
    return new ReportPage(report).write();
  }

  /** Returns p50, p99 and the maximum. */
  public static String spread(Distribution times) {
    return times.isEmpty()
        ? "–"
        : Wording.time(times.p50())
            + " / "
            + Wording.time(times.p99())
            + " / "
            + Wording.time(times.max());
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
    advice();
    page.add("<h2>Wait on each edge</h2><div class='wide'>");
    new TopologyDrawing(report).drawOn(page);
    page.add("</div>");
    report.figures().bolts().stream()
        .sorted(Comparator.comparingLong(bolt -> -bolt.delay().p99()))
        .forEach(this::bolt);
    spouts();
    workers();
    return page.add("</body></html>").toString();
  }

  private void advice() {
    for (Advice item : report.advice()) {
      page.add(
          "<section class='advice {}'><h3>{}: {}</h3><p>{}</p><p><b>{}</b></p>",
          item.cause().isAlarm() ? "alarm" : "saving",
          item.cause().title(),
          item.subject(),
          item.evidence(),
          item.change());
      if (item.command() != null) {
        page.add("<pre>{}</pre>", item.command());
      }
      page.add("</section>");
    }
    if (report.command() != null
        && report.advice().stream().filter(item -> item.command() != null).count() > 1) {
      page.add("<p>All at once:</p><pre>{}</pre>", report.command());
    }
    report.notes().forEach(note -> page.add("<p class='note'>{}</p>", note));
  }

  private void bolt(Figures.Bolt bolt) {
    page.add(
        "<h2>Bolt {} <span class='minor'>{}, {}, {} failed</span></h2><div class='charts'>",
        bolt.id(),
        Wording.count(bolt.tasks(), "task"),
        Wording.count(bolt.executors(), "executor"),
        Wording.count(bolt.failed(), "tuple"));
    BoltCharts.loadByTask(page, bolt);
    BoltCharts.delayOverTime(page, bolt);
    page.add("</div><div class='wide'><table>");
    page.row(
        "th",
        "From",
        "Stream",
        "Grouping",
        "Tuples a second",
        "Wait, same worker",
        "Wait, other workers",
        "Work",
        "Time to ack");
    for (Figures.Edge edge : bolt.inputs()) {
      page.row(
          "td",
          edge.source(),
          edge.stream(),
          edge.routing().name().toLowerCase(Locale.ROOT).replace('_', ' '),
          Wording.number(edge.rate()),
          spread(edge.localDelay()),
          spread(edge.remoteDelay()),
          spread(edge.execute()),
          spread(edge.timeToAck()));
    }
    page.add("</table></div>");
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
              : spout.pendingLimit() + (spout.adaptiveLimit() ? ", adaptive" : "");
      page.row(
          "td",
          spout.id(),
          spout.tasks(),
          Wording.number(spout.emitRate()),
          spread(spout.completeLatency()),
          Wording.number(spout.inFlight()),
          limit,
          spout.failed(),
          spout.timedOut());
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
