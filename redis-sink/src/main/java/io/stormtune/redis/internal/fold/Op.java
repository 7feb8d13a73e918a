package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;

/** The Redis commands that writes become, and how each may be combined with its like. */
@SuppressWarnings(
    "ImmutableEnumChecker") // Nothing writes to a word; a copy would cost each command.
public enum Op {
  SET(Fold.LAST, true),
  DEL(Fold.LAST, true),
  PEXPIRE(Fold.LAST, false),
  INCRBY(Fold.SUM, false),
  INCRBYFLOAT(Fold.FLOAT_SUM, false),
  HSET(Fold.LAST, true),
  HDEL(Fold.LAST, true),
  HINCRBY(Fold.SUM, false),
  HINCRBYFLOAT(Fold.FLOAT_SUM, false),
  SADD(Fold.LAST, true),
  SREM(Fold.LAST, true),
  ZADD(Fold.LAST, true),
  ZINCRBY(Fold.FLOAT_SUM, false),
  ZREM(Fold.LAST, true),
  LPUSH(Fold.APPEND, true),
  RPUSH(Fold.APPEND, true),
  LTRIM(Fold.APPEND, false),
  PFADD(Fold.LAST, true),
  SETBIT(Fold.LAST, false),
  GEOADD(Fold.LAST, true),
  XADD(Fold.APPEND, false),
  PUBLISH(Fold.APPEND, false);

  /** What two writes to the same place amount to. */
  enum Fold {
    LAST,
    SUM,
    FLOAT_SUM,
    /** Each write counts, in its order. */
    APPEND
  }

  final Fold fold;

  /** Whether one command can carry many writes. */
  final boolean variadic;

  public final byte[] word = Bytes.utf8(name());

  Op(Fold fold, boolean variadic) {
    this.fold = fold;
    this.variadic = variadic;
  }

  /**
   * Returns the first of the commands that can share a {@link KeyRun} with this one. Adding and
   * removing never do: a key that is empty for a moment loses its TTL.
   */
  Op family() {
    return switch (this) {
      case DEL -> SET;
      case HINCRBY, HINCRBYFLOAT -> HSET;
      case ZINCRBY -> ZADD;
      default -> this;
    };
  }
}
