package io.stormtune.internal.batch;

import io.stormtune.internal.ledger.Tracked;
import io.stormtune.internal.plan.EffectiveSettings;
import java.util.Map;
import org.apache.storm.tuple.Tuple;

/**
 * How long the spouts wait for a message before they replay it.
 *
 * @param enforced false where the topology has turned timeouts off
 */
public record MessageTimeout(long nanos, boolean enforced) {
  /** Reads a task's configuration. */
  public static MessageTimeout in(Map<String, Object> config) {
    EffectiveSettings settings = new EffectiveSettings(config);
    return new MessageTimeout(settings.messageTimeout().toNanos(), settings.messagesTimeOut());
  }

  /** Returns whether the spout may have given up on a tuple that was held for this long. */
  public boolean hasPassed(Tuple tuple, long heldNanos) {
    return enforced && heldNanos > nanos && Tracked.isAnchored(tuple);
  }
}
