package io.stormtune.internal.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamConstants;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.storm.utils.Utils;

/**
 * An object in the bytes that a topology carries it in. Serializing this and reading it back gives
 * the object itself, so a host can be put round a component that is never deserialized here.
 */
public final class SerializedObject implements Serializable {
  private static final long serialVersionUID = 1L;

  /** How a stream begins to describe a class: a tag, the name's length in two bytes, the name. */
  private static final ClassValue<String> DESCRIPTORS =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          String name = type.getName();
          return (char) ObjectStreamConstants.TC_CLASSDESC + "\0" + (char) name.length() + name;
        }
      };

  private final byte[] bytes;
  private final transient String text;

  SerializedObject(byte[] bytes) {
    this.bytes = bytes;
    this.text = new String(bytes, ISO_8859_1);
  }

  /**
   * Serializes an object.
   *
   * @throws IllegalArgumentException naming {@code whatItIs}, and the field that is at fault
   */
  public static SerializedObject of(Object object, String whatItIs) {
    try {
      return new SerializedObject(Utils.javaSerialize(object));
    } catch (RuntimeException e) {
      Serialization.requireSerializable(object, whatItIs);
      throw e;
    }
  }

  /**
   * Returns whether the object is, wraps or holds an instance of a class. Wrappers keep what they
   * wrap in private fields, but the bytes describe every class in them, superclasses included.
   */
  public boolean holds(Class<?> type) {
    return text.contains(DESCRIPTORS.get(type));
  }

  /** Returns a copy of each object of a class that lies in this one, under whatever wrappers. */
  <T> List<T> instancesOf(Class<T> type) {
    List<T> found = new ArrayList<>();
    if (!holds(type)) {
      return found;
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          {
            enableResolveObject(true);
          }

          @Override
          protected Object resolveObject(Object object) {
            if (type.isInstance(object)) {
              found.add(type.cast(object));
            }
            return object;
          }
        }) {
      in.readObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ClassNotFoundException _) {
      return List.of(); // Only a worker can read it.
    }
    return found;
  }

  /** Returns a copy of the object, unless it needs a class that only a worker has. */
  Optional<Object> deserializeIfPossible() {
    try {
      return Optional.of(deserialize());
    } catch (RuntimeException e) {
      if (e.getCause() instanceof ClassNotFoundException) {
        return Optional.empty();
      }
      throw e;
    }
  }

  Object deserialize() {
    return Utils.javaDeserialize(bytes, Object.class);
  }

  private Object readResolve() {
    return deserialize();
  }
}
