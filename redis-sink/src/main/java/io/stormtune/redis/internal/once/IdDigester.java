package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Turns a tuple's id fields into a {@link Mark}. Not thread-safe.
 *
 * <p>This is a stored format, laid down in {@code docs/stored-formats.md}. When the last field is a
 * whole number, its low five bits pick the bit and the next eight end the hash field, so that 8,192
 * neighbours share a digest and a shard. The digest is SHA-256 because ids may come from outside,
 * and whoever could make two collide could have another's tuple dropped.
 */
final class IdDigester {
  private static final int DIGEST_BYTES = 13;
  private static final int BIT_BITS = 5;
  private static final int NEIGHBOUR_BITS = 13;

  private final List<String> fields;
  private final MessageDigest sha256;
  private ByteBuffer encoded = ByteBuffer.allocate(64);

  IdDigester(List<String> fields) {
    this.fields = fields;
    try {
      this.sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  /** Returns the tuple's id, or throws if a field is null or of an unfit type. */
  Mark of(Tuple tuple) {
    encoded.clear();
    long number = 0;
    for (int i = 0; i < fields.size(); i++) {
      String name = fields.get(i);
      Object value = tuple.getValueByField(name);
      if (i == fields.size() - 1 && isWhole(value)) {
        number = ((Number) value).longValue();
        put('N', number >> NEIGHBOUR_BITS);
      } else {
        encode(value, name);
      }
    }
    return finish(number);
  }

  /** Returns a stand-in for a tuple that has no id, which is the same for its replays. */
  Mark ofValues(Tuple tuple) {
    encoded.clear();
    put('V', Bytes.utf8(Arrays.deepToString(tuple.getValues().toArray())));
    return finish(0);
  }

  private Mark finish(long number) {
    sha256.update(encoded.array(), 0, encoded.position());
    byte[] field = Arrays.copyOf(sha256.digest(), DIGEST_BYTES + 1);
    field[DIGEST_BYTES] = (byte) (number >> BIT_BITS);
    return new Mark(new Mark.Word(new Bytes(field), 0), 1 << (number & 31), 0);
  }

  private void encode(@Nullable Object value, String name) {
    if (value == null) {
      throw new IllegalArgumentException("the id field " + name + " is null");
    } else if (value instanceof String text) {
      put('S', Bytes.utf8(text));
    } else if (isWhole(value)) {
      put('I', ((Number) value).longValue());
    } else if (value instanceof byte[] bytes) {
      put('B', bytes);
    } else if (value instanceof UUID || value instanceof BigInteger || value instanceof Boolean) {
      put('S', Bytes.utf8(value.toString()));
    } else if (value instanceof Enum<?> constant) {
      put('S', Bytes.utf8(constant.name()));
    } else if (value instanceof List<?> list) {
      put('L', list.size());
      list.forEach(element -> encode(element, name));
    } else {
      throw new IllegalArgumentException(
          "the id field %s is a %s; use strings, whole numbers, byte arrays, UUIDs, enums or lists"
              .formatted(name, value.getClass().getName()));
    }
  }

  private void put(char tag, long number) {
    reserve(1 + Long.BYTES).put((byte) tag).putLong(number);
  }

  private void put(char tag, byte[] bytes) {
    reserve(1 + Integer.BYTES + bytes.length).put((byte) tag).putInt(bytes.length).put(bytes);
  }

  private ByteBuffer reserve(int bytes) {
    if (encoded.remaining() < bytes) {
      encoded = ByteBuffer.allocate(encoded.capacity() + bytes).put(encoded.flip());
    }
    return encoded;
  }

  static boolean isWhole(@Nullable Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }
}
