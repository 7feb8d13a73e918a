package io.stormtune.metrics.internal.stamp;

import java.util.Map;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.tuple.Values;

/** A spout's message ids with the time of their emit, so that no table of them is needed. */
public final class StampedIds {
  private record StampedId(Object usersId, long emittedAt) {}

  private final boolean forKryo;

  public StampedIds(Map<String, Object> conf) {
    // The event logger is sent each id, in a tuple, where Kryo must know its class.
    this.forKryo = StormCommon.hasEventLoggers(conf);
  }

  /** Returns the id to give Storm. */
  public Object stamp(Object usersId, long now) {
    return forKryo ? new Values(usersId, now) : new StampedId(usersId, now);
  }

  /** Returns the user's id in one that {@link #stamp} has made. */
  public static Object usersId(Object stamped) {
    return switch (stamped) {
      case StampedId id -> id.usersId();
      case Values pair -> pair.getFirst();
      case null, default -> stamped;
    };
  }

  public static long emittedAt(Object stamped) {
    return stamped instanceof StampedId id ? id.emittedAt() : (Long) ((Values) stamped).get(1);
  }
}
