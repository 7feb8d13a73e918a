package io.stormtune.metrics.internal.advice;

import org.jspecify.annotations.Nullable;

/**
 * One thing to change.
 *
 * @param subject the component or worker that it is about
 * @param parallelism the number of executors to give the component, where that is the change
 * @param workers the number of workers to use, where that is the change
 * @param command the {@code storm rebalance} command that makes the change, where one can
 */
public record Advice(
    Cause cause,
    String subject,
    String evidence,
    String change,
    @Nullable Integer parallelism,
    @Nullable Integer workers,
    @Nullable String command) {

  Advice(Cause cause, String subject, String evidence, String change) {
    this(cause, subject, evidence, change, null, null, null);
  }

  /** What the report can find. A cause has a lower rank than the symptoms that it brings. */
  public enum Cause {
    WORKER_HEAP(0, "Worker short of heap"),
    SLOW_TASK(1, "One slow task"),
    HOT_KEY(1, "Hot key"),
    UNEVEN_INPUT(1, "Uneven input"),
    SLOW_PROCESS(1, "Slow multilang process"),
    TOO_FEW_TASKS(1, "Too few tasks"),
    STALLS(1, "Tuples stuck behind slow calls"),
    NEXT_BOTTLENECK(2, "Next bottleneck"),
    SILENT_TASKS(3, "Silent tasks"),
    WORKER_CPU(4, "Workers short of CPU"),
    TIMEOUT_NEAR(5, "Timeout too near"),
    PENDING_LIMIT(6, "Pending limit throttles"),
    KAFKA_PARTITIONS(7, "Tasks do not match partitions"),
    TOO_MANY_TASKS(8, "More tasks than needed");

    private final int rank;
    private final String title;

    Cause(int rank, String title) {
      this.rank = rank;
      this.title = title;
    }

    int rank() {
      return rank;
    }

    public String title() {
      return title;
    }

    /** Returns whether something is wrong, as against wasteful. */
    public boolean isAlarm() {
      return this != TOO_MANY_TASKS;
    }

    /** Returns whether the subject is a bolt that holds tuples up. */
    boolean isBottleneck() {
      return rank == 1;
    }
  }
}
