package io.stormtune.topology;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the text of {@link TunedTopology#explain()}, which tends to end up in logs. */
final class Explanation {
  private static final Pattern SECRET =
      Pattern.compile(
          "pass|pwd|secret|token|credential|auth|jaas|key\\b|://.*@",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

  private Explanation() {}

  static String of(
      String name,
      Map<String, Object> config,
      UnaryOperator<String> reasonFor,
      List<String> decisions) {
    StringBuilder text = new StringBuilder();
    line(text, "Topology '" + name + "'");
    line(text, "Settings that differ from Storm's:");
    new TreeMap<>(config)
        .forEach((key, value) -> {
          if (!StormDefaults.isDefault(key, value)) {
            Object storms = StormDefaults.valueOf(key);
            String instead = storms == null ? "" : " (Storm: " + storms + ")";
            line(text, "  " + key + " = " + show(key, value) + instead);
            line(text, "    " + reasonFor.apply(key));
          }
        });
    line(text, "Spouts and bolts:");
    decisions.forEach(decision -> line(text, "  " + decision));
    return text.toString();
  }

  /** Returns the value as text, unless it or its key looks like a secret. */
  static String show(String key, @Nullable Object value) {
    return SECRET.matcher(key + "=" + value).find() ? "(hidden)" : String.valueOf(value);
  }

  private static void line(StringBuilder text, String line) {
    text.append(CONTROL.matcher(line).replaceAll(" ")).append('\n');
  }
}
