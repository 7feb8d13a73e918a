package io.stormtune.metrics.internal.aggregate;

import io.stormtune.metrics.internal.aggregate.SampleBatch.TaskSummary;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The samples of one task, oldest first; there is at least one. */
record TaskLog(int task, List<TaskSummary> samples) {
  TaskSummary last() {
    return samples.getLast();
  }

  String worker() {
    return last().host() + ":" + last().port();
  }

  long total(ToLongFunction<TaskSummary> amount) {
    return samples.stream().mapToLong(amount).sum();
  }

  double seconds() {
    return (double) Math.max(1, total(TaskSummary::nanos)) / 1e9;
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
