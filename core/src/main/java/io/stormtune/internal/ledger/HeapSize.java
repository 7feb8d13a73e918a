package io.stormtune.internal.ledger;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that a tuple's values keep alive. Any thread may call it, and it never throws.
 *
 * <p>Strings, numbers and byte arrays cost a few comparisons and no allocation. Collections, maps,
 * arrays, records and other objects are walked. A walk visits a few thousand objects at most, and
 * takes the rest of a collection to be like the part that it has seen. What several tuples share
 * counts for each of them, so the estimate errs on the large side.
 */
public final class HeapSize {
  /** A tuple without its values: the object, its list, and its message id with one anchor. */
  public static final int TUPLE_BYTES = 300;

  private static final int OBJECT_BYTES = 32;
  private static final int FIELD_BYTES = 8;
  private static final int SHORT_TEXT = 64;
  private static final int MOST_OBJECTS = 4_096;
  private static final int DEEPEST = 64;
  private static final long NOT_FLAT = -1;

  private static final ClassValue<Layout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return Layout.of(type);
        }
      };

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
  private int visits;

  private HeapSize() {}

  /** Returns the estimate in bytes, without {@link #TUPLE_BYTES}. */
  public static long of(List<Object> values) {
    long bytes = 0;
    for (int i = 0; i < values.size(); i++) {
      bytes += ofValue(values.get(i));
    }
    return bytes;
  }

  /** Returns the estimate for one value. */
  public static long ofValue(@Nullable Object value) {
    long flat = ofFlat(value);
    return flat != NOT_FLAT ? flat : new HeapSize().walk(value, 0);
  }

  private static long ofFlat(@Nullable Object value) {
    if (value instanceof String text) {
      return OBJECT_BYTES + ofText(text);
    } else if (value instanceof Long || value instanceof Integer || value instanceof Double) {
      return OBJECT_BYTES;
    } else if (value instanceof byte[] array) {
      return OBJECT_BYTES + (long) array.length;
    }
    return value == null || value instanceof Boolean ? FIELD_BYTES : NOT_FLAT;
  }

  /** One character beyond Latin-1 doubles a string. Two samples find most such texts. */
  private static long ofText(CharSequence text) {
    int length = text.length();
    boolean wide = length > SHORT_TEXT && (text.charAt(0) | text.charAt(length / 2)) > 0xff;
    return wide ? 2L * length : length;
  }

  private long walk(@Nullable Object value, int depth) {
    visits++;
    long flat = ofFlat(value);
    if (value == null || flat != NOT_FLAT) {
      return flat;
    }
    if (value instanceof Enum || depth == DEEPEST || !seen.add(value)) {
      return FIELD_BYTES;
    }
    try {
      return OBJECT_BYTES + contentsOf(value, depth + 1);
    } catch (RuntimeException | IllegalAccessException | LinkageError e) {
      // Another thread is changing it, or its class cannot be read. That is no fault of the tuple.
      return OBJECT_BYTES;
    }
  }

  private long contentsOf(Object value, int depth) throws IllegalAccessException {
    if (value instanceof Collection<?> elements) {
      return ofElements(elements, depth);
    } else if (value instanceof Map<?, ?> map) {
      return ofEntries(map, depth);
    } else if (value instanceof Object[] array) {
      return ofElements(Arrays.asList(array), depth);
    } else if (value.getClass().isArray()) {
      return (long) Array.getLength(value) * widthOf(value.getClass().getComponentType());
    } else if (value instanceof Tuple tuple) {
      // Its fields lead to the whole topology's context.
      return TUPLE_BYTES + ofElements(tuple.getValues(), depth);
    }
    Layout layout = LAYOUTS.get(value.getClass());
    long bytes = layout.primitiveBytes() + (layout.closed() ? ofClosed(value, depth) : 0);
    for (Field field : layout.references()) {
      if (visits < MOST_OBJECTS) {
        bytes += walk(field.get(value), depth);
      }
    }
    return bytes;
  }

  /** The JDK's classes hide their fields, so those that can be large are asked. */
  private long ofClosed(Object value, int depth) {
    return switch (value) {
      case CharSequence text -> ofText(text);
      case ByteBuffer buffer -> buffer.capacity();
      case BigInteger whole -> whole.bitLength() / Byte.SIZE;
      case BigDecimal decimal -> decimal.precision() / 2;
      case BitSet bits -> bits.size() / Byte.SIZE;
      case ByteArrayOutputStream stream -> stream.size();
      case Optional<?> optional -> walk(optional.orElse(null), depth);
      case AtomicReference<?> reference -> walk(reference.get(), depth);
      case Map.Entry<?, ?> entry -> walk(entry.getKey(), depth) + walk(entry.getValue(), depth);
      default -> 0;
    };
  }

  private long ofElements(Collection<?> elements, int depth) {
    long bytes = 0;
    int counted = 0;
    for (Object element : elements) {
      bytes += walk(element, depth);
      counted++;
      if (visits >= MOST_OBJECTS) {
        return scaled(bytes, counted, elements.size());
      }
    }
    return bytes;
  }

  private long ofEntries(Map<?, ?> map, int depth) {
    long bytes = 0;
    int counted = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      bytes += OBJECT_BYTES + walk(entry.getKey(), depth) + walk(entry.getValue(), depth);
      counted++;
      if (visits >= MOST_OBJECTS) {
        return scaled(bytes, counted, map.size());
      }
    }
    return bytes;
  }

  /** Nested collections multiply a guess, which must not overflow the sums that it goes into. */
  private static long scaled(long bytes, int counted, int size) {
    return (long) Math.min((double) bytes * size / counted, 1L << 40);
  }

  private static int widthOf(Class<?> primitive) {
    if (primitive == long.class || primitive == double.class) {
      return Long.BYTES;
    } else if (primitive == int.class || primitive == float.class) {
      return Integer.BYTES;
    }
    return primitive == char.class || primitive == short.class ? Short.BYTES : Byte.BYTES;
  }

  /** A class's instance fields. It is closed if its module hides some of them. */
  private record Layout(long primitiveBytes, List<Field> references, boolean closed) {
    static Layout of(Class<?> type) {
      long primitiveBytes = 0;
      List<Field> references = new ArrayList<>();
      boolean closed = false;
      for (Class<?> each = type; each != null; each = each.getSuperclass()) {
        // A worker's flags may open the JDK, whose threads and loaders lead to the whole heap.
        boolean ofJdk = each.getName().startsWith("java.");
        for (Field field : each.getDeclaredFields()) {
          if (Modifier.isStatic(field.getModifiers())) {
            continue;
          }
          if (field.getType().isPrimitive()) {
            primitiveBytes += widthOf(field.getType());
          } else if (!ofJdk && field.trySetAccessible()) {
            references.add(field);
          } else {
            closed = true;
          }
        }
      }
      return new Layout(primitiveBytes, List.copyOf(references), closed);
    }
  }
}
