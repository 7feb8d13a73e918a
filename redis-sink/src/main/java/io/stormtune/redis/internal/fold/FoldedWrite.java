package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a run's writes to one place (a key, a field, a member) amount to when folded. */
public final class FoldedWrite {
  private static final byte[] PX = Bytes.utf8("PX");
  private static final byte[] MAXLEN = Bytes.utf8("MAXLEN");

  public final KeyRun run;

  /** The last write folded in. */
  Write write;

  /** The sum of the integer increments, the TTL or the cap. */
  long number;

  private double real;

  /** Whether this is the sum of several increments, which may overflow where one would not. */
  public boolean summed;

  @Nullable FoldedWrite next;

  /** The command that carries this folded write. */
  public @Nullable Command command;

  FoldedWrite(KeyRun run, Write write) {
    this.run = run;
    this.write = write;
    this.number = write.number;
    this.real = write.real;
    write.folded = this;
  }

  /** Folds in a later write to the same place, unless that would show. */
  boolean fold(Write later) {
    if (later.op != write.op && later.op.family() != Op.SET) {
      return false;
    }
    switch (later.op.fold) {
      case SUM -> {
        long sum = number + later.number;
        if (((number ^ sum) & (later.number ^ sum)) < 0) {
          return false;
        }
        number = sum;
        summed = true;
      }
      case FLOAT_SUM -> {
        if (!Double.isFinite(real + later.real)) {
          return false;
        }
        real += later.real;
      }
      default -> {
        number = later.number;
        real = later.real;
      }
    }
    write = later;
    later.folded = this;
    return true;
  }

  /** Adds the arguments that follow the key. */
  void addArguments(List<byte[]> to) {
    switch (write.op) {
      case SET -> {
        to.add(write.value);
        if (number > 0) {
          to.add(PX);
          to.add(Bytes.decimal(number));
        }
      }
      case DEL -> {}
      case PEXPIRE, INCRBY -> to.add(Bytes.decimal(number));
      case INCRBYFLOAT -> to.add(Bytes.decimal(real));
      case HSET -> addBoth(to, member(), write.value);
      case HINCRBY, SETBIT -> addBoth(to, member(), Bytes.decimal(number));
      case HINCRBYFLOAT -> addBoth(to, member(), Bytes.decimal(real));
      case ZADD, ZINCRBY -> addBoth(to, Bytes.decimal(real), member());
      case HDEL, SADD, SREM, ZREM, PFADD -> to.add(member());
      case LPUSH, RPUSH, PUBLISH -> to.add(write.value);
      case LTRIM -> to.addAll(write.arguments);
      case XADD -> {
        // Trimming a stream exactly is slow, and the last of equal caps does the work of all.
        if (number != Write.NO_CAP && (next == null || next.number != number)) {
          addBoth(to, MAXLEN, Bytes.decimal(number));
        }
        to.addAll(write.arguments);
      }
      case GEOADD -> {
        to.addAll(write.arguments);
        to.add(member());
      }
    }
  }

  private byte[] member() {
    return Objects.requireNonNull(write.member).data;
  }

  private static void addBoth(List<byte[]> to, byte[] first, byte[] second) {
    to.add(first);
    to.add(second);
  }
}
