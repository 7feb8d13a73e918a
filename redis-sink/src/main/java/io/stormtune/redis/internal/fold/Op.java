package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import org.jspecify.annotations.Nullable;

/** The Redis commands that writes become, and how each may be combined with its like. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing writes to the arrays, and copies would be slow.
public enum Op {
  SET(Fold.LAST, true),
  SET_NX(Fold.FIRST, false),
  DEL(Fold.LAST, true),
  PEXPIRE(Fold.LAST, false),
  PEXPIRE_NX(Fold.FIRST, false),
  PEXPIRE_GT(Fold.GREATEST, false),
  INCRBY(Fold.SUM, false),
  INCRBYFLOAT(Fold.FLOAT_SUM, false),
  HSET(Fold.LAST, true),
  HSETNX(Fold.FIRST, false),
  HDEL(Fold.LAST, true),
  HINCRBY(Fold.SUM, false),
  HINCRBYFLOAT(Fold.FLOAT_SUM, false),
  SADD(Fold.LAST, true),
  SREM(Fold.LAST, true),
  ZADD(Fold.LAST, true),
  ZADD_NX(Fold.FIRST, true),
  ZADD_GT(Fold.GREATEST, true),
  ZADD_LT(Fold.LEAST, true),
  ZINCRBY(Fold.FLOAT_SUM, false),
  ZREM(Fold.LAST, true),
  LPUSH(Fold.APPEND, true),
  RPUSH(Fold.APPEND, true),
  LTRIM(Fold.APPEND, false),
  PFADD(Fold.LAST, true),
  SETBIT(Fold.LAST, false),
  GEOADD(Fold.LAST, true),
  XADD(Fold.APPEND, false),
  PUBLISH(Fold.APPEND, false),
  /** No command of Redis's, but a function in {@code versions.lua}, as is the next. */
  SETIFNEWER(Fold.NEWEST, false),
  HSETIFNEWER(Fold.NEWEST, true),
  /** Any command, in the user's own words. */
  COMMAND(Fold.APPEND, false);

  /** What two writes to the same place amount to. */
  enum Fold {
    FIRST,
    LAST,
    GREATEST,
    LEAST,
    /** The one with the higher version, or the later of equals. */
    NEWEST,
    SUM,
    FLOAT_SUM,
    /** Each write counts, in its order. */
    APPEND
  }

  /** The command's name: that of the constant, up to an underscore. */
  public final byte[] word;

  /** The option that the constant's name ends in, if any. */
  final byte @Nullable [] condition;

  final Fold fold;

  /** Whether one command can carry many writes. */
  final boolean variadic;

  Op(Fold fold, boolean variadic) {
    String[] words = name().split("_", 2);
    this.word = Bytes.utf8(words[0]);
    this.condition = words.length > 1 ? Bytes.utf8(words[1]) : null;
    this.fold = fold;
    this.variadic = variadic;
  }

  /** Returns whether this compares versions, and so has a second key. */
  public boolean isVersioned() {
    return fold == Fold.NEWEST;
  }

  /** Returns whether this takes values away, now or later, whose versions should go with them. */
  public boolean removesValues() {
    return this == DEL || this == HDEL || isExpiry();
  }

  boolean isExpiry() {
    return this == PEXPIRE || this == PEXPIRE_NX || this == PEXPIRE_GT;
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
