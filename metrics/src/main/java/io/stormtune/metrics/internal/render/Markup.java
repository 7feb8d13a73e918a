package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Wording;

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
          argument instanceof Double number
              ? Double.toString((double) Math.round(number * 10) / 10)
              : Wording.forHtml(argument.toString()));
      from = hole + 2;
    }
    out.append(template, from, template.length()).append('\n');
    return this;
  }

  /** Appends one table row of {@code th} or {@code td} cells. */
  void row(String cell, Object... texts) {
    add("<tr>" + ("<" + cell + ">{}</" + cell + ">").repeat(texts.length) + "</tr>", texts);
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
