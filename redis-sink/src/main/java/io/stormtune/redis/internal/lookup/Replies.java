package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.RedisReads.Position;
import io.stormtune.redis.internal.client.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns RESP2 replies into results. Tuples and the cache share a reply, so every result is a copy.
 * Collections of text are of classes that Storm's Kryo knows.
 */
final class Replies {
  private Replies() {}

  static @Nullable String text(@Nullable Object reply) {
    return reply == null ? null : Bytes.text(reply);
  }

  static byte @Nullable [] bytes(@Nullable Object reply) {
    return reply == null ? null : copy(reply);
  }

  static @Nullable Long whole(@Nullable Object reply) {
    return (Long) reply;
  }

  static Boolean flag(@Nullable Object reply) {
    return (Long) Objects.requireNonNull(reply) != 0;
  }

  static @Nullable Double score(@Nullable Object reply) {
    return reply == null ? null : fraction(reply);
  }

  static @Nullable Position position(@Nullable Object reply) {
    return elements(reply).get(0) instanceof List<?> degrees
        ? new Position(fraction(degrees.get(0)), fraction(degrees.get(1)))
        : null;
  }

  static List<String> textList(@Nullable Object reply) {
    return list(reply, Bytes::text);
  }

  static List<byte[]> bytesList(@Nullable Object reply) {
    return list(reply, Replies::copy);
  }

  static Set<String> textSet(@Nullable Object reply) {
    return new HashSet<>(textList(reply));
  }

  static Set<byte[]> bytesSet(@Nullable Object reply) {
    Set<byte[]> members = new TreeSet<>(Arrays::compareUnsigned);
    members.addAll(bytesList(reply));
    return members;
  }

  static Map<String, String> textMap(@Nullable Object reply) {
    return pairUp(textList(reply), new HashMap<>());
  }

  static Map<byte[], byte[]> bytesMap(@Nullable Object reply) {
    return pairUp(bytesList(reply), new TreeMap<>(Arrays::compareUnsigned));
  }

  private static double fraction(Object reply) {
    return Double.parseDouble(Bytes.text(reply).replace("inf", "Infinity"));
  }

  private static byte[] copy(Object reply) {
    return ((byte[]) reply).clone();
  }

  private static List<?> elements(@Nullable Object reply) {
    return (List<?>) Objects.requireNonNull(reply);
  }

  private static <E> List<E> list(@Nullable Object reply, Function<Object, E> decoder) {
    List<E> decoded = new ArrayList<>(elements(reply).size());
    elements(reply).forEach(element -> decoded.add(decoder.apply(element)));
    return decoded;
  }

  private static <E> Map<E, E> pairUp(List<E> fieldsAndValues, Map<E, E> into) {
    for (int i = 0; i < fieldsAndValues.size(); i += 2) {
      into.put(fieldsAndValues.get(i), fieldsAndValues.get(i + 1));
    }
    return into;
  }
}
