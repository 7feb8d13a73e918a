package io.stormtune.metrics.internal.advice;

import static io.stormtune.metrics.internal.advice.Wording.percent;

import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/**
 * Checks whether the workers have the heap and the CPU that they need.
 *
 * <p>Storm's default scheduler is told the number of workers. The resource-aware one ignores that,
 * and packs executors by what they reserve, so there the advice is to reserve more.
 */
final class WorkerAdvisor {
  private static final double COMFORTABLE = 0.6;

  private final List<Figures.Worker> workers;
  private final long longestWaitMicros;
  private final int executors;
  private final TopologyLayout.@Nullable Resources reserved;
  private final Rebalance rebalance;

  /** Workers on one host share its cores, and a local cluster's workers share one process. */
  private record Machine(String name, int cores, double coresUsed) {
    double load() {
      return coresUsed / cores;
    }
  }

  WorkerAdvisor(Figures figures, TopologyLayout.@Nullable Resources reserved, Rebalance rebalance) {
    this.workers = figures.workers();
    this.longestWaitMicros =
        figures.bolts().stream().mapToLong(bolt -> bolt.delay().p99()).max().orElse(0);
    this.executors =
        figures.bolts().stream().mapToInt(Figures.Bolt::executors).sum()
            + figures.spouts().stream().mapToInt(Figures.Spout::tasks).sum();
    this.reserved = reserved;
    this.rebalance = rebalance;
  }

  List<Advice> advise() {
    Optional<Figures.Worker> full =
        workers.stream()
            .filter(worker ->
                worker.liveHeapShare() >= 0.85
                    || (worker.gcShare() >= 0.15 && worker.liveHeapShare() >= 0.5))
            .max(Comparator.comparingDouble(Figures.Worker::liveHeapShare));
    // Idle executors spin, so full use of the CPU is a fault only if it keeps tuples waiting.
    Optional<Machine> busy =
        machines().stream()
            .max(Comparator.comparingDouble(Machine::load))
            .filter(host -> host.load() >= 0.9 && longestWaitMicros >= BoltView.LONG_WAIT_MICROS);
    double factor =
        Math.max(
            full.map(WorkerAdvisor::heapFactor).orElse(1.0),
            busy.map(host -> Math.min(1, host.load()) / COMFORTABLE).orElse(1.0));
    int count = (int) Math.ceil(workers.size() * factor);
    return Stream.concat(
            full.map(worker -> heap(worker, count)).stream(),
            busy.map(host -> cpu(host, count)).stream())
        .toList();
  }

  private static double heapFactor(Figures.Worker worker) {
    return Math.max(1.25, worker.liveHeapShare() / 0.5);
  }

  private Advice heap(Figures.Worker worker, int count) {
    long megabytes = worker.maxHeapBytes() >> 20;
    double factor = heapFactor(worker);
    String evidence =
        percent(worker.liveHeapShare())
            + " of its "
            + megabytes
            + " MB stays in use after collections, which take "
            + percent(worker.gcShare())
            + " of its time.";
    if (reserved == null) {
      return rebalance.addWorkers(
          Cause.WORKER_HEAP,
          worker.name(),
          count,
          evidence,
          useWorkers(count)
              + ", or give each a heap of "
              + (long) Math.ceil((double) megabytes * factor)
              + " MB.");
    }
    return reserve(
        Cause.WORKER_HEAP,
        worker.name(),
        evidence,
        Map.of(
            Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB,
                (long) Math.ceil(reserved.executorHeapMegabytes() * factor),
            Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB,
                (long) Math.ceil(reserved.workerHeapMegabytes() * factor)),
        (reserved.declared()
                ? " Multiply each setMemoryLoad by " + Wording.number(factor) + " too."
                : "")
            + " Set no -Xmx: a worker's heap is the sum of what its executors reserve.");
  }

  private Advice cpu(Machine host, int count) {
    String evidence =
        "Its workers use "
            + percent(host.load())
            + " of "
            + Wording.count(host.cores(), "core")
            + ", and tuples wait "
            + Wording.time(longestWaitMicros)
            + " at p99.";
    String spinning =
        " If the bolts are mostly idle, the CPU goes on spinning, which TunedTopology's defaults stop.";
    if (reserved == null) {
      return rebalance.addWorkers(
          Cause.WORKER_CPU,
          host.name(),
          count,
          evidence,
          useWorkers(count) + ", on hosts with cores to spare." + spinning);
    }
    double usedEach =
        100 * machines().stream().mapToDouble(Machine::coresUsed).sum() / Math.max(1, executors);
    long each = (long) Math.ceil(Math.max(reserved.executorCpuPercent(), usedEach) / COMFORTABLE);
    return reserve(
        Cause.WORKER_CPU,
        host.name(),
        evidence,
        Map.of(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT, each),
        (reserved.declared() ? " Raise each setCPULoad to what the executor uses, too." : "")
            + spinning);
  }

  private String useWorkers(int count) {
    return "Use " + count + " workers instead of " + workers.size();
  }

  private static Advice reserve(
      Cause cause, String subject, String evidence, Map<String, Long> settings, String more) {
    String change =
        "The resource-aware scheduler goes by what executors reserve. "
            + Wording.settings(settings)
            + more;
    return new Advice(cause, subject, evidence, change).withSettings(settings);
  }

  private Collection<Machine> machines() {
    Map<String, Machine> hosts = new HashMap<>();
    Set<String> processes = new HashSet<>();
    for (Figures.Worker worker : workers) {
      if (processes.add(worker.host() + "/" + worker.pid())) {
        hosts.merge(
            worker.host(),
            new Machine(worker.host(), worker.cores(), worker.coresUsed()),
            (one, other) ->
                new Machine(one.name(), one.cores(), one.coresUsed() + other.coresUsed()));
      }
    }
    return hosts.values();
  }
}
