package io.stormtune.grouping;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the components of one class of records. */
final class RecordComponents {
  private static final ClassValue<RecordComponents> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected RecordComponents computeValue(Class<?> type) {
          return new RecordComponents(fieldsOf(type));
        }
      };

  private final List<Field> fields;

  private RecordComponents(List<Field> fields) {
    this.fields = fields;
  }

  static RecordComponents of(Object record) {
    return BY_CLASS.get(record.getClass());
  }

  /** Returns 0 if they cannot be read, or if the record has its own idea of equality. */
  int count() {
    return fields.size();
  }

  @Nullable Object read(int index, Object record) {
    try {
      return fields.get(index).get(record);
    } catch (IllegalAccessException e) {
      throw new LinkageError(fields.get(index) + " was made accessible", e);
    }
  }

  private static List<Field> fieldsOf(Class<?> record) {
    try {
      // The compiler makes the method final when it writes it.
      if (!Modifier.isFinal(record.getMethod("hashCode").getModifiers())) {
        return List.of();
      }
      Field[] fields = new Field[record.getRecordComponents().length];
      for (int i = 0; i < fields.length; i++) {
        fields[i] = record.getDeclaredField(record.getRecordComponents()[i].getName());
      }
      return Arrays.stream(fields).allMatch(Field::trySetAccessible) ? List.of(fields) : List.of();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(record + " is not a well-formed record", e);
    }
  }
}
