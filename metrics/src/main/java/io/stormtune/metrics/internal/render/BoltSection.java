package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes one bolt's part of the page: a line of figures, which opens into charts and tables. */
final class BoltSection {
  private BoltSection() {}

  static void headings(Markup page) {
    page.add(
        "<div class='line minor'><span>Bolt</span><span>Tasks</span><span>Tuples a second</span><span>Load</span>"
            + "<span>Wait</span><span>Failed</span><span>Held</span></div>");
  }

  static void write(Markup page, Figures.Bolt bolt, TopologyGraph.Node node, boolean open) {
    page.add(open ? "<details open class='{}'>" : "<details class='{}'>", node.style())
        .add(
            "<summary class='line'><b>{}</b>" + "<span>{}</span>".repeat(6) + "</summary>",
            bolt.id(),
            bolt.tasks()
                + (bolt.executors() < bolt.tasks()
                    ? " on " + Wording.count(bolt.executors(), "executor")
                    : ""),
            Wording.number(bolt.rate()),
            Wording.percent(bolt.highestLoad()),
            Markup.spread(bolt.delay()),
            Wording.whole(bolt.failed()),
            Wording.whole(bolt.held().tuples()))
        .add("<div id='{}' class='charts'>", node.anchor());
    BoltCharts.loadByTask(page, bolt);
    BoltCharts.delayOverTime(page, bolt);
    page.add("</div>");
    recurring(page, "Ticks", bolt.ticks());
    recurring(page, "Windows", bolt.windows());
    store(page, bolt.store());
    inputs(page, bolt);
    page.add("</details>");
  }

  private static void recurring(Markup page, String name, Figures.Recurring work) {
    if (work.longestMicros() > 0) {
      page.add(
          "<p>{} take {} each and {} at most, which is {} of a task's time.</p>",
          name,
          Wording.time(work.meanMicros()),
          Wording.time(work.longestMicros()),
          Wording.percent(work.load()));
    }
  }

  private static void store(Markup page, Figures.@Nullable Store store) {
    if (store == null) {
      return;
    }
    page.add("<div class='wide'><table>");
    page.row("th", "Store", "Busy", "Stored", "Duplicates", "Rejected", "Dead letters");
    page.row(
        "td",
        store.name(),
        Wording.percent(store.load()),
        Wording.whole(store.stored()),
        Wording.whole(store.duplicates()),
        Wording.whole(store.rejected()),
        Wording.whole(store.deadLetters()));
    page.add("</table></div>");
    if (store.lastError() != null) {
      page.add("<p class='minor'>Its last error was: {}</p>", store.lastError());
    }
  }

  private static void inputs(Markup page, Figures.Bolt bolt) {
    page.add("<div class='wide'><table>");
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
          Markup.spread(edge.localDelay()),
          Markup.spread(edge.remoteDelay()),
          Markup.spread(edge.execute()),
          Markup.spread(edge.timeToAck()));
    }
    page.add("</table></div>");
  }
}
