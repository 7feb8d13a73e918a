package io.stormtune.redis.internal.once;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What the user has chosen for {@code oncePerOffset}.
 *
 * @param window how many offsets below a partition's highest are remembered, at least
 */
public record OffsetSettings(
    String name,
    List<String> partitionFields,
    String offsetField,
    String timestampField,
    long window)
    implements RecordSettings {
  /** When the window jumps, one script call deletes all of it. */
  private static final long WIDEST_WINDOW = 1_000_000_000;

  public OffsetSettings {
    if (name.isBlank()) {
      throw new IllegalArgumentException("the name of the record of offsets must not be blank");
    }
    if (window < 1 || window > WIDEST_WINDOW) {
      throw new IllegalArgumentException(
          "offsetWindow must be from 1 to 1,000,000,000, but was " + window);
    }
    List<String> all = joined(partitionFields, offsetField, timestampField);
    if (Set.copyOf(all).size() < all.size()) {
      throw new IllegalArgumentException(
          "positionFields must name each field once, but has " + all);
    }
  }

  @Override
  public String mode() {
    return "oncePerOffset";
  }

  @Override
  public List<String> fields() {
    return joined(partitionFields, offsetField, timestampField);
  }

  @Override
  public String adviceOnSharedMarks() {
    return "the same position in %s and %s; emit each tuple's index within its message, and add that field to the first argument of positionFields"
        .formatted(partitionFields, offsetField);
  }

  private static List<String> joined(List<String> partition, String offset, String timestamp) {
    List<String> all = new ArrayList<>(partition);
    all.add(offset);
    all.add(timestamp);
    return all;
  }
}
