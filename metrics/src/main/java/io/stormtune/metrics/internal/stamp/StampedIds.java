package io.stormtune.metrics.internal.stamp;

import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** A spout's message ids with the time of their emit, so that no table of them is needed. */
public final class StampedIds {
  private StampedIds() {}

  /**
   * Returns the id to give Storm: a {@link Values}, since Kryo must know it for the event logger.
   */
  public static @Nullable Object timedId(@Nullable Object usersId, long now) {
    return usersId == null ? null : new Values(usersId, now);
  }

  public static Object usersId(Object timedId) {
    return timedId instanceof Values pair ? pair.get(0) : timedId;
  }

  public static long emittedAt(Object timedId) {
    return (Long) ((Values) timedId).get(1);
  }
}
