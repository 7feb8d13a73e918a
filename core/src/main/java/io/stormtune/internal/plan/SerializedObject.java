package io.stormtune.internal.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ObjectStreamConstants;
import java.io.Serializable;
import org.apache.storm.utils.Utils;

/**
 * An object in the bytes that a topology carries it in. Serializing this and reading it back gives
 * the object itself, so a host can be put round a component that is never deserialized here.
 */
public final class SerializedObject implements Serializable {
  private static final long serialVersionUID = 1L;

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

  Object deserialize() {
    return Utils.javaDeserialize(bytes, Object.class);
  }

  private Object readResolve() {
    return deserialize();
  }
}
