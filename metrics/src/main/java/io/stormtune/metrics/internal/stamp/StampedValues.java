package io.stormtune.metrics.internal.stamp;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;

/**
 * The values of an emit followed by its time, without a copy and without changing the user's list.
 */
public final class StampedValues extends AbstractList<Object> implements RandomAccess {
  private final List<Object> values;
  private final long stamp;

  StampedValues(List<Object> values, long stamp) {
    this.values = values;
    this.stamp = stamp;
  }

  /** Returns the time at which {@code stamped} was emitted, in nanoseconds since the epoch. */
  public static long stampOf(List<Object> stamped) {
    return (Long) stamped.getLast();
  }

  /**
   * Returns the values in the kind of list that Storm would have delivered without the stamp. Bolts
   * rely on that: they add to the list, or emit it as a value, which Kryo must then know.
   */
  public static List<Object> strip(List<Object> stamped) {
    List<Object> values = stamped.subList(0, stamped.size() - 1);
    boolean copiedByKryo = stamped instanceof ArrayList;
    return copiedByKryo ? new ArrayList<>(values) : values;
  }

  /** Gives back the sender's own list, even through the read-only view that local mode adds. */
  @Override
  public List<Object> subList(int from, int to) {
    return from == 0 && to == values.size() ? values : super.subList(from, to);
  }

  @Override
  public Object get(int index) {
    return index == values.size() ? stamp : values.get(index);
  }

  @Override
  public int size() {
    return values.size() + 1;
  }
}
