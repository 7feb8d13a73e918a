package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** Turns a tuple's position in a log into a {@link Mark}. Not thread-safe. */
final class PositionReader {
  /** The cache of names starts afresh at this size. */
  private static final int MOST_NAMES = 10_000;

  private final List<String> fields;
  private final int partitionFields;
  private final int[] indexes;
  private final List<Object> partition = new ArrayList<>();
  private final Map<List<Object>, Bytes> names = new HashMap<>();
  private @Nullable Fields indexed;

  PositionReader(OffsetSettings settings) {
    this.fields = settings.fields();
    this.partitionFields = settings.partitionFields().size();
    this.indexes = new int[fields.size()];
  }

  /** Returns the tuple's mark, or throws if a field is null or of an unfit type. */
  @SuppressWarnings("ReferenceEquality") // All tuples of a stream share one Fields.
  Mark of(Tuple tuple) {
    Fields declared = tuple.getFields();
    if (declared != indexed) {
      for (int i = 0; i < indexes.length; i++) {
        indexes[i] = declared.fieldIndex(fields.get(i));
      }
      indexed = declared;
    }
    long offset = wholeNumber(tuple, partitionFields);
    if (offset < 0) {
      throw new IllegalArgumentException("an offset must not be negative, but was " + offset);
    }
    return new Mark(
        new Mark.Word(partitionName(tuple), offset / Integer.SIZE),
        1 << (offset % Integer.SIZE),
        wholeNumber(tuple, partitionFields + 1));
  }

  /** Returns text as one part of a key: no separator, wildcard or line break is left in it. */
  static String escaped(String text) {
    StringBuilder out = new StringBuilder();
    for (byte b : Bytes.utf8(text)) {
      if (b > 0 && (Character.isLetterOrDigit(b) || "._-".indexOf(b) >= 0)) {
        out.append((char) b);
      } else {
        out.append("%%%02X".formatted(b));
      }
    }
    return out.toString();
  }

  private Bytes partitionName(Tuple tuple) {
    partition.clear();
    for (int i = 0; i < partitionFields; i++) {
      partition.add(tuple.getValue(indexes[i]));
    }
    Bytes name = names.get(partition);
    if (name == null) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < partitionFields; i++) {
        text.append(':').append(escaped(textOf(partition.get(i), i)));
      }
      if (names.size() == MOST_NAMES) {
        names.clear();
      }
      name = new Bytes(Bytes.utf8(text.toString()));
      names.put(new ArrayList<>(partition), name);
    }
    return name;
  }

  private String textOf(@Nullable Object value, int field) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    if (value instanceof String || value instanceof UUID || IdDigester.isWhole(value)) {
      return String.valueOf(value);
    }
    throw unfit(field, value, "a string, a whole number, a UUID or an enum");
  }

  private long wholeNumber(Tuple tuple, int field) {
    Object value = tuple.getValue(indexes[field]);
    if (!IdDigester.isWhole(value)) {
      throw unfit(field, value, "a whole number");
    }
    return ((Number) value).longValue();
  }

  private IllegalArgumentException unfit(int field, @Nullable Object value, String wanted) {
    String actual = value == null ? "null" : "a " + value.getClass().getName();
    return new IllegalArgumentException(
        "the position field %s must be %s, but was %s"
            .formatted(fields.get(field), wanted, actual));
  }
}
