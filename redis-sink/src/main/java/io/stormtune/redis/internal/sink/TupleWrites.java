package io.stormtune.redis.internal.sink;

import io.stormtune.batch.Delivery;
import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.RedisException;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.fold.ListTrim;
import io.stormtune.redis.internal.fold.Op;
import io.stormtune.redis.internal.fold.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one tuple, in order. Arguments that Redis would always refuse are refused here, so
 * that they never spoil a command that is shared with other tuples. Keys, members and values arrive
 * as {@code String} or {@code byte[]}.
 *
 * <p>A write is added only after its arguments are checked, since the writer may catch the refusal.
 */
public final class TupleWrites {
  /** Redis adds a TTL to the time, and refuses one with which that would overflow. */
  private static final Duration LONGEST_TTL = Duration.ofMillis(Long.MAX_VALUE / 2);

  private static final long BITS_IN_LONGEST_STRING = 1L << 32;
  private static final double FARTHEST_LATITUDE = 85.05112878;
  private static final byte[] NEXT_ID = Bytes.utf8("*");

  public final List<Write> list = new ArrayList<>(2);

  /** The first lasting failure among the writes. */
  public @Nullable RedisException refusal;

  /** Whether any write compares versions. */
  boolean versioned;

  private boolean sealed;
  private long bytes;

  TupleWrites() {}

  /** Ends the recording. */
  void seal() {
    sealed = true;
    for (int i = 0; i < list.size(); i++) {
      bytes += list.get(i).bytes();
    }
  }

  /** Estimates the heap that the writes hold. */
  public long bytes() {
    return bytes;
  }

  /** Rejects the tuple if Redis would hang up on one of its arguments. */
  public void rejectIfTooLong(Delivery<?> delivery, RoutingClient client) {
    if (bytes <= RoutingClient.ALWAYS_ACCEPTED_BYTES) {
      return;
    }
    for (Write write : list) {
      Optional<String> reason = client.refusalOfArgument(write.key, write.longestArgument());
      if (reason.isPresent()) {
        refuse(write, reason.get());
        conclude(delivery);
        return;
      }
    }
  }

  /** Notes that Redis will never take this write. */
  public void refuse(Write write, String reason) {
    if (refusal == null) {
      Object name = write.op == Op.COMMAND ? new Bytes(write.arguments.getFirst()) : write.op;
      refusal = new RedisException("Redis refused " + name + " " + write.key + ": " + reason);
    }
  }

  /** Gives the verdict, once Redis has answered for every write. */
  public void conclude(Delivery<?> delivery) {
    if (refusal == null) {
      delivery.confirm();
    } else {
      delivery.reject(refusal);
    }
  }

  Write add(Op op, Object key) {
    return add(new Write(op, keyOf(key), null));
  }

  Write add(Op op, Object key, Object member) {
    return add(new Write(op, keyOf(key), new Bytes(Bytes.copyOf(member, "field or member"))));
  }

  private Write add(Write write) {
    if (sealed) {
      throw new IllegalStateException("RedisWrites may be used only until the writer returns");
    }
    list.add(write);
    return write;
  }

  Write addValue(Op op, Object key, Object value) {
    byte[] bytes = Bytes.copyOf(value, "value");
    Write write = add(op, key);
    write.value = bytes;
    return write;
  }

  Write addField(Op op, Object key, Object field, Object value) {
    byte[] bytes = Bytes.copyOf(value, "value");
    Write write = add(op, key, field);
    write.value = bytes;
    return write;
  }

  void addReal(Op op, Object key, double real) {
    add(op, key).real = real;
  }

  void addReal(Op op, Object key, Object member, double real) {
    add(op, key, member).real = real;
  }

  void addEach(Op op, Object key, Object[] members) {
    for (Object member : members) {
      add(op, key, member);
    }
  }

  void push(Op op, Object key, Object[] values) {
    for (Object value : values) {
      addValue(op, key, value);
    }
  }

  void delete(Object[] keys) {
    for (Object key : keys) {
      add(Op.DEL, key);
    }
  }

  Write setWithTtl(Op op, Object key, Object value, Duration ttl) {
    long millis = positiveMillis(ttl, "a set");
    Write write = addValue(op, key, value);
    write.number = millis;
    return write;
  }

  void compareVersions(Write write, long version) {
    write.version = version;
    versioned = true;
  }

  void setFieldsIfNewer(Object key, Map<?, ?> fields, long version) {
    fields.forEach(
        (field, value) -> compareVersions(addField(Op.HSETIFNEWER, key, field, value), version));
  }

  void expireIn(Object key, Duration ttl) {
    if (ttl.isPositive()) {
      expireIn(Op.PEXPIRE, key, ttl);
    } else {
      add(Op.DEL, key);
    }
  }

  void expireIn(Op op, Object key, Duration ttl) {
    long millis = positiveMillis(ttl, "a conditional expire");
    add(op, key).number = millis;
  }

  void command(List<?> keys, Object[] words) {
    List<Bytes> stated = keys.stream().map(TupleWrites::keyOf).toList();
    List<byte[]> copied = Stream.of(words).map(word -> Bytes.copyOf(word, "word")).toList();
    UsersCommands.check(stated, copied);
    Write write = add(new Write(Op.COMMAND, stated.getFirst(), null));
    write.statedKeys = stated;
    write.arguments = copied;
  }

  void trim(Object key, ListTrim trim) {
    Write write = add(Op.LTRIM, key);
    write.trim = trim;
    write.arguments = List.of(Bytes.decimal(trim.start()), Bytes.decimal(trim.stop()));
    for (int i = list.size() - 2; i >= 0; i--) {
      Write earlier = list.get(i);
      if (!earlier.key.equals(write.key) || !trim.caps(earlier.op)) {
        break;
      }
      earlier.trim = trim;
    }
  }

  void bit(Object key, long offset, boolean value) {
    if (offset < 0 || offset >= BITS_IN_LONGEST_STRING) {
      throw new IllegalArgumentException("a bit offset must be in 0 to 2^32-1, but was " + offset);
    }
    add(Op.SETBIT, key, Long.toString(offset)).number = value ? 1 : 0;
  }

  void place(Object key, double longitude, double latitude, Object member) {
    if (!(Math.abs(longitude) <= 180 && Math.abs(latitude) <= FARTHEST_LATITUDE)) {
      throw new IllegalArgumentException(
          "Redis cannot index longitude " + longitude + ", latitude " + latitude);
    }
    add(Op.GEOADD, key, member).arguments =
        List.of(Bytes.decimal(longitude), Bytes.decimal(latitude));
  }

  void append(Object key, Map<?, ?> fields, long cap) {
    if (fields.isEmpty()) {
      throw new IllegalArgumentException("a stream entry must have a field");
    }
    List<byte[]> arguments = new ArrayList<>(1 + 2 * fields.size());
    arguments.add(NEXT_ID);
    fields.forEach((field, value) -> {
      arguments.add(Bytes.copyOf(field, "field"));
      arguments.add(Bytes.copyOf(value, "value"));
    });
    Write write = add(Op.XADD, key);
    write.arguments = arguments;
    write.number = cap;
  }

  private static Bytes keyOf(Object key) {
    return new Bytes(Bytes.copyOf(key, "key"));
  }

  private static long positiveMillis(Duration ttl, String of) {
    if (!ttl.isPositive()) {
      throw new IllegalArgumentException("the TTL of " + of + " must be positive, but was " + ttl);
    }
    if (ttl.compareTo(LONGEST_TTL) > 0) {
      throw new IllegalArgumentException("a TTL of " + ttl + " is too long for Redis");
    }
    return Math.max(1, ttl.toMillis());
  }
}
