package io.stormtune.topology;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What Storm uses where a topology sets nothing. Reading it is slow, so that is done once. */
final class StormDefaults {
  private static final Map<String, Object> SHIPPED =
      Collections.unmodifiableMap(Utils.readDefaultConfig());
  private static final Map<String, Object> ON_THIS_MACHINE =
      Collections.unmodifiableMap(Utils.readStormConfig());

  private StormDefaults() {}

  /** Returns {@code config} on top of the defaults, storm.yaml and the command line. */
  static Map<String, Object> under(Map<String, Object> config) {
    Map<String, Object> effective = new HashMap<>(ON_THIS_MACHINE);
    effective.putAll(config);
    return effective;
  }

  static boolean has(String key) {
    return SHIPPED.containsKey(key);
  }

  static @Nullable Object valueOf(String key) {
    return SHIPPED.get(key);
  }

  static boolean isDefault(String key, @Nullable Object value) {
    return same(SHIPPED.get(key), value);
  }

  /** Settings travel as JSON, which does not tell 2 from 2L or 2.0. */
  static boolean same(@Nullable Object one, @Nullable Object other) {
    if (one instanceof Number a && other instanceof Number b) {
      return a.doubleValue() == b.doubleValue();
    }
    return Objects.equals(one, other);
  }
}
