package io.stormtune.grouping;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key in a hash map, equal to another when {@link KeyKind} says so. */
record GroupKey(long hash, List<Object> parts) {
  /** Returns what stands for the key at these positions in a hash map. */
  static Object of(List<Object> values, int[] positions) {
    if (positions.length == 1) {
      // These are cheaper bare, and a map can sort them if their hash codes collide.
      Object only = values.get(positions[0]);
      if (only instanceof String || only instanceof byte[] || KeyKind.isWhole(only)) {
        return KeyKind.contentOf(only);
      }
    }
    Object[] parts = new Object[positions.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = KeyKind.contentOf(values.get(positions[i]));
    }
    return new GroupKey(KeyKind.hashOf(values, positions), List.of(parts));
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GroupKey key && hash == key.hash && parts.equals(key.parts);
  }
}
