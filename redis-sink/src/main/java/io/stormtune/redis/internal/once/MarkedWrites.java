package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.sink.TupleWrites;

/** A tuple's mark and writes, and how far its {@link TuplePart}s have come in this attempt. */
final class MarkedWrites {
  final Mark mark;
  final TupleWrites writes;
  int openParts;

  /** Whether any part was written by this attempt, rather than found on record. */
  boolean fresh;

  MarkedWrites(Mark mark, TupleWrites writes) {
    this.mark = mark;
    this.writes = writes;
  }
}
