package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Writes a report as a few lines for a log. */
public final class ReportText {
  private static final int ADVICE_IN_TEXT = 10;

  private ReportText() {}

  public static String of(Report report) {
    Figures figures = report.figures();
    List<Advice> advice = report.advice();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Topology "
            + Wording.quoted(report.topology())
            + ", last "
            + Math.round(figures.seconds())
            + " s: "
            + report.headline()
            + ".");
    figures.bolts().stream()
        .filter(bolt -> !bolt.delay().isEmpty())
        .max(Comparator.comparingLong(bolt -> bolt.delay().p99()))
        .ifPresent(bolt ->
            lines.add(
                "Longest wait, for "
                    + Wording.quoted(bolt.id())
                    + ": p50 "
                    + Wording.time(bolt.delay().p50())
                    + ", p99 "
                    + Wording.time(bolt.delay().p99())
                    + ", max "
                    + Wording.time(bolt.delay().max())
                    + "."));
    for (Advice item : advice.subList(0, Math.min(ADVICE_IN_TEXT, advice.size()))) {
      lines.add(
          "- "
              + item.cause().title()
              + ": "
              + Wording.quoted(item.subject())
              + ". "
              + item.evidence());
      lines.add("  " + item.change());
      if (item.recipe() != null) {
        item.recipe().lines().forEach(line -> lines.add("    " + line));
      }
    }
    if (advice.size() > ADVICE_IN_TEXT) {
      lines.add("- " + (advice.size() - ADVICE_IN_TEXT) + " more are on the page.");
    }
    if (report.command() != null) {
      lines.add(report.command());
    }
    lines.addAll(report.notes());
    return String.join("\n", lines);
  }
}
