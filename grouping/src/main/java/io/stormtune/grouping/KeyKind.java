package io.stormtune.grouping;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.Currency;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The one definition of when two values are the same key. Each kind of value says how it is hashed
 * for routing and, beside that, what stands for it in a hash map, so that the two cannot drift.
 *
 * <p>A hash has 64 bits, and is the same in every JVM. {@code hashCode} will not do: that of an
 * enum or an array is an address, which also spoils the collections and records that hold one, and
 * -1 has one code as an {@code Integer} and another as a {@code Long}.
 */
enum KeyKind {
  WHOLE {
    @Override
    long hash(Object value) {
      return ((Number) value).longValue();
    }

    @Override
    Object content(Object value) {
      return value instanceof Long ? value : Long.valueOf(((Number) value).longValue());
    }
  },
  FRACTION {
    @Override
    long hash(Object value) {
      return Double.doubleToLongBits(((Number) value).doubleValue());
    }

    @Override
    Object content(Object value) {
      return ((Number) value).doubleValue();
    }
  },
  BYTES {
    @Override
    long hash(Object value) {
      return hashOfBytes((byte[]) value);
    }

    @Override
    Object content(Object value) {
      return ByteBuffer.wrap((byte[]) value);
    }
  },
  /** Equal by its own {@code equals}, but its {@code hashCode} is an address. */
  NAMED {
    @Override
    long hash(Object value) {
      if (value instanceof Enum<?> constant) {
        return constant.name().hashCode();
      }
      return (value instanceof Class<?> type ? type.getName() : value.toString()).hashCode();
    }

    @Override
    Object content(Object value) {
      return value;
    }
  },
  /** A list or an array. */
  SEQUENCE {
    @Override
    long hash(Object value) {
      long hash = 0;
      if (value instanceof List<?> list) {
        for (Object element : list) {
          hash = append(hash, hashOf(element));
        }
      } else {
        for (int i = 0; i < Array.getLength(value); i++) {
          hash = append(hash, hashOf(Array.get(value, i)));
        }
      }
      return hash;
    }

    @Override
    Object content(Object value) {
      return value instanceof List<?> list
          ? list.stream().map(KeyKind::contentOf).toList()
          : IntStream.range(0, Array.getLength(value))
              .mapToObj(i -> contentOf(Array.get(value, i)))
              .toList();
    }
  },
  /** A set, or a map as the set of its entries. */
  UNORDERED {
    @Override
    long hash(Object value) {
      long hash = 0;
      for (Object member : membersOf(value)) {
        hash += append(0, hashOf(member));
      }
      return hash;
    }

    @Override
    Object content(Object value) {
      Set<Object> members = new HashSet<>();
      membersOf(value).forEach(member -> members.add(contentOf(member)));
      return members;
    }
  },
  ENTRY {
    @Override
    long hash(Object value) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
      return append(append(0, hashOf(entry.getKey())), hashOf(entry.getValue()));
    }

    @Override
    Object content(Object value) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
      return Map.entry(contentOf(entry.getKey()), contentOf(entry.getValue()));
    }
  },
  OPTIONAL {
    @Override
    long hash(Object value) {
      return hashOf(((Optional<?>) value).orElse(null));
    }

    @Override
    Object content(Object value) {
      return ((Optional<?>) value).map(KeyKind::contentOf);
    }
  },
  RECORD {
    @Override
    long hash(Object value) {
      RecordComponents components = RecordComponents.of(value);
      long hash = 0;
      for (int i = 0; i < components.count(); i++) {
        hash = append(hash, hashOf(components.read(i, value)));
      }
      return hash;
    }

    @Override
    Object content(Object value) {
      RecordComponents components = RecordComponents.of(value);
      return new RecordContent(
          value.getClass(),
          IntStream.range(0, components.count())
              .mapToObj(i -> contentOf(components.read(i, value)))
              .toList());
    }
  },
  /** A string, whose code the language fixes, or a value whose own methods we must trust. */
  OTHER {
    @Override
    long hash(Object value) {
      return value.hashCode();
    }

    @Override
    Object content(Object value) {
      return value;
    }
  };

  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  /** From here on, the processor's checksum instruction is faster than mixing each word. */
  private static final int MANY_BYTES = 64;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  abstract long hash(Object value);

  abstract Object content(Object value);

  /** Hashes the key that is made of the values at these positions, into well-mixed bits. */
  static long hashOf(List<?> values, int[] positions) {
    long hash = 0;
    for (int position : positions) {
      hash = append(hash, hashOf(values.get(position)));
    }
    return hash;
  }

  /** Returns an object whose {@code equals} says whether two values are the same key. */
  static Object contentOf(@Nullable Object value) {
    return value == null ? Null.VALUE : of(value).content(value);
  }

  /** Returns whether a value is a whole number that a {@code long} holds, whatever its type. */
  static boolean isWhole(@Nullable Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte
        || (value instanceof BigInteger big && big.bitLength() < Long.SIZE);
  }

  static long hashOf(@Nullable Object value) {
    // Routing calls this for every tuple, so the usual keys are spared a virtual call.
    if (value instanceof String) {
      return OTHER.hash(value);
    } else if (value instanceof Long || value instanceof Integer) {
      return WHOLE.hash(value);
    }
    return value == null ? GOLDEN_RATIO : of(value).hash(value);
  }

  private static KeyKind of(Object value) {
    if (value instanceof String) {
      return OTHER;
    } else if (value instanceof byte[]) {
      return BYTES;
    } else if (isWhole(value)) {
      return WHOLE;
    } else if (value instanceof Double || value instanceof Float) {
      return FRACTION;
    } else if (value instanceof Enum || value instanceof Class || value instanceof Currency) {
      return NAMED;
    } else if (value instanceof List || value.getClass().isArray()) {
      return SEQUENCE;
    } else if (value instanceof Set || value instanceof Map) {
      return UNORDERED;
    } else if (value instanceof Map.Entry) {
      return ENTRY;
    } else if (value instanceof Optional) {
      return OPTIONAL;
    }
    return value instanceof Record && RecordComponents.of(value).count() > 0 ? RECORD : OTHER;
  }

  private static Collection<?> membersOf(Object setOrMap) {
    return setOrMap instanceof Map<?, ?> map ? map.entrySet() : (Set<?>) setOrMap;
  }

  private static long hashOfBytes(byte[] bytes) {
    long hash = bytes.length;
    if (bytes.length < Long.BYTES) {
      for (byte each : bytes) {
        hash = hash << Byte.SIZE | (each & 0xff);
      }
      return hash;
    }
    if (bytes.length >= MANY_BYTES) {
      CRC32C checksum = new CRC32C();
      checksum.update(bytes);
      return checksum.getValue();
    }
    int last = bytes.length - Long.BYTES;
    for (int i = 0; i < last; i += Long.BYTES) {
      hash = append(hash, (long) LONGS.get(bytes, i));
    }
    return hash ^ (long) LONGS.get(bytes, last);
  }

  /** One step of SplitMix64, which spreads even consecutive numbers over all bits. */
  private static long append(long hash, long part) {
    long mixed = hash + (part + 1) * GOLDEN_RATIO;
    mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }

  private record RecordContent(Class<?> type, List<Object> components) {}

  private enum Null {
    VALUE
  }
}
