package io.stormtune.internal.ledger;

import org.apache.storm.tuple.Tuple;

/** A tuple that can tell whether it has an anchor without making its message id. */
public interface Tracked {
  boolean isAnchored();

  /** Returns whether a spout tracks any tuple, and so would replay it. */
  static boolean isAnchored(Tuple tuple) {
    return tuple instanceof Tracked tracked
        ? tracked.isAnchored()
        : !tuple.getMessageId().getAnchorsToIds().isEmpty();
  }
}
