package io.stormtune.internal.plan;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that an object can travel to a worker, and says which field stops it.
 *
 * <pre>{@code
 * Serialization.requireSerializable(writer, "the writer");
 * }</pre>
 */
public final class Serialization {
  private Serialization() {}

  /**
   * Serializes {@code object} as a submission would, and discards the bytes.
   *
   * @param whatItIs how the message names the object, such as {@code "bolt 'parse'"}
   * @throws IllegalArgumentException naming the field that cannot be serialized
   */
  public static void requireSerializable(Object object, String whatItIs) {
    Set<Object> holders = Collections.newSetFromMap(new IdentityHashMap<>());
    IOException failure = failureOf(object, holders);
    if (failure != null) {
      String cause =
          failure instanceof NotSerializableException
              ? describe(pathToFault(object, holders), failure.getMessage())
              : failure.toString();
      throw new IllegalArgumentException(whatItIs + " cannot be serialized: " + cause, failure);
    }
  }

  private static String describe(List<Field> path, @Nullable String faultyClass) {
    if (path.isEmpty()) {
      return faultyClass + " does not implement Serializable";
    }
    String holds = faultyClass + ", which is not Serializable. ";
    String fields =
        String.join(".", path.stream().filter(f -> !isCapture(f)).map(Field::getName).toList());
    if (path.stream().noneMatch(Serialization::isCapture)) {
      return "its field '%s' holds a %sMark the field transient and set it in prepare() or open()"
          .formatted(fields, holds);
    }
    return "a lambda or inner class%s captures a %sCapture only serializable values"
        .formatted(fields.isEmpty() ? "" : " on the path '" + fields + "'", holds);
  }

  private static boolean isCapture(Field field) {
    return field.isSynthetic() || field.getDeclaringClass().isSynthetic();
  }

  /** Follows the first field that fails on its own, as far as fields can be read. */
  private static List<Field> pathToFault(Object holder, Set<Object> holders) {
    holders.add(holder);
    List<Field> path = new ArrayList<>();
    for (Field field : serializedFields(holder.getClass())) {
      Object value = read(field, holder);
      if (value != null && failureOf(value, holders) != null) {
        path.add(field);
        path.addAll(pathToFault(value, holders));
        break;
      }
    }
    return path;
  }

  /** In the order in which Java writes them, so that the first to fail is the one reported. */
  private static List<Field> serializedFields(@Nullable Class<?> type) {
    if (type == null || !Serializable.class.isAssignableFrom(type)) {
      return new ArrayList<>();
    }
    List<Field> fields = serializedFields(type.getSuperclass());
    Arrays.stream(type.getDeclaredFields())
        .filter(f -> (f.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
        .filter(Field::trySetAccessible)
        .sorted(Comparator.comparing(Field::getName))
        .forEach(fields::add);
    return fields;
  }

  private static @Nullable Object read(Field field, Object holder) {
    try {
      return field.get(holder);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field + " was made accessible", e);
    }
  }

  /** Leaves out {@code holders}, or a reference back to one would take the blame for it. */
  private static @Nullable IOException failureOf(Object object, Set<Object> holders) {
    try (ObjectOutputStream out =
        new ObjectOutputStream(OutputStream.nullOutputStream()) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected @Nullable Object replaceObject(Object next) {
            return holders.contains(next) ? null : next;
          }
        }) {
      out.writeObject(object);
      return null;
    } catch (IOException e) {
      return e;
    }
  }
}
