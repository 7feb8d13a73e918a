package io.stormtune.metrics.internal.aggregate;

import io.stormtune.metrics.internal.meter.BoltKind;
import io.stormtune.metrics.internal.meter.Distribution;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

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
   * @param pendingLimit a task's limit, or 0 for none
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
      int pendingLimit,
      boolean adaptiveLimit,
      List<Integer> kafkaPartitions) {

    /** Acks come in bursts, so a spout that is held back is somewhat under its limit on average. */
    public boolean isAtPendingLimit() {
      return pendingLimit > 0 && inFlight >= 0.7 * pendingLimit;
    }
  }

  /** One bolt. {@code taskFigures} has the tasks that have sent samples. */
  public record Bolt(
      String id,
      BoltKind kind,
      int tasks,
      int executors,
      List<Integer> silentTasks,
      long failed,
      Distribution delay,
      Distribution service,
      Distribution timeToAck,
      List<Edge> inputs,
      List<Task> taskFigures,
      List<Point> history) {

    /** Returns how many tuples it can work on at once: tasks share a thread, but not a process. */
    public int servers() {
      return kind == BoltKind.MULTILANG ? tasks : executors;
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
      long tuples,
      double rate,
      double load,
      double serverLoad,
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
