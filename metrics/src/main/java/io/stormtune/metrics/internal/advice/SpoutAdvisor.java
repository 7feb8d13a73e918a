package io.stormtune.metrics.internal.advice;

import static io.stormtune.metrics.internal.advice.Wording.count;
import static io.stormtune.metrics.internal.advice.Wording.time;

import io.stormtune.metrics.internal.advice.Advice.Cause;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.meter.Distribution;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.storm.Config;

/** Checks a spout's timeout, pending limit and number of tasks. */
final class SpoutAdvisor {
  private final Figures.Spout spout;

  SpoutAdvisor(Figures.Spout spout) {
    this.spout = spout;
  }

  Optional<Advice> timeout(int timeoutSeconds) {
    Distribution latency = spout.completeLatency();
    double timeout = timeoutSeconds * 1e6;
    if (timeoutSeconds == 0 || (spout.timedOut() == 0 && latency.p99() < timeout / 2)) {
      return Optional.empty();
    }
    String evidence =
        count(spout.timedOut(), "message")
            + " timed out, and "
            + count(spout.failed(), "other")
            + " failed. "
            + (latency.isEmpty()
                ? "None was acked"
                : "Those acked took " + time(latency.p99()) + " at p99")
            + "; the timeout is "
            + time(timeout)
            + ".";
    if (latency.p99() < timeout / 2) {
      return Optional.of(
          new Advice(
              Cause.TIMEOUT_NEAR,
              spout.id(),
              evidence,
              "Slowness does not explain this. Look for a bolt that does not ack every tuple, or a worker that restarted."));
    }
    long seconds = (long) Math.ceil(3.0 * latency.p99() / 1e6);
    long limit = Math.max(1, (long) (spout.inFlight() * timeout / 4 / latency.p99()));
    return Optional.of(
        new Advice(
            Cause.TIMEOUT_NEAR,
            spout.id(),
            evidence,
            "If the time goes in queues, set "
                + Config.TOPOLOGY_MAX_SPOUT_PENDING
                + " to "
                + limit
                + ". If the work needs it, set "
                + Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS
                + " to "
                + seconds
                + "."));
  }

  /** {@code load} is that of the busiest bolt or host, which a higher limit would have to fill. */
  Optional<Advice> pendingLimit(double load) {
    if (!spout.isAtPendingLimit() || spout.adaptiveLimit() || load > 0.6) {
      return Optional.empty();
    }
    long limit = (long) Math.ceil(spout.pendingLimit() * Math.min(10, 0.9 / load));
    return Optional.of(
        new Advice(
            Cause.PENDING_LIMIT,
            spout.id(),
            "A task has "
                + Math.round(spout.inFlight())
                + " messages pending on average, of the "
                + spout.pendingLimit()
                + " allowed, while nothing after it is more than "
                + Wording.percent(load)
                + " busy.",
            "Set "
                + Config.TOPOLOGY_MAX_SPOUT_PENDING
                + " to "
                + limit
                + ", or leave it unset and let TunedTopology adapt it."));
  }

  Optional<Advice> kafkaPartitions() {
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
                + ".",
            tasks,
            null,
            null));
  }
}
