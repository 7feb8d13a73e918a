package io.stormtune.metrics.internal.aggregate;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.meter.Distribution;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was measured in the report's window. The names here are those of the JSON file. Rates are
 * tuples a second, and a load is the share of the time spent working.
 *
 * @param seconds the time that the typical task's samples cover
 * @param unmeasured components without a wrapper
 */
public record Figures(
    double seconds,
    List<Spout> spouts,
    List<Bolt> bolts,
    List<Worker> workers,
    List<String> unmeasured) {

  /**
   * One spout.
   *
   * @param inFlight the mean number of pending messages of the task that has most
   * @param pending the number that all tasks had at their latest samples
   * @param pendingLimit a task's limit, or 0 for none
   * @param timeAtLimit the highest share of the time that a task spent at its limit
   * @param unread the task that has gone longest without giving Storm an answer, if any has
   * @param kafkaPartitions the number that each task reads; all 0 for other spouts
   */
  public record Spout(
      String id,
      int tasks,
      List<Integer> silentTasks,
      double emitRate,
      Distribution completeLatency,
      long failed,
      long timedOut,
      double inFlight,
      long pending,
      int pendingLimit,
      boolean adaptiveLimit,
      double timeAtLimit,
      @Nullable Standstill unread,
      List<Integer> kafkaPartitions) {
    public boolean isAtPendingLimit() {
      return timeAtLimit >= 0.5;
    }
  }

  /**
   * One bolt.
   *
   * @param lastError the latest error that a task reported to Storm
   * @param stuck the longest call of {@code execute} that has not returned
   * @param taskFigures has the tasks that have sent samples
   */
  public record Bolt(
      String id,
      ComponentKind kind,
      int tasks,
      int executors,
      List<Integer> silentTasks,
      long acked,
      long failed,
      @Nullable String lastError,
      Distribution delay,
      Distribution service,
      Distribution timeToAck,
      Held held,
      Recurring ticks,
      Recurring windows,
      @Nullable Store store,
      @Nullable Standstill stuck,
      List<Edge> inputs,
      List<Task> taskFigures,
      List<Point> history) {

    /** Returns how many tuples it can work on at once: tasks share a thread, but not a process. */
    public int servers() {
      return kind == ComponentKind.MULTILANG ? tasks : executors;
    }

    public double rate() {
      return taskFigures.stream().mapToDouble(Task::rate).sum();
    }

    /** Returns the mean number of servers at work. */
    public double busy() {
      return taskFigures.stream().mapToDouble(Task::load).sum();
    }

    public double load() {
      return busy() / servers();
    }

    /** Returns whether every task has run long enough to have worked off a slow start. */
    public boolean isHeardFrom() {
      return taskFigures.stream().filter(task -> task.seconds() >= 7).count() == tasks;
    }

    /** Returns the load of whichever is busiest: its executors, its windows or its store. */
    public double highestLoad() {
      return Math.max(Math.max(load(), windows.load()), store == null ? 0 : store.load());
    }

    /** By Little's law, that is an executor's rate times the mean wait. */
    public double meanQueueLength() {
      return rate() / executors * delay.mean() / 1e6;
    }

    /** Returns the input that makes the most work. The bolt must have one. */
    public Edge mainInput() {
      return Collections.max(
          inputs, Comparator.comparingDouble(edge -> edge.rate() * (1 + edge.execute().mean())));
    }
  }

  /**
   * The tuples that a bolt has been given and has not yet acked or failed.
   *
   * @param overdue the number that it held for longer than the message timeout
   * @param steady whether it settled some in nearly every sample, as against in lumps
   * @param earlierMicros the median time to ack in the first half of the samples, or 0
   * @param laterMicros the same in the second half
   */
  public record Held(
      long tuples, long overdue, boolean steady, long earlierMicros, long laterMicros) {}

  /** A bolt's work on ticks or on windows, in the task that has most of it. */
  public record Recurring(long runs, double load, double meanMicros, long longestMicros) {}

  /**
   * The store of a batching bolt. Counts are of tuples, in all tasks.
   *
   * @param load the highest share of the time for which a task had a batch with the store
   * @param failingTasks the tasks whose latest attempt failed
   * @param waitingMicros the age of the oldest batch that is with the store
   */
  public record Store(
      String name,
      double load,
      int failingTasks,
      long waitingMicros,
      long stored,
      long duplicates,
      long rejected,
      long deadLetters,
      @Nullable String lastError) {}

  /** A task that gets no further. {@code frame} is the line of code that it is at, if in a call. */
  public record Standstill(int task, String worker, long micros, @Nullable String frame) {}

  /**
   * One stream into one bolt.
   *
   * @param offeredRate what the source sends, which is above {@code rate} while queues grow
   * @param delay the whole wait, local and remote, and for a multilang bolt inside its process too
   */
  public record Edge(
      String source,
      String stream,
      GroupingKind routing,
      List<String> keys,
      double offeredRate,
      double rate,
      Distribution delay,
      Distribution localDelay,
      Distribution remoteDelay,
      long negativeDelays,
      Distribution execute,
      Distribution timeToAck) {}

  /**
   * One task of a bolt.
   *
   * @param serverLoad the load of the thread or process that runs it, which other tasks may share
   * @param worstP99DelayMicros the highest p99 of any of its samples
   */
  public record Task(
      int id,
      int executor,
      String worker,
      double seconds,
      long tuples,
      double rate,
      double load,
      double serverLoad,
      double windowLoad,
      double medianServiceMicros,
      long worstP99DelayMicros) {}

  /** One worker. {@code gcShare} is of its time, and {@code liveHeapShare} of its largest heap. */
  public record Worker(
      String host,
      int port,
      long pid,
      int cores,
      double coresUsed,
      double gcShare,
      double liveHeapShare,
      long maxHeapBytes) {
    public String name() {
      return host + ":" + port;
    }
  }

  /** The waits for one bolt over a few seconds. */
  public record Point(long epochSecond, long p50Micros, long p99Micros, long maxMicros) {}
}
