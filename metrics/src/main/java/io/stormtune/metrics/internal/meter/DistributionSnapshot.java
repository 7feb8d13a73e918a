package io.stormtune.metrics.internal.meter;

import com.codahale.metrics.Snapshot;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Shows a {@link Distribution} to Dropwizard's reporters. */
final class DistributionSnapshot extends Snapshot {
  private final Distribution distribution;

  DistributionSnapshot(Distribution distribution) {
    this.distribution = distribution;
  }

  @Override
  public double getValue(double quantile) {
    if (!(quantile >= 0 && quantile <= 1)) {
      throw new IllegalArgumentException("quantile must be from 0 to 1, but was " + quantile);
    }
    return (double) distribution.quantile(quantile);
  }

  /** Returns each value once: there may be billions in all. */
  @Override
  public long[] getValues() {
    return distribution.distinctValues();
  }

  @Override
  public int size() {
    return (int) Math.min(Integer.MAX_VALUE, distribution.count());
  }

  @Override
  public long getMax() {
    return distribution.max();
  }

  @Override
  public double getMean() {
    return distribution.mean();
  }

  @Override
  public long getMin() {
    return distribution.quantile(0);
  }

  @Override
  public double getStdDev() {
    return distribution.standardDeviation();
  }

  @Override
  public void dump(OutputStream output) {
    try (PrintWriter out = new PrintWriter(output, false, StandardCharsets.UTF_8)) {
      Arrays.stream(getValues()).forEach(out::println);
    }
  }
}
