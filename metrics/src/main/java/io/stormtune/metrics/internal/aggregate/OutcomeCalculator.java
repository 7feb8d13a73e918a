package io.stormtune.metrics.internal.aggregate;

import io.stormtune.internal.ledger.StoreStatus;
import io.stormtune.metrics.internal.aggregate.SampleBatch.TaskSummary;
import io.stormtune.metrics.internal.meter.Distribution;
import io.stormtune.metrics.internal.meter.TaskSample.BoltWork;
import io.stormtune.metrics.internal.meter.TaskSample.Call;
import io.stormtune.metrics.internal.meter.TaskSample.Runs;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums up what became of one bolt's tuples, and the work that its queues do not show. */
final class OutcomeCalculator {
  private final List<TaskLog> tasks;

  OutcomeCalculator(List<TaskLog> tasks) {
    this.tasks = tasks;
  }

  long acked() {
    return total(work -> work.outcomes().acked());
  }

  long failed() {
    return total(work -> work.outcomes().failed());
  }

  @Nullable String lastError() {
    return samples()
        .map(work -> work.outcomes().lastError())
        .filter(Objects::nonNull)
        .reduce((_, later) -> later)
        .orElse(null);
  }

  /** {@code timesToAck} has one distribution for each round of samples, oldest first. */
  Figures.Held held(List<Distribution> timesToAck) {
    List<Distribution> rounds = timesToAck.stream().filter(times -> !times.isEmpty()).toList();
    int half = (rounds.size() + 1) / 2;
    long settling =
        samples().filter(work -> work.outcomes().acked() + work.outcomes().failed() > 0).count();
    return new Figures.Held(
        tasks.stream().mapToLong(log -> log.last().work().outcomes().held()).sum(),
        total(work -> work.outcomes().overdue()),
        settling > 0 && settling >= 0.9 * samples().count(),
        Distribution.sum(rounds.subList(0, half), times -> times).p50(),
        Distribution.sum(rounds.subList(half, rounds.size()), times -> times).p50());
  }

  Figures.Recurring recurring(Function<BoltWork, Runs> part) {
    return tasks.stream()
        .map(log -> recurring(log, sample -> part.apply(sample.work())))
        .max(Comparator.comparingDouble(Figures.Recurring::load))
        .orElse(new Figures.Recurring(0, 0, 0, 0));
  }

  private static Figures.Recurring recurring(TaskLog log, Function<TaskSummary, Runs> runs) {
    long ended = log.total(sample -> runs.apply(sample).ended());
    long nanos = log.total(sample -> runs.apply(sample).nanos());
    long longest = log.samples().stream().map(runs).mapToLong(Runs::longestNanos).max().orElse(0);
    return new Figures.Recurring(
        ended,
        (double) nanos / 1e9 / log.seconds(),
        (double) Math.min(longest, nanos / Math.max(1, ended)) / 1e3,
        longest / 1000);
  }

  Figures.@Nullable Store store() {
    List<StoreStatus> latest =
        tasks.stream().map(log -> log.last().work().store()).filter(Objects::nonNull).toList();
    if (latest.isEmpty()) {
      return null;
    }
    // A task's last error may be days old, so quote the task that is in most trouble now.
    StoreStatus worst =
        Collections.max(
            latest,
            Comparator.comparing(StoreStatus::failing)
                .thenComparingLong(StoreStatus::rejected)
                .thenComparing(status -> status.lastError() != null));
    return new Figures.Store(
        worst.store(),
        tasks.stream()
            .mapToDouble(log -> log.share(sample -> ofStore(sample.work(), StoreStatus::busyNanos)))
            .max()
            .orElse(0),
        (int) latest.stream().filter(StoreStatus::failing).count(),
        latest.stream().mapToLong(StoreStatus::waitingNanos).max().orElse(0) / 1000,
        total(work -> ofStore(work, StoreStatus::stored)),
        total(work -> ofStore(work, StoreStatus::duplicates)),
        total(work -> ofStore(work, StoreStatus::rejected)),
        total(work -> ofStore(work, StoreStatus::deadLetters)),
        worst.lastError());
  }

  Figures.@Nullable Standstill stuck() {
    Figures.Standstill longest = null;
    for (TaskLog log : tasks) {
      Call call = log.last().work().call();
      if (call != null && (longest == null || call.nanos() / 1000 > longest.micros())) {
        longest = log.standstill(call.nanos(), call.frame());
      }
    }
    return longest;
  }

  private static long ofStore(BoltWork work, ToLongFunction<StoreStatus> amount) {
    StoreStatus store = work.store();
    return store == null ? 0 : amount.applyAsLong(store);
  }

  private long total(ToLongFunction<BoltWork> amount) {
    return samples().mapToLong(amount).sum();
  }

  private Stream<BoltWork> samples() {
    return tasks.stream().flatMap(log -> log.samples().stream()).map(TaskSummary::work);
  }
}
