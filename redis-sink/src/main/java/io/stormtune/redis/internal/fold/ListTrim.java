package io.stormtune.redis.internal.fold;

/** The range that an {@code LTRIM} keeps. */
public record ListTrim(long start, long stop) {
  /**
   * Returns whether this keeps the newest elements of a list that grows by the given push. Such a
   * cap, applied once after many pushes, leaves what it would leave after each.
   */
  public boolean caps(Op push) {
    return (push == Op.LPUSH && keepsHead()) || (push == Op.RPUSH && keepsTail());
  }

  /** Returns whether applying this twice is the same as applying it once. */
  public boolean isRepeatable() {
    return keepsHead() || keepsTail();
  }

  private boolean keepsHead() {
    return start == 0 && stop >= -1;
  }

  private boolean keepsTail() {
    return start < 0 && stop == -1;
  }
}
