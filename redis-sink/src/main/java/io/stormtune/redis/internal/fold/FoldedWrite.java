package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What a run's writes to one place (a key, a field, a member) amount to when folded. */
public final class FoldedWrite {
  private static final byte[] PX = Bytes.utf8("PX");
  private static final byte[] MAXLEN = Bytes.utf8("MAXLEN");

  /** Most sums in a batch are small. */
  private static final byte[][] SMALL_NUMBERS =
      LongStream.range(0, 256).mapToObj(Bytes::decimal).toArray(byte[][]::new);

  public final KeyRun run;

  /** The write that stands for all those folded in. */
  Write write;

  /** The sum of the integer increments, the TTL or the cap. */
  long number;

  private double real;

  /** The sum of several float increments in decimal, which is how Redis reads each of them. */
  private @Nullable BigDecimal exactSum;

  /** Whether this is the sum of several increments, which may overflow where one would not. */
  public boolean summed;

  /** Whether this stands for more than one write. */
  boolean merged;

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
        exactSum = (exactSum == null ? decimalOf(real) : exactSum).add(decimalOf(later.real));
        real += later.real;
      }
      default -> {
        if (isReplacedBy(later)) {
          write = later;
          number = later.number;
          real = later.real;
        }
      }
    }
    later.folded = this;
    merged = true;
    return true;
  }

  private boolean isReplacedBy(Write later) {
    return switch (later.op.fold) {
      case FIRST -> false;
      // A TTL is a number and a score is a real. The other of the two is zero.
      case GREATEST -> later.number > number || later.real > real;
      case LEAST -> later.real < real;
      case NEWEST -> later.version >= write.version;
      default -> true;
    };
  }

  /** Adds the arguments that follow the key. */
  void addArguments(List<byte[]> to) {
    switch (write.op) {
      case SET, SET_NX -> {
        to.add(write.value);
        addCondition(to);
        if (number > 0) {
          to.add(PX);
          to.add(numberText());
        }
      }
      case DEL -> {}
      case PEXPIRE, PEXPIRE_NX, PEXPIRE_GT, INCRBY -> {
        to.add(numberText());
        addCondition(to);
      }
      case SETIFNEWER -> {
        addBoth(to, write.value, Bytes.decimal(write.version));
        to.add(numberText());
      }
      case HSETIFNEWER -> {
        addBoth(to, member(), write.value);
        to.add(Bytes.decimal(write.version));
      }
      case INCRBYFLOAT -> to.add(realText());
      case HSET, HSETNX -> addBoth(to, member(), write.value);
      case HINCRBY, SETBIT -> addBoth(to, member(), numberText());
      case HINCRBYFLOAT -> addBoth(to, member(), realText());
      case ZADD, ZADD_NX, ZADD_GT, ZADD_LT, ZINCRBY -> addBoth(to, realText(), member());
      case HDEL, SADD, SREM, ZREM, PFADD -> to.add(member());
      case LPUSH, RPUSH, PUBLISH -> to.add(write.value);
      case LTRIM, COMMAND -> to.addAll(write.arguments);
      case XADD -> {
        // Trimming a stream exactly is slow, and the last of equal caps does the work of all.
        if (number != Write.NO_CAP && (next == null || next.number != number)) {
          addBoth(to, MAXLEN, numberText());
        }
        to.addAll(write.arguments);
      }
      case GEOADD -> {
        to.addAll(write.arguments);
        to.add(member());
      }
    }
  }

  void addCondition(List<byte[]> to) {
    if (write.op.condition != null) {
      to.add(write.op.condition);
    }
  }

  private byte[] numberText() {
    return number >= 0 && number < SMALL_NUMBERS.length
        ? SMALL_NUMBERS[(int) number]
        : Bytes.decimal(number);
  }

  private byte[] realText() {
    if (exactSum == null) {
      return Bytes.decimal(real);
    }
    // Redis's long doubles have 19 digits on x86, and 34 on ARM.
    return Bytes.utf8(exactSum.round(MathContext.DECIMAL128).toString());
  }

  /** Returns the number that a double is printed as. Printing is slow, and few need it. */
  private static BigDecimal decimalOf(double value) {
    long millionths = Math.round(value * 1e6);
    return Math.abs(value) < 1e9 && millionths / 1e6 == value
        ? BigDecimal.valueOf(millionths, 6)
        : BigDecimal.valueOf(value);
  }

  private byte[] member() {
    return Objects.requireNonNull(write.member).data;
  }

  private static void addBoth(List<byte[]> to, byte[] first, byte[] second) {
    to.add(first);
    to.add(second);
  }
}
