package io.stormtune.internal.routing;

import io.stormtune.internal.ledger.LedgerReading;
import io.stormtune.internal.ledger.WorkerNews;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each worker sends to one bolt, and what each of the bolt's tasks can take, by the workers'
 * news.
 *
 * <p>News is too old to pick a queue by: every sender would rush at the task that was idle a moment
 * ago. Speeds last longer, so they set the {@link Shares}. They are noisy, and a tuple costs more
 * between workers, so they do that only where even shares would overload a worker.
 */
final class MeasuredLoad {
  private static final double HIGH_LOAD = 0.7;
  private static final double UNEVEN = 1.5;

  /** A task that is this far behind counts as half as fast, so that it catches up. */
  private static final double HALVING_NANOS = 0.5e9;

  /** The slowest task still gets this part of a mean share, which shows when it has recovered. */
  private static final double LEAST_CAPACITY = 0.01;

  /** One worker's part in the stream. */
  private record Worker(Object name, double sentPerSecond, int senders, List<Integer> receivers) {}

  private final List<Worker> workers = new ArrayList<>();
  private final Map<Integer, Object> workerOf = new HashMap<>();
  private final Map<Integer, LedgerReading> readings = new HashMap<>();
  private final Map<Integer, Double> capacities = new HashMap<>();
  private final List<Integer> receivers;
  private final int senders;

  private MeasuredLoad(List<WorkerNews> news, Set<Integer> senders, List<Integer> receivers) {
    this.receivers = receivers;
    this.senders = senders.size();
    Set<Integer> wanted = Set.copyOf(receivers);
    for (WorkerNews its : news) {
      Object name = workers.isEmpty() ? Placement.HERE : its;
      List<Integer> own = new ArrayList<>();
      int ownSenders = 0;
      for (LedgerReading reading : its.readings()) {
        ownSenders += senders.contains(reading.task()) ? 1 : 0;
        if (wanted.contains(reading.task()) && workerOf.putIfAbsent(reading.task(), name) == null) {
          own.add(reading.task());
          readings.put(reading.task(), reading);
        }
      }
      double sent = receivers.stream().mapToDouble(its::sentPerSecond).sum();
      workers.add(new Worker(name, sent, ownSenders, own));
    }
  }

  /**
   * Returns shares by the measured speeds, or null if even shares will do, or if the news does not
   * cover every receiver.
   *
   * @param news this worker's first
   */
  static @Nullable Shares sharesFor(
      List<WorkerNews> news, Set<Integer> senders, List<Integer> receivers) {
    MeasuredLoad load = new MeasuredLoad(news, senders, receivers);
    if (load.readings.size() < receivers.size() || !load.workOutCapacities()) {
      return null;
    }
    double total = load.workers.stream().mapToDouble(Worker::sentPerSecond).sum();
    double meanLoad = total / load.capacityOf(receivers).getSum();
    double overload = Math.max(HIGH_LOAD, UNEVEN * meanLoad);
    boolean needed = load.workers.stream().anyMatch(w -> load.underEvenShares(w, total) > overload);
    return needed ? load.shares(total) : null;
  }

  /** Returns false if no task's speed is known yet. */
  private boolean workOutCapacities() {
    double mean =
        readings.values().stream()
            .filter(MeasuredLoad::showsSpeed)
            .mapToDouble(MeasuredLoad::tuplesPerSecond)
            .average()
            .orElse(0);
    readings.forEach((task, reading) -> {
      LedgerReading.Queue queue = reading.queue();
      double behind = queue.tuples() * queue.nanosPerTuple() + queue.stalledNanos();
      double speed = showsSpeed(reading) ? tuplesPerSecond(reading) : mean;
      capacities.put(task, Math.max(speed / (1 + behind / HALVING_NANOS), LEAST_CAPACITY * mean));
    });
    return mean > 0;
  }

  /** A task that fails its tuples at once must not pass for a fast one. */
  private static boolean showsSpeed(LedgerReading reading) {
    return reading.queue().nanosPerTuple() > 0 && !reading.failing();
  }

  private static double tuplesPerSecond(LedgerReading reading) {
    return 1e9 / reading.queue().nanosPerTuple() / Math.max(1, reading.queue().tasks());
  }

  /** Returns how busy a worker's receivers would be, where 1 is all the time. */
  private double underEvenShares(Worker worker, double total) {
    if (worker.receivers().isEmpty()) {
      return 0;
    }
    double receiverShare = (double) worker.receivers().size() / receivers.size();
    double senderShare = (double) worker.senders() / senders;
    double kept = worker.sentPerSecond() * Math.min(1, receiverShare / senderShare);
    DoubleSummaryStatistics capacity = capacityOf(worker.receivers());
    // Its own senders avoid a slow task, but those of other workers deal their tuples out in turn.
    double dealt = total * Math.max(0, receiverShare - senderShare) / capacity.getCount();
    return Math.max(
        Math.max(kept, total * receiverShare) / capacity.getSum(), dealt / capacity.getMin());
  }

  private DoubleSummaryStatistics capacityOf(List<Integer> tasks) {
    return tasks.stream().mapToDouble(this::capacityOf).summaryStatistics();
  }

  private double capacityOf(int task) {
    return Objects.requireNonNull(capacities.get(task));
  }

  private Shares shares(double total) {
    Map<@Nullable Object, Double> supply = new HashMap<>();
    workers.forEach(worker -> supply.put(worker.name(), worker.sentPerSecond() / total));
    return new Shares(supply, receivers, this::capacityOf, workerOf::get);
  }
}
