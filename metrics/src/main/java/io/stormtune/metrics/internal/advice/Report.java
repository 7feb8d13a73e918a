package io.stormtune.metrics.internal.advice;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonSerializer;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.meter.Distribution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the page, the JSON file and the log say.
 *
 * @param bottleneck the bolt that holds tuples up most, if any does
 * @param command one {@code storm rebalance} for all the advice that a rebalance can follow
 */
public record Report(
    String topology,
    String time,
    Status status,
    @Nullable String bottleneck,
    List<Advice> advice,
    @Nullable String command,
    List<String> notes,
    Figures figures) {
  private static final int ADVICE_IN_TEXT = 10;

  private static final Gson JSON =
      new GsonBuilder()
          .serializeNulls()
          .setPrettyPrinting()
          .registerTypeAdapter(
              Distribution.class,
              (JsonSerializer<Distribution>) (value, type, json) -> summary(value))
          .create();

  public enum Status {
    ALARM,
    HEALTHY,
    TOO_LITTLE_DATA
  }

  public String headline() {
    return switch (status) {
      case ALARM ->
          Wording.count(advice.stream().filter(item -> item.cause().isAlarm()).count(), "problem")
              + " found";
      case HEALTHY -> "No problem found";
      case TOO_LITTLE_DATA -> "Too little data";
    };
  }

  public String toJson() {
    return JSON.toJson(this) + "\n";
  }

  /** Returns a few lines for a log. */
  public String toText() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Topology "
            + Wording.quoted(topology)
            + ", last "
            + Math.round(figures.seconds())
            + " s: "
            + headline()
            + ".");
    figures.bolts().stream()
        .filter(bolt -> !bolt.delay().isEmpty())
        .max(Comparator.comparingLong(bolt -> bolt.delay().p99()))
        .ifPresent(
            bolt ->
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
    }
    if (advice.size() > ADVICE_IN_TEXT) {
      lines.add("- " + (advice.size() - ADVICE_IN_TEXT) + " more are on the page.");
    }
    if (command != null) {
      lines.add(command);
    }
    lines.addAll(notes);
    return String.join("\n", lines);
  }

  private static JsonObject summary(Distribution distribution) {
    JsonObject json = new JsonObject();
    json.addProperty("count", distribution.count());
    json.addProperty("meanMicros", distribution.mean());
    json.addProperty("p50Micros", distribution.p50());
    json.addProperty("p99Micros", distribution.p99());
    json.addProperty("maxMicros", distribution.max());
    return json;
  }
}
