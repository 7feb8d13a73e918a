package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.meter.Distribution;

/** Builds HTML and SVG from templates, escaping everything that is put into them. */
final class Markup {
  private final StringBuilder out = new StringBuilder();

  /** Appends {@code template} with each {@code {}} replaced by the next argument, as text. */
  Markup add(String template, Object... arguments) {
    int from = 0;
    for (Object argument : arguments) {
      int hole = template.indexOf("{}", from);
      out.append(template, from, hole);
      out.append(
          switch (argument) {
            case Double number -> Double.toString((double) Math.round(number * 10) / 10);
            case Integer number -> number.toString();
            default -> Wording.forHtml(argument.toString());
          });
      from = hole + 2;
    }
    out.append(template, from, template.length()).append('\n');
    return this;
  }

  /** Appends one table row of {@code th} or {@code td} cells. */
  void row(String cell, Object... texts) {
    add("<tr>" + ("<" + cell + ">{}</" + cell + ">").repeat(texts.length) + "</tr>", texts);
  }

  /** Returns p50, p99 and the maximum. */
  static String spread(Distribution times) {
    return times.isEmpty()
        ? "–"
        : Wording.time(times.p50())
            + " / "
            + Wording.time(times.p99())
            + " / "
            + Wording.time(times.max());
  }

  /** Cuts out the middle, since names often differ only at the end. */
  static String shorten(String text, int characters) {
    if (text.codePointCount(0, text.length()) <= characters) {
      return text;
    }
    int tail = characters / 3;
    return text.substring(0, text.offsetByCodePoints(0, characters - tail - 1))
        + "…"
        + text.substring(text.offsetByCodePoints(text.length(), -tail));
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
