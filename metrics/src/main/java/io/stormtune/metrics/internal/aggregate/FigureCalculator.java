package io.stormtune.metrics.internal.aggregate;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.aggregate.SampleBatch.Execution;
import io.stormtune.metrics.internal.aggregate.SampleBatch.TaskSummary;
import io.stormtune.metrics.internal.meter.Distribution;
import io.stormtune.metrics.internal.meter.TaskSample;
import io.stormtune.metrics.internal.meter.TaskSample.Input;
import io.stormtune.metrics.internal.meter.TaskSample.Messages;
import io.stormtune.metrics.internal.meter.WorkerReading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.storm.generated.GlobalStreamId;

/**
 * Turns the batches of a window into figures. Each task's rates come from the time that its own
 * samples cover, because a task with a long queue takes its samples late.
 */
final class FigureCalculator {
  private final TopologyLayout layout;
  private final List<SampleBatch> batches;
  private final Map<String, List<Figures.Point>> history;
  private final IntPredicate expected;
  private final Map<String, List<TaskLog>> logs = new HashMap<>();

  /** A task without samples is silent if it is {@code expected}, and otherwise slow to start. */
  FigureCalculator(
      TopologyLayout layout,
      List<SampleBatch> batches,
      Map<String, List<Figures.Point>> history,
      IntPredicate expected) {
    this.layout = layout;
    this.batches = batches;
    this.history = history;
    this.expected = expected;
    for (TopologyLayout.Member component : layout.components()) {
      logs.put(
          component.id(),
          component.tasks().stream()
              .map(task ->
                  new TaskLog(
                      task,
                      batches.stream().flatMap(batch -> batch.summaries(task).stream()).toList()))
              .filter(log -> !log.samples().isEmpty())
              .toList());
    }
  }

  Figures figures() {
    Map<String, List<TopologyLayout.Subscription>> inputs =
        layout.edges().stream().collect(Collectors.groupingBy(TopologyLayout.Subscription::target));
    List<Figures.Spout> spouts = new ArrayList<>();
    List<Figures.Bolt> bolts = new ArrayList<>();
    List<String> unmeasured = new ArrayList<>();
    for (TopologyLayout.Member component : layout.components()) {
      if (!component.measured()) {
        unmeasured.add(component.id());
      } else if (component.spout()) {
        spouts.add(spout(component));
      } else {
        bolts.add(bolt(component, inputs.getOrDefault(component.id(), List.of())));
      }
    }
    double[] seconds =
        logs.values().stream()
            .flatMap(List::stream)
            .mapToDouble(TaskLog::seconds)
            .sorted()
            .toArray();
    return new Figures(
        seconds.length == 0 ? 0 : seconds[seconds.length / 2],
        spouts,
        bolts,
        workers(),
        unmeasured);
  }

  private Figures.Spout spout(TopologyLayout.Member spout) {
    List<TaskLog> tasks = logs(spout.id());
    List<Messages> latest = tasks.stream().map(log -> messages(log.last())).toList();
    return new Figures.Spout(
        spout.id(),
        spout.tasks().size(),
        silentTasks(spout),
        perSecond(
            tasks, sample -> sample.emitted().values().stream().mapToLong(count -> count).sum()),
        Distribution.sum(batches, batch -> batch.completeLatency(spout.id())),
        total(tasks, sample -> messages(sample).failed()),
        total(tasks, sample -> messages(sample).timedOut()),
        tasks.stream()
            .mapToDouble(log -> log.perSecond(sample -> messages(sample).pendingNanos()) / 1e9)
            .max()
            .orElse(0),
        latest.stream().mapToLong(Messages::pending).sum(),
        latest.stream().mapToInt(Messages::pendingLimit).max().orElse(0),
        latest.stream().anyMatch(Messages::adaptiveLimit),
        tasks.stream()
            .mapToDouble(log -> log.share(sample -> messages(sample).atLimitNanos()))
            .max()
            .orElse(0),
        tasks.stream()
            .map(log ->
                log.standstill(messages(log.last()).unreadNanos(), messages(log.last()).frame()))
            .filter(unread -> unread.micros() >= 1_000_000)
            .max(Comparator.comparingLong(Figures.Standstill::micros))
            .orElse(null),
        latest.stream().map(Messages::kafkaPartitions).toList());
  }

  private Figures.Bolt bolt(TopologyLayout.Member bolt, List<TopologyLayout.Subscription> edges) {
    List<TaskLog> tasks = logs(bolt.id());
    List<Figures.Edge> inputs =
        edges.stream().map(edge -> edge(edge, bolt.tasks().size())).toList();
    int unheard = bolt.tasks().size() - tasks.size();
    int executors =
        unheard + (int) tasks.stream().map(log -> log.last().executor()).distinct().count();
    ComponentKind kind = bolt.kind();
    OutcomeCalculator outcomes = new OutcomeCalculator(tasks);
    Function<TaskLog, Integer> server =
        log -> kind == ComponentKind.MULTILANG ? log.task() : log.last().executor();
    Map<Integer, Double> serverLoads =
        tasks.stream().collect(Collectors.toMap(server, FigureCalculator::load, Double::sum));
    return new Figures.Bolt(
        bolt.id(),
        kind,
        bolt.tasks().size(),
        Math.max(1, executors),
        silentTasks(bolt),
        outcomes.acked(),
        outcomes.failed(),
        outcomes.lastError(),
        Distribution.sum(inputs, Figures.Edge::delay),
        Distribution.sum(inputs, Figures.Edge::execute),
        Distribution.sum(inputs, Figures.Edge::timeToAck),
        outcomes.held(batches.stream().map(batch -> batch.timeToAck(bolt.id())).toList()),
        outcomes.recurring(TaskSample.BoltWork::ticks),
        outcomes.recurring(TaskSample.BoltWork::windows),
        outcomes.store(),
        outcomes.stuck(),
        inputs,
        tasks.stream()
            .map(log -> task(log, serverLoads.getOrDefault(server.apply(log), 0.0)))
            .toList(),
        history.getOrDefault(bolt.id(), List.of()));
  }

  private Figures.Edge edge(TopologyLayout.Subscription edge, int receivers) {
    Input sum =
        batches.stream()
            .flatMap(batch -> batch.input(edge).stream())
            .reduce(Input.none(edge.source(), edge.stream()), Input::plus);
    GlobalStreamId id = new GlobalStreamId(edge.source(), edge.stream());
    double rate =
        perSecond(
            logs(edge.target()), sample -> execution(sample).tuplesByInput().getOrDefault(id, 0L));
    double emitRate =
        perSecond(logs(edge.source()), sample -> sample.emitted().getOrDefault(edge.stream(), 0L));
    double offered =
        switch (edge.routing()) {
          case ALL -> emitRate * receivers;
          case DIRECT, CUSTOM -> rate; // Any number of the emits may be meant for this bolt.
          default -> emitRate;
        };
    return new Figures.Edge(
        edge.source(),
        edge.stream(),
        edge.routing(),
        edge.keys(),
        Math.max(rate, offered),
        rate,
        sum.delay(),
        sum.localDelay(),
        sum.remoteDelay(),
        sum.negativeDelays(),
        sum.execute(),
        sum.timeToAck());
  }

  private static double load(TaskLog log) {
    return log.share(sample -> sample.work().busyNanos());
  }

  private static Figures.Task task(TaskLog log, double serverLoad) {
    long tuples = log.total(sample -> execution(sample).tuples());
    long weightedMedians =
        log.total(sample -> execution(sample).medianServiceMicros() * execution(sample).tuples());
    return new Figures.Task(
        log.task(),
        log.last().executor(),
        log.worker(),
        log.seconds(),
        tuples,
        (double) tuples / log.seconds(),
        load(log),
        serverLoad,
        log.share(sample -> sample.work().windows().nanos()),
        (double) weightedMedians / (double) Math.max(1, tuples),
        log.samples().stream()
            .mapToLong(sample -> execution(sample).p99DelayMicros())
            .max()
            .orElse(0));
  }

  private List<Figures.Worker> workers() {
    Map<String, List<TaskSummary>> byWorker =
        logs.values().stream()
            .flatMap(List::stream)
            .flatMap(log ->
                log.samples().stream()
                    .filter(sample -> sample.worker().pid() == log.last().worker().pid()))
            .collect(
                Collectors.groupingBy(
                    sample -> sample.host() + ":" + sample.port() + "/" + sample.worker().pid(),
                    TreeMap::new,
                    Collectors.toList()));
    return byWorker.values().stream().map(FigureCalculator::worker).toList();
  }

  private static Figures.Worker worker(List<TaskSummary> samples) {
    List<WorkerReading> readings =
        samples.stream()
            .map(TaskSummary::worker)
            .sorted(Comparator.comparingLong(WorkerReading::uptimeMillis))
            .toList();
    WorkerReading first = readings.getFirst();
    WorkerReading last = readings.getLast();
    long millis = last.uptimeMillis() - first.uptimeMillis();
    double perMilli =
        millis < 900 ? 0 : 1.0 / (double) millis; // One round of samples spans no time.
    long live = readings.stream().mapToLong(WorkerReading::liveHeapBytes).min().orElse(0);
    return new Figures.Worker(
        samples.getFirst().host(),
        samples.getFirst().port(),
        last.pid(),
        last.cores(),
        (double) (last.cpuNanos() - first.cpuNanos()) / 1e6 * perMilli,
        (double) (last.gcMillis() - first.gcMillis()) * perMilli,
        (double) live / (double) last.maxHeapBytes(),
        last.maxHeapBytes());
  }

  private List<Integer> silentTasks(TopologyLayout.Member component) {
    Set<Integer> heard =
        logs(component.id()).stream().map(TaskLog::task).collect(Collectors.toSet());
    return component.tasks().stream()
        .filter(task -> expected.test(task) && !heard.contains(task))
        .toList();
  }

  private List<TaskLog> logs(String component) {
    return logs.getOrDefault(component, List.of());
  }

  private static long total(List<TaskLog> tasks, ToLongFunction<TaskSummary> amount) {
    return tasks.stream().mapToLong(log -> log.total(amount)).sum();
  }

  private static double perSecond(List<TaskLog> tasks, ToLongFunction<TaskSummary> amount) {
    return tasks.stream().mapToDouble(log -> log.perSecond(amount)).sum();
  }

  private static Execution execution(TaskSummary ofBolt) {
    return Objects.requireNonNull(ofBolt.execution());
  }

  private static Messages messages(TaskSummary ofSpout) {
    return Objects.requireNonNull(ofSpout.messages());
  }
}
