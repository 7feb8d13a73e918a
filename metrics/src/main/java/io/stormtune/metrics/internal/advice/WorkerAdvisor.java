package io.stormtune.metrics.internal.advice;

import static io.stormtune.metrics.internal.advice.Wording.percent;

import io.stormtune.metrics.internal.advice.Advice.Cause;
import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks whether the workers have the heap and the CPU that they need. */
final class WorkerAdvisor {
  private static final double COMFORTABLE = 0.6;

  private final List<Figures.Worker> workers;
  private final Rebalance rebalance;

  /** Workers on one host share its cores, and a local cluster's workers share one process. */
  private record Host(String name, int cores, double coresUsed) {
    double load() {
      return coresUsed / cores;
    }
  }

  WorkerAdvisor(List<Figures.Worker> workers, Rebalance rebalance) {
    this.workers = workers;
    this.rebalance = rebalance;
  }

  Optional<Advice> heap() {
    return workers.stream()
        .filter(
            worker ->
                worker.liveHeapShare() >= 0.85
                    || (worker.gcShare() >= 0.15 && worker.liveHeapShare() >= 0.5))
        .max(Comparator.comparingDouble(Figures.Worker::liveHeapShare))
        .map(this::heapAdvice);
  }

  private Advice heapAdvice(Figures.Worker worker) {
    double factor = Math.max(1.25, worker.liveHeapShare() / 0.5);
    int count = (int) Math.ceil(workers.size() * factor);
    long megabytes = worker.maxHeapBytes() >> 20;
    return rebalance.addWorkers(
        Cause.WORKER_HEAP,
        worker.name(),
        count,
        percent(worker.liveHeapShare())
            + " of its "
            + megabytes
            + " MB stays in use after collections, which take "
            + percent(worker.gcShare())
            + " of its time.",
        "Use "
            + count
            + " workers instead of "
            + workers.size()
            + ", or give each a heap of "
            + (long) Math.ceil((double) megabytes * factor)
            + " MB.");
  }

  /** Idle executors spin, so full use of the CPU is a fault only if it keeps tuples waiting. */
  Optional<Advice> cpu(long longestP99WaitMicros) {
    return busiestHost()
        .filter(host -> host.load() >= 0.9 && longestP99WaitMicros >= 100_000)
        .map(
            host -> {
              int count = (int) Math.ceil(workers.size() * Math.min(1, host.load()) / COMFORTABLE);
              return rebalance.addWorkers(
                  Cause.WORKER_CPU,
                  host.name(),
                  count,
                  "Its workers use "
                      + percent(host.load())
                      + " of "
                      + Wording.count(host.cores(), "core")
                      + ", and tuples wait "
                      + Wording.time(longestP99WaitMicros)
                      + " at p99.",
                  "Use "
                      + count
                      + " workers instead of "
                      + workers.size()
                      + ", on hosts with cores to spare."
                      + " If the bolts are mostly idle, the CPU goes on spinning, which TunedTopology's defaults stop.");
            });
  }

  private Optional<Host> busiestHost() {
    Map<String, Host> hosts = new HashMap<>();
    Set<String> processes = new HashSet<>();
    for (Figures.Worker worker : workers) {
      if (processes.add(worker.host() + "/" + worker.pid())) {
        hosts.merge(
            worker.host(),
            new Host(worker.host(), worker.cores(), worker.coresUsed()),
            (one, other) -> new Host(one.name(), one.cores(), one.coresUsed() + other.coresUsed()));
      }
    }
    return hosts.values().stream().max(Comparator.comparingDouble(Host::load));
  }
}
