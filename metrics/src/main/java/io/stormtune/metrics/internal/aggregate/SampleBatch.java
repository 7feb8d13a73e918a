package io.stormtune.metrics.internal.aggregate;

import io.stormtune.metrics.internal.meter.Distribution;
import io.stormtune.metrics.internal.meter.TaskSample;
import io.stormtune.metrics.internal.meter.WorkerReading;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The samples that reached the report within a few seconds. Histograms are added up for each edge
 * as they come and only a few numbers are kept of each task, so that thousands of tasks take little
 * room.
 */
final class SampleBatch {
  /** What is kept of one sample. A bolt has no {@code messages}. */
  record TaskSummary(
      String host,
      int port,
      int executor,
      long nanos,
      Map<String, Long> emitted,
      WorkerReading worker,
      @Nullable Execution execution,
      TaskSample.@Nullable Messages messages) {
    TaskSample.BoltWork work() {
      return Objects.requireNonNull(execution).work();
    }
  }

  /** What is kept of a bolt's work. {@code work} has no inputs, as their histograms are large. */
  record Execution(
      TaskSample.BoltWork work,
      long tuples,
      Map<GlobalStreamId, Long> tuplesByInput,
      long medianServiceMicros,
      long p99DelayMicros) {}

  private final Instant start;
  private final Map<String, Map<GlobalStreamId, TaskSample.Input>> inputs = new HashMap<>();
  private final Map<String, Distribution> completeLatency = new HashMap<>();
  private final Map<Integer, List<TaskSummary>> tasks = new HashMap<>();

  SampleBatch(Instant start) {
    this.start = start;
  }

  void add(IMetricsConsumer.TaskInfo task, TaskSample sample) {
    Execution execution = null;
    TaskSample.Messages messages = null;
    switch (sample.work()) {
      case TaskSample.BoltWork work -> execution = add(task.srcComponentId, work);
      case TaskSample.SpoutWork work -> {
        completeLatency.merge(task.srcComponentId, work.completeLatency(), Distribution::plus);
        messages = work.messages();
      }
    }
    tasks
        .computeIfAbsent(task.srcTaskId, _ -> new ArrayList<>(1))
        .add(
            new TaskSummary(
                task.srcWorkerHost,
                task.srcWorkerPort,
                sample.executor(),
                sample.nanos(),
                sample.emitted(),
                sample.worker(),
                execution,
                messages));
  }

  private Execution add(String bolt, TaskSample.BoltWork work) {
    Map<GlobalStreamId, Long> tuples = new HashMap<>();
    for (TaskSample.Input input : work.inputs()) {
      GlobalStreamId id = new GlobalStreamId(input.source(), input.stream());
      inputs.computeIfAbsent(bolt, _ -> new HashMap<>()).merge(id, input, TaskSample.Input::plus);
      tuples.put(id, input.execute().count());
    }
    Distribution service = Distribution.sum(work.inputs(), TaskSample.Input::execute);
    Distribution delay = Distribution.sum(work.inputs(), TaskSample.Input::delay);
    TaskSample.BoltWork numbers =
        new TaskSample.BoltWork(
            work.busyNanos(),
            work.outcomes(),
            work.ticks(),
            work.windows(),
            work.store(),
            work.call(),
            List.of());
    return new Execution(numbers, service.count(), tuples, service.p50(), delay.p99());
  }

  Instant start() {
    return start;
  }

  List<TaskSummary> summaries(int task) {
    return tasks.getOrDefault(task, List.of());
  }

  Optional<TaskSample.Input> input(TopologyLayout.Subscription edge) {
    return Optional.ofNullable(
        inputs
            .getOrDefault(edge.target(), Map.of())
            .get(new GlobalStreamId(edge.source(), edge.stream())));
  }

  Distribution timeToAck(String bolt) {
    return Distribution.sum(
        inputs.getOrDefault(bolt, Map.of()).values(), TaskSample.Input::timeToAck);
  }

  Distribution completeLatency(String spout) {
    return completeLatency.getOrDefault(spout, Distribution.EMPTY);
  }

  /** Returns a point for each bolt that had tuples wait for it. */
  Map<String, Figures.Point> points() {
    Map<String, Figures.Point> points = new HashMap<>();
    inputs.forEach((bolt, edges) -> {
      Distribution delay = Distribution.sum(edges.values(), TaskSample.Input::delay);
      if (!delay.isEmpty()) {
        points.put(
            bolt, new Figures.Point(start.getEpochSecond(), delay.p50(), delay.p99(), delay.max()));
      }
    });
    return points;
  }
}
