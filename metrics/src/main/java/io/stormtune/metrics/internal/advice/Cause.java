package io.stormtune.metrics.internal.advice;

/** What the report can find. */
public enum Cause {
  STORE_DOWN(Rank.FAILURE, "Store down"),
  WRITES_REFUSED(Rank.FAILURE, "Writes refused"),
  DEAD_LETTERS(Rank.FAILURE, "Dead letters"),
  DUPLICATES(Rank.FAILURE, "Only duplicates"),
  TUPLES_FAIL(Rank.FAILURE, "Tuples fail"),
  STUCK_CALL(Rank.FAILURE, "Stuck in a call"),
  WORKER_HEAP(Rank.HEAP, "Worker short of heap"),
  SLOW_STORE(Rank.BOTTLENECK, "Store too slow"),
  SLOW_WINDOW(Rank.BOTTLENECK, "Window falls behind"),
  SLOW_TICK(Rank.BOTTLENECK, "Slow ticks"),
  HELD_WORK(Rank.BOTTLENECK, "Held work piles up"),
  SLOW_TASK(Rank.BOTTLENECK, "One slow task"),
  HOT_KEY(Rank.BOTTLENECK, "Hot key"),
  UNEVEN_INPUT(Rank.BOTTLENECK, "Uneven input"),
  SLOW_PROCESS(Rank.BOTTLENECK, "Slow multilang process"),
  TOO_FEW_TASKS(Rank.BOTTLENECK, "Too few tasks"),
  STALLS(Rank.BOTTLENECK, "Tuples stuck behind slow calls"),
  MISSING_ACKS(Rank.LOSS, "Tuples never acked"),
  SILENT_TASKS(Rank.LOSS, "Silent tasks"),
  NEXT_BOTTLENECK(Rank.SYMPTOM, "Next bottleneck"),
  WORKER_CPU(Rank.SYMPTOM, "Workers short of CPU"),
  SOURCE_UNREAD(Rank.SYMPTOM, "Source not read"),
  TIMEOUT_NEAR(Rank.SYMPTOM, "Timeout too near"),
  PENDING_LIMIT(Rank.SYMPTOM, "Pending limit throttles"),
  KAFKA_PARTITIONS(Rank.SYMPTOM, "Tasks do not match partitions"),
  TOO_MANY_TASKS(Rank.SAVING, "More tasks than needed");

  /** The order of the report, in which a cause comes before what it brings about. */
  enum Rank {
    FAILURE,
    HEAP,
    BOTTLENECK,
    LOSS,
    SYMPTOM,
    SAVING
  }

  private final Rank rank;
  private final String title;

  Cause(Rank rank, String title) {
    this.rank = rank;
    this.title = title;
  }

  Rank rank() {
    return rank;
  }

  public String title() {
    return title;
  }

  /** Returns whether something is wrong, as against wasteful. */
  public boolean isAlarm() {
    return rank != Rank.SAVING;
  }

  /** Returns whether the subject is a spout or bolt, as against a worker or host. */
  boolean isOfComponent() {
    return this != WORKER_HEAP && this != WORKER_CPU;
  }
}
