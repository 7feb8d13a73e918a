package io.stormtune.redis.internal.once;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parts in one script call whose marks share a word. They are looked up as one mask. */
final class MarkBlock {
  final Mark.Word word;
  int mask;
  long earliest = Long.MAX_VALUE;
  long latest = Long.MIN_VALUE;

  /** The last part added. The others hang from it by {@link TuplePart#neighbour}. */
  @Nullable TuplePart last;

  MarkBlock(Mark.Word word) {
    this.word = word;
  }

  /** Returns the part that will be written for this mark, if the block has one. */
  @Nullable TuplePart holderOf(Mark mark) {
    if ((mask & mark.bit()) == 0) {
      return null;
    }
    TuplePart part = Objects.requireNonNull(last);
    while (part.tuple.mark.bit() != mark.bit()) {
      part = Objects.requireNonNull(part.neighbour);
    }
    return Objects.requireNonNullElse(part.original, part);
  }

  void add(TuplePart part) {
    Mark mark = part.tuple.mark;
    part.neighbour = last;
    last = part;
    mask |= mark.bit();
    earliest = Math.min(earliest, mark.timestamp());
    latest = Math.max(latest, mark.timestamp());
  }
}
