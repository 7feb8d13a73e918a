package io.stormtune.metrics.internal.meter;

import java.util.Map;
import java.util.WeakHashMap;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;

/**
 * Remembers which tuple each copy stands for, in a bolt that cannot be given a {@link TimedTuple}:
 * Storm's state store refuses a subclass. An entry goes when the bolt lets go of the copy.
 * Thread-safe.
 */
final class PlainCopies {
  private final Map<Tuple, Tuple> originals = new WeakHashMap<>();

  /** Returns {@code copy}. */
  synchronized Tuple of(Tuple original, Tuple copy) {
    originals.put(copy, original);
    return copy;
  }

  /** Returns the original, with a note of all that has been anchored to the copy. */
  synchronized Tuple original(Tuple held) {
    if (held instanceof TupleImpl copy && originals.get(held) instanceof TupleImpl original) {
      original.updateAckVal(original.getAckVal() ^ copy.getAckVal());
      return original;
    }
    return held;
  }
}
