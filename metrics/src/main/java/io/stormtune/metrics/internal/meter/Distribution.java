package io.stormtune.metrics.internal.meter;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.HdrHistogram.AbstractHistogram;
import org.HdrHistogram.HistogramIterationValue;

/**
 * An immutable histogram of microseconds, to two significant digits. Only filled buckets take room.
 */
public final class Distribution implements Serializable {
  public static final int DIGITS = 2;
  public static final Distribution EMPTY = new Distribution(new long[0], new long[0]);
  private static final long serialVersionUID = 1L;

  private final long[] values;
  private final long[] counts;

  private Distribution(long[] values, long[] counts) {
    this.values = values;
    this.counts = counts;
  }

  public static Distribution of(AbstractHistogram histogram) {
    LongStream.Builder values = LongStream.builder();
    LongStream.Builder counts = LongStream.builder();
    for (HistogramIterationValue bucket : histogram.recordedValues()) {
      values.add(histogram.medianEquivalentValue(bucket.getValueIteratedTo()));
      counts.add(bucket.getCountAtValueIteratedTo());
    }
    return new Distribution(values.build().toArray(), counts.build().toArray());
  }

  /** Returns the sum of one distribution from each of {@code items}. */
  public static <T> Distribution sum(Collection<T> items, Function<T, Distribution> part) {
    return items.stream().map(part).reduce(EMPTY, Distribution::plus);
  }

  /** Merges the two sorted lists of buckets. */
  public Distribution plus(Distribution other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    long[] sumValues = new long[values.length + other.values.length];
    long[] sumCounts = new long[sumValues.length];
    int size = 0;
    int mine = 0;
    int theirs = 0;
    for (; mine < values.length || theirs < other.values.length; size++) {
      long value = Math.min(valueAt(mine), other.valueAt(theirs));
      sumValues[size] = value;
      sumCounts[size] =
          (valueAt(mine) == value ? counts[mine++] : 0)
              + (other.valueAt(theirs) == value ? other.counts[theirs++] : 0);
    }
    return new Distribution(Arrays.copyOf(sumValues, size), Arrays.copyOf(sumCounts, size));
  }

  private long valueAt(int bucket) {
    return bucket < values.length ? values[bucket] : Long.MAX_VALUE;
  }

  public boolean isEmpty() {
    return values.length == 0;
  }

  public long count() {
    return countAtLeast(0);
  }

  public long countAtLeast(double micros) {
    long count = 0;
    for (int i = values.length - 1; i >= 0 && values[i] >= micros; i--) {
      count += counts[i];
    }
    return count;
  }

  /** Returns the least value that the given share of all values does not exceed, or 0 if empty. */
  public long quantile(double share) {
    long rank = (long) Math.ceil(Math.nextDown(share) * (double) count());
    for (int i = 0; i < values.length; i++) {
      rank -= counts[i];
      if (rank <= 0) {
        return values[i];
      }
    }
    return 0;
  }

  public long p50() {
    return quantile(0.5);
  }

  public long p99() {
    return quantile(0.99);
  }

  public long max() {
    return isEmpty() ? 0 : values[values.length - 1];
  }

  public double mean() {
    return meanOf(value -> value);
  }

  public double standardDeviation() {
    double mean = mean();
    return Math.sqrt(meanOf(value -> (value - mean) * (value - mean)));
  }

  private double meanOf(DoubleUnaryOperator function) {
    double sum = 0;
    for (int i = 0; i < values.length; i++) {
      sum += function.applyAsDouble((double) values[i]) * (double) counts[i];
    }
    return isEmpty() ? 0 : sum / (double) count();
  }

  /** Returns each filled bucket's value once, in ascending order. */
  long[] distinctValues() {
    return values.clone();
  }
}
