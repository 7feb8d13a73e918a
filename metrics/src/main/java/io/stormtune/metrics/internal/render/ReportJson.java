package io.stormtune.metrics.internal.render;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonSerializer;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.meter.Distribution;

/**
 * Writes a report for programs. The names are those of the records, and times are in microseconds.
 */
public final class ReportJson {
  private static final Gson JSON =
      new GsonBuilder()
          .serializeNulls()
          .setPrettyPrinting()
          .registerTypeAdapter(
              Distribution.class,
              (JsonSerializer<Distribution>) (value, type, json) -> summary(value))
          .create();

  private ReportJson() {}

  public static String of(Report report) {
    return JSON.toJson(report) + "\n";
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
