package io.stormtune.redis.internal.lookup;

import java.io.Serializable;
import java.time.Duration;
import java.util.Objects;

/** How many answers a worker keeps, and for how long. */
public record CacheSettings(long entries, Duration greatestAge) implements Serializable {
  /** Checks the settings. */
  public CacheSettings {
    Objects.requireNonNull(greatestAge, "a cache's greatest age must not be null");
    if (entries < 1) {
      throw new IllegalArgumentException(
          "a cache's entries must be at least 1, but was " + entries);
    }
    if (!greatestAge.isPositive()) {
      throw new IllegalArgumentException(
          "a cache's greatest age must be positive, but was " + greatestAge);
    }
  }
}
