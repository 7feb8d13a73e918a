package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.sink.TupleWrites;

/** A tuple's id and writes, and how far its {@link TuplePart}s have come in the current attempt. */
final class IdentifiedWrites {
  final Id id;
  final TupleWrites writes;
  int openParts;

  /** Whether any part was written by this attempt, rather than found on record. */
  boolean fresh;

  IdentifiedWrites(Id id, TupleWrites writes) {
    this.id = id;
    this.writes = writes;
  }
}
