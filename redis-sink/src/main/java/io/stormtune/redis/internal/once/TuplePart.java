package io.stormtune.redis.internal.once;

import com.codahale.metrics.Counter;
import io.stormtune.batch.Delivery;
import io.stormtune.redis.internal.fold.Write;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tuple's writes to one slot, which apply together. Outside a Cluster, that is all of them. */
final class TuplePart {
  final MarkedWrites tuple;
  final List<Write> writes;

  /** The part before this in the same script call whose mark shares its word. */
  @Nullable TuplePart neighbour;

  /** The part in the same script call that has the same mark, and is written in place of this. */
  @Nullable TuplePart original;

  boolean done;

  private final Delivery<MarkedWrites> delivery;

  TuplePart(Delivery<MarkedWrites> delivery, List<Write> writes) {
    this.delivery = delivery;
    this.tuple = delivery.value();
    this.writes = writes;
  }

  /** Ends this part as written or refused. */
  void finishFresh(Counter duplicates) {
    tuple.fresh = true;
    finish(duplicates);
  }

  /** Ends this part, and with its last part the tuple. */
  void finish(Counter duplicates) {
    done = true;
    if (--tuple.openParts == 0) {
      if (!tuple.fresh && tuple.writes.refusal == null) {
        duplicates.inc();
      }
      tuple.writes.conclude(delivery);
    }
  }
}
