package io.stormtune.packing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * What a tuple of a generated topology holds. A bolt's every choice follows from it, so two runs do
 * the same work, however their threads interleave.
 *
 * @param path differs for each way from a message to here
 * @param roots the messages in whose trees the tuple is, with a space between them
 */
record Item(long path, int hops, String roots) {
  /** Its fields are in reverse, so that a tuple with another stream's fields shows. */
  static final String SIDE = "side";

  private static final List<String> FIELDS = List.of("key", "path", "hops", "roots");

  static Fields fields(String stream) {
    return new Fields(inOrderOf(stream, FIELDS));
  }

  static Item of(Tuple tuple) {
    return new Item(
        tuple.getLongByField("path"),
        tuple.getIntegerByField("hops"),
        tuple.getStringByField("roots"));
  }

  static Item merging(Collection<Item> items) {
    TreeSet<String> roots = new TreeSet<>();
    items.forEach(item -> roots.addAll(item.messages()));
    return new Item(
        items.stream().mapToLong(Item::path).sum(),
        items.stream().mapToInt(Item::hops).max().orElseThrow(),
        String.join(" ", roots));
  }

  static String show(List<Object> values) {
    return Arrays.deepToString(values.toArray());
  }

  List<String> messages() {
    return roots.isEmpty() ? List.of() : List.of(roots.split(" "));
  }

  SplittableRandom choicesOf(String component) {
    return new SplittableRandom(path * 31 + component.hashCode());
  }

  List<Object> values(String stream) {
    List<Object> values = inOrderOf(stream, Arrays.asList(key(), path, hops, roots));
    return switch (Math.floorMod(path >> 20, 8)) {
      case 0 -> new LinkedList<>(values);
      case 1 -> Collections.unmodifiableList(values);
      default -> new Values(values.toArray());
    };
  }

  /** Keys of many types, since a fields grouping must hash each as Storm does. */
  private Object key() {
    int n = Math.floorMod(path, 50);
    return switch (Math.floorMod(path >> 10, 8)) {
      case 0 -> null;
      case 1 -> Long.valueOf(-7_000_000_000L * n);
      case 2 -> Integer.valueOf(Integer.MIN_VALUE + n);
      case 3 -> Double.valueOf(n / 3.0);
      case 4 -> ("bytes" + n).getBytes(UTF_8);
      case 5 -> new ArrayList<>(List.of(n, "ключ"));
      default -> "key" + n;
    };
  }

  private static <T> List<T> inOrderOf(String stream, List<T> usual) {
    List<T> ordered = new ArrayList<>(usual);
    if (stream.equals(SIDE)) {
      Collections.reverse(ordered);
    }
    return ordered;
  }
}
