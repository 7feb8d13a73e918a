package io.stormtune.metrics.internal.advice;

import static io.stormtune.metrics.internal.advice.Wording.count;
import static io.stormtune.metrics.internal.advice.Wording.quoted;
import static io.stormtune.metrics.internal.advice.Wording.time;

import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.Observation;
import io.stormtune.metrics.internal.meter.Distribution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Config;

/**
 * Checks the spouts: whether they are read, how their messages end, and their pending limit,
 * timeout and tasks. All spouts share Storm's settings, so only the one that is worst off gets a
 * value.
 */
final class SpoutAdvisor {
  private static final long UNREAD_MICROS = 9_500_000;

  private final Observation seen;
  private final List<BoltView> bolts;
  private final List<Advice> alarms;
  private final double timeoutMicros;

  /** {@code found} is what is known to be wrong with bolts and workers, worst first. */
  SpoutAdvisor(Observation seen, List<BoltView> bolts, List<Advice> found) {
    this.seen = seen;
    this.bolts = bolts;
    this.alarms = found.stream().filter(Advice::isAlarm).toList();
    this.timeoutMicros = seen.layout().timeoutMicros();
  }

  /** Returns how far a limit may rise, even if that does nothing but lengthen a queue. */
  static double safeRise(Figures.Spout spout, double timeoutMicros) {
    return timeoutMicros / 4 / (double) Math.max(1, spout.completeLatency().p99());
  }

  List<Advice> advise() {
    List<Advice> advice = new ArrayList<>();
    for (int i = 0; i < seen.whole().spouts().size(); i++) {
      if (failsOften(seen.latest().spouts().get(i))) {
        failures(seen.sustained().spouts().get(i)).ifPresent(advice::add);
      }
    }
    Optional<Advice> setting =
        seen.whole().spouts().stream()
            .sorted(Comparator.comparingLong(spout -> -spout.completeLatency().p99()))
            .flatMap(spout -> timeout(spout).stream())
            .findFirst()
            .or(() ->
                seen.whole().spouts().stream()
                    .flatMap(spout -> pendingLimit(spout).stream())
                    .findFirst());
    for (Figures.Spout spout : seen.sustained().spouts()) {
      if (setting
          .filter(item -> item.cause() == Cause.PENDING_LIMIT && item.subject().equals(spout.id()))
          .isEmpty()) {
        unread(spout).ifPresent(advice::add);
      }
    }
    setting.ifPresent(advice::add);
    seen.whole().spouts().forEach(spout -> kafkaPartitions(spout).ifPresent(advice::add));
    return advice;
  }

  private static boolean failsOften(Figures.Spout spout) {
    return spout.failed() >= 10
        && FailureAdvisor.areTooMany(spout.failed(), spout.completeLatency().count());
  }

  /** One tuple fails a whole message, so messages can fail often where no bolt's tuples do. */
  private Optional<Advice> failures(Figures.Spout spout) {
    long acked = spout.completeLatency().count();
    if (!failsOften(spout) || culprit(spout).isPresent()) {
      return Optional.empty();
    }
    Optional<Figures.Bolt> failing =
        after(spout)
            .map(BoltView::sustained)
            .filter(bolt -> bolt.failed() > 0)
            .max(Comparator.comparingLong(Figures.Bolt::failed));
    return Optional.of(
        new Advice(
            Cause.TUPLES_FAIL,
            failing.map(Figures.Bolt::id).orElse(spout.id()),
            FailureAdvisor.shareOf(spout.failed(), acked, "message")
                + " from "
                + quoted(spout.id())
                + " failed.",
            failing.isPresent()
                ? "This bolt fails most tuples of any, and one is enough to fail a message. Look in its worker's log for the reason."
                : "No measured bolt failed them. Look at the bolts that are not measured."));
  }

  private Optional<Advice> unread(Figures.Spout spout) {
    Figures.Standstill unread = spout.unread();
    if (unread == null || unread.micros() < UNREAD_MICROS) {
      return Optional.empty();
    }
    String evidence = Wording.task(unread) + " has read nothing for " + time(unread.micros());
    if (unread.frame() != null) {
      // Some spouts sleep between looks at a quiet source, which does no harm until acks wait too
      // long.
      return unread.micros() < Math.min(timeoutMicros / 2, 60e6)
          ? Optional.empty()
          : Optional.of(
              new Advice(
                  Cause.SOURCE_UNREAD,
                  spout.id(),
                  evidence + ": nextTuple has not returned" + Wording.place(unread) + ".",
                  "Check the source, and give the call a time limit. Until it returns, the task takes no acks either."));
    }
    Optional<BoltView> holder =
        after(spout)
            .filter(bolt -> bolt.sustained().held().tuples() > 0)
            .max(Comparator.comparingLong(bolt -> bolt.sustained().held().tuples()));
    String why =
        spout.isAtPendingLimit()
            ? ": it is at its limit of " + count(spout.pendingLimit(), "pending message") + "."
            : ": the queues after it are full.";
    String change =
        culprit(spout)
            .map(item ->
                "This follows from the trouble with "
                    + quoted(item.subject())
                    + ". Fix that first.")
            .or(() ->
                holder.map(bolt ->
                    quoted(bolt.id())
                        + " holds "
                        + count(bolt.sustained().held().tuples(), "tuple")
                        + ". If it waits for more before it acks, it needs a higher pending limit, or a timer."))
            .orElse("Look at the bolts after it, and at those that are not measured.");
    return Optional.of(new Advice(Cause.SOURCE_UNREAD, spout.id(), evidence + why, change));
  }

  private Optional<Advice> timeout(Figures.Spout spout) {
    Distribution acked = spout.completeLatency();
    long queued = after(spout).mapToLong(bolt -> bolt.whole().delay().p99()).max().orElse(0);
    boolean gathered = after(spout).anyMatch(BoltView::gathers);
    Optional<Advice> culprit = culprit(spout);
    // A latency near the timeout is harmless if it will not grow: when it is spent in a window,
    // whose length is fixed, or in a queue that no bottleneck keeps full.
    boolean lasting = culprit.isPresent() || spout.isAtPendingLimit();
    boolean harmless = queued >= timeoutMicros / 4 ? !lasting : gathered;
    double near = timeoutMicros * (harmless ? 0.9 : 0.5);
    boolean starting = !after(spout).allMatch(bolt -> bolt.whole().isHeardFrom());
    if (spout.timedOut() == 0 && (acked.p99() < near || starting)) {
      return Optional.empty();
    }
    String evidence =
        count(spout.timedOut(), "message")
            + " timed out. "
            + (acked.isEmpty()
                ? "None was acked"
                : "Those acked took " + time(acked.p99()) + " at p99")
            + "; the timeout is "
            + time(timeoutMicros)
            + ".";
    long latency = Math.max(acked.p99(), queued);
    boolean slow = latency >= timeoutMicros / 2;
    boolean backlog =
        culprit
            .map(item -> item.cause().rank() == Cause.Rank.BOTTLENECK)
            .orElse(queued >= latency / 2);
    if (slow && backlog && !gathered && !spout.adaptiveLimit() && spout.inFlight() >= 2) {
      long limit = Math.max(1, (long) (spout.inFlight() * timeoutMicros / 4 / (double) latency));
      return set(
          Cause.TIMEOUT_NEAR,
          spout,
          evidence,
          "The time goes in queues, and fewer messages at once get through as fast. ",
          Config.TOPOLOGY_MAX_SPOUT_PENDING,
          limit,
          "");
    }
    if (culprit.isPresent()) {
      return Optional.empty();
    }
    if (slow) {
      long seconds = (long) Math.ceil(3.0 * latency / 1e6);
      return set(
          Cause.TIMEOUT_NEAR,
          spout,
          evidence,
          "Messages need this long. ",
          Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS,
          seconds,
          "");
    }
    return Optional.of(
        new Advice(
            Cause.TIMEOUT_NEAR,
            spout.id(),
            evidence,
            "Slowness does not explain this, and no measured bolt has kept a tuple. Look for a worker that restarted, or a bolt that is not measured and does not ack."));
  }

  private Optional<Advice> pendingLimit(Figures.Spout spout) {
    Figures.Spout recent = seen.sustained().spouts().get(seen.whole().spouts().indexOf(spout));
    double load =
        after(spout)
            .mapToDouble(
                bolt -> Math.max(bolt.whole().highestLoad(), bolt.sustained().highestLoad()))
            .max()
            .orElse(0);
    // If the pending messages are mostly deep in queues, more would only lengthen the queues.
    boolean queued =
        spout.pendingLimit() >= 1000
            && after(spout).anyMatch(bolt -> bolt.whole().meanQueueLength() >= 100);
    if (!recent.isAtPendingLimit()
        || spout.adaptiveLimit()
        || spout.completeLatency().isEmpty()
        || !alarms.isEmpty()
        || load > 0.6
        || queued) {
      return Optional.empty();
    }
    boolean gathered = after(spout).anyMatch(BoltView::gathers);
    double rise =
        Math.min(Math.min(10, 0.9 / load), gathered ? 10 : safeRise(spout, timeoutMicros));
    if (rise < 1.5) {
      return Optional.empty();
    }
    String evidence =
        "A task is at its limit of "
            + count(spout.pendingLimit(), "pending message")
            + " for "
            + Wording.percent(recent.timeAtLimit())
            + " of the time, while nothing after it is more than "
            + Wording.percent(load)
            + " busy.";
    String doubt =
        after(spout)
            .filter(bolt ->
                !bolt.gathers()
                    && bolt.whole().store() == null
                    && bolt.throttledSource().isPresent())
            .findFirst()
            .map(bolt ->
                " If that brings nothing, " + quoted(bolt.id()) + " needs more threads of its own.")
            .orElse("");
    return set(
        Cause.PENDING_LIMIT,
        spout,
        evidence,
        "",
        Config.TOPOLOGY_MAX_SPOUT_PENDING,
        (long) Math.ceil(spout.pendingLimit() * rise),
        doubt);
  }

  private static Optional<Advice> set(
      Cause cause,
      Figures.Spout spout,
      String evidence,
      String why,
      String key,
      long value,
      String more) {
    Map<String, Long> setting = Map.of(key, value);
    return Optional.of(
        new Advice(cause, spout.id(), evidence, why + Wording.settings(setting) + more)
            .withSettings(setting));
  }

  private Stream<BoltView> after(Figures.Spout spout) {
    return bolts.stream().filter(bolt -> bolt.isFedBy(spout));
  }

  /** Returns the first alarm about a bolt that the spout's tuples reach. */
  private Optional<Advice> culprit(Figures.Spout spout) {
    Set<String> reached = after(spout).map(BoltView::id).collect(Collectors.toSet());
    return alarms.stream()
        .filter(item -> item.cause().isOfComponent() && reached.contains(item.subject()))
        .findFirst();
  }

  private static Optional<Advice> kafkaPartitions(Figures.Spout spout) {
    List<Integer> byTask = spout.kafkaPartitions();
    int partitions = byTask.stream().mapToInt(count -> count).sum();
    if (partitions == 0 || byTask.size() < spout.tasks()) {
      return Optional.empty();
    }
    int most = Collections.max(byTask);
    int fewest = Collections.min(byTask);
    if (fewest > 0 && most <= 1.25 * partitions / spout.tasks()) {
      return Optional.empty();
    }
    int tasks =
        IntStream.rangeClosed(Math.min(spout.tasks(), partitions), partitions)
            .filter(n -> partitions % n == 0)
            .findFirst()
            .orElse(partitions);
    return Optional.of(
        new Advice(
                Cause.KAFKA_PARTITIONS,
                spout.id(),
                count(spout.tasks(), "task")
                    + " share "
                    + count(partitions, "partition")
                    + ": one reads "
                    + most
                    + ", another "
                    + (fewest == 0 ? "none" : fewest)
                    + ".",
                "Submit it again with a parallelism of "
                    + tasks
                    + ", or another that divides "
                    + partitions
                    + ".")
            .withParallelism(tasks, null));
  }
}
