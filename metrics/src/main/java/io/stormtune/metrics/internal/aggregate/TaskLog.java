package io.stormtune.metrics.internal.aggregate;

import io.stormtune.metrics.internal.aggregate.SampleBatch.TaskSummary;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The samples of one task, oldest first; there is at least one.
 *
 * @param seconds the time that they cover
 */
record TaskLog(int task, List<TaskSummary> samples, double seconds) {
  TaskLog(int task, List<TaskSummary> samples) {
    this(task, samples, (double) Math.max(1, sum(samples, TaskSummary::nanos)) / 1e9);
  }

  TaskSummary last() {
    return samples.getLast();
  }

  String worker() {
    return last().host() + ":" + last().port();
  }

  long total(ToLongFunction<TaskSummary> amount) {
    return sum(samples, amount);
  }

  /** A report takes dozens of sums for each task, which is too many for a stream each. */
  private static long sum(List<TaskSummary> samples, ToLongFunction<TaskSummary> amount) {
    long sum = 0;
    for (TaskSummary sample : samples) {
      sum += amount.applyAsLong(sample);
    }
    return sum;
  }

  double perSecond(ToLongFunction<TaskSummary> amount) {
    return (double) total(amount) / seconds();
  }

  /** Returns the share of the time that the given nanoseconds make up. */
  double share(ToLongFunction<TaskSummary> nanos) {
    return perSecond(nanos) / 1e9;
  }

  Figures.Standstill standstill(long nanos, @Nullable String frame) {
    return new Figures.Standstill(task, worker(), nanos / 1000, frame);
  }
}
