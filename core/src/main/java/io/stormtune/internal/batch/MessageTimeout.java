package io.stormtune.internal.batch;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.ObjectReader;

/**
 * How long the spouts wait for a message before they replay it.
 *
 * @param enforced false where the topology has turned timeouts off
 */
public record MessageTimeout(long nanos, boolean enforced) {
  /** Reads a task's configuration. */
  public static MessageTimeout in(Map<String, Object> config) {
    return new MessageTimeout(
        TimeUnit.SECONDS.toNanos(
            ObjectReader.getInt(config.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS), 30)),
        ObjectReader.getBoolean(config.get(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS), true));
  }

  /** Returns whether a spout tracks the tuple, and so would replay it. */
  public static boolean isAnchored(Tuple tuple) {
    return !tuple.getMessageId().getAnchors().isEmpty();
  }

  /** Returns whether the spout may have given up on a tuple that was held for this long. */
  public boolean hasPassed(Tuple tuple, long heldNanos) {
    return enforced && heldNanos > nanos && isAnchored(tuple);
  }
}
