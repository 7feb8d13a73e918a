package io.stormtune.metrics.internal.advice;

import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts numbers into words, and users' names into logs, pages, commands and code as mere text. */
public final class Wording {
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");
  private static final Pattern SAFE_IN_SHELL = Pattern.compile("[\\w./:@-][\\w./:=@-]*");
  private static final int NAMES_IN_A_LIST = 10;

  private Wording() {}

  public static String time(long micros) {
    return time((double) micros);
  }

  public static String time(double micros) {
    if (micros < 999.5) {
      return Math.round(micros) + " µs";
    }
    return micros < 999_500 ? number(micros / 1e3) + " ms" : number(micros / 1e6) + " s";
  }

  public static String rate(double perSecond) {
    return number(perSecond) + " tuples a second";
  }

  public static String percent(double share) {
    return share > 0 && share < 0.005 ? "under 1%" : Math.round(share * 100) + "%";
  }

  public static String count(long count, String noun) {
    return whole(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String whole(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String number(double value) {
    return String.format(Locale.ROOT, value < 9.95 ? "%.1f" : "%,.0f", value);
  }

  public static String quoted(String name) {
    return "'" + printable(name) + "'";
  }

  static String list(List<String> names) {
    String first =
        names.stream()
            .limit(NAMES_IN_A_LIST)
            .map(Wording::quoted)
            .collect(Collectors.joining(", "));
    return names.size() > NAMES_IN_A_LIST
        ? first + " and " + (names.size() - NAMES_IN_A_LIST) + " more"
        : first;
  }

  static String task(Figures.Standstill task) {
    return "Task " + task.task() + " on " + printable(task.worker());
  }

  static String place(Figures.Standstill task) {
    return task.frame() == null ? "" : ", and is at " + printable(task.frame());
  }

  static String settings(Map<String, Long> values) {
    return new TreeMap<>(values)
        .entrySet().stream()
            .map(setting -> setting.getKey() + " to " + setting.getValue())
            .collect(Collectors.joining(" and ", "Set ", "."));
  }

  /** Spells out the characters that would break a line, move a cursor or reorder text. */
  public static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(match ->
            Matcher.quoteReplacement(
                String.format(Locale.ROOT, "\\x{%x}", match.group().codePointAt(0))));
  }

  static String javaString(String text) {
    return '"' + printable(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  static String forShell(String word) {
    return SAFE_IN_SHELL.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  public static String forHtml(String text) {
    return printable(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }
}
