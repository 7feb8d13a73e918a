package io.stormtune.internal.packing;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.serialization.KryoValuesDeserializer;
import org.apache.storm.serialization.KryoValuesSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Serializes a tuple's values. Those of the commonest types are written directly, and any other
 * tuple by Storm's own serializer, with the user's registrations. One thread at a time may write,
 * and one read.
 */
final class ValuesCodec {
  private static final int BY_STORM = 0;

  private static final byte NULL = 0;
  private static final byte STRING = 1;
  private static final byte LONG = 2;
  private static final byte INTEGER = 3;
  private static final byte DOUBLE = 4;
  private static final byte BOOLEAN = 5;
  private static final byte BYTES = 6;

  private final Map<String, Object> conf;

  // Kryo is slow to set up, and many tasks never need it.
  private @Nullable KryoValuesSerializer serializer;
  private @Nullable KryoValuesDeserializer deserializer;

  ValuesCodec(Map<String, Object> conf) {
    this.conf = conf;
  }

  void write(List<Object> values, Output out) {
    int start = out.position();
    int size = values.size();
    out.writeVarInt(size + 1, true);
    for (int i = 0; i < size; i++) {
      if (!writeCommon(values.get(i), out)) {
        out.setPosition(start);
        out.writeVarInt(BY_STORM, true);
        writeByStorm(values, out);
        return;
      }
    }
  }

  private void writeByStorm(List<Object> values, Output out) {
    if (serializer == null) {
      serializer = new KryoValuesSerializer(conf);
    }
    serializer.serializeInto(values, out);
  }

  private static boolean writeCommon(@Nullable Object value, Output out) {
    switch (value) {
      case String text -> {
        out.writeByte(STRING);
        out.writeString(text);
      }
      case Long number -> {
        out.writeByte(LONG);
        out.writeVarLong(number, false);
      }
      case Integer number -> {
        out.writeByte(INTEGER);
        out.writeVarInt(number, false);
      }
      case Double number -> {
        out.writeByte(DOUBLE);
        out.writeDouble(number);
      }
      case Boolean truth -> {
        out.writeByte(BOOLEAN);
        out.writeBoolean(truth);
      }
      case byte[] bytes -> {
        out.writeByte(BYTES);
        out.writeVarInt(bytes.length, true);
        out.writeBytes(bytes);
      }
      case null -> out.writeByte(NULL);
      default -> {
        return false;
      }
    }
    return true;
  }

  List<Object> read(Input in) {
    int header = in.readVarInt(true);
    if (header == BY_STORM) {
      if (deserializer == null) {
        deserializer = new KryoValuesDeserializer(conf);
      }
      return deserializer.deserializeFrom(in);
    }
    List<Object> values = new ArrayList<>(header - 1);
    for (int i = 1; i < header; i++) {
      values.add(readCommon(in));
    }
    return values;
  }

  private static @Nullable Object readCommon(Input in) {
    return switch (in.readByte()) {
      case STRING -> in.readString();
      case LONG -> (Object) in.readVarLong(false);
      case INTEGER -> (Object) in.readVarInt(false);
      case DOUBLE -> (Object) in.readDouble();
      case BOOLEAN -> (Object) in.readBoolean();
      case BYTES -> in.readBytes(in.readVarInt(true));
      default -> null;
    };
  }
}
