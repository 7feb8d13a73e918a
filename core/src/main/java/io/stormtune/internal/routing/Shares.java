package io.stormtune.internal.routing;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the senders in one worker divide a stream between that worker and the tasks elsewhere.
 *
 * <p>If all senders emit alike, a worker supplies its share of the senders and should get its share
 * of the receivers. It keeps as much as it should get. The rest goes to the workers that lack
 * supply, in proportion to what they lack. Every receiver then gets the same, and no fewer tuples
 * could cross between workers.
 */
final class Shares {
  private final List<List<Integer>> remoteTasks;

  /** Cuts [0, 1) into this worker's part, and then one part for each remote task. */
  private final double[] ends;

  Shares(List<Integer> senders, List<Integer> receivers, Placement placement) {
    Map<@Nullable Object, Double> supply = shareByWorker(senders, placement);
    Map<@Nullable Object, Double> demand = shareByWorker(receivers, placement);
    remoteTasks =
        receivers.stream()
            .filter(task -> placement.workerOf(task) != Placement.HERE)
            .map(List::of)
            .toList();

    double[] lacks = new double[remoteTasks.size()];
    for (int i = 0; i < lacks.length; i++) {
      Object worker = placement.workerOf(remoteTasks.get(i).get(0));
      double supplied = worker == null ? 0 : supply.getOrDefault(worker, 0.0);
      lacks[i] = Math.max(0, 1 - supplied / demand.getOrDefault(worker, 1.0));
    }
    if (Arrays.stream(lacks).sum() == 0) {
      Arrays.fill(lacks, 1);
    }
    double totalLack = Arrays.stream(lacks).sum();

    double kept =
        Math.min(
            1, demand.getOrDefault(Placement.HERE, 0.0) / supply.getOrDefault(Placement.HERE, 1.0));
    ends = new double[lacks.length + 1];
    ends[0] = kept;
    for (int i = 0; i < lacks.length; i++) {
      ends[i + 1] = ends[i] + (1 - kept) * lacks[i] / totalLack;
    }
  }

  /** Returns the remote task whose part holds {@code point}, or null for this worker's part. */
  @Nullable List<Integer> remoteTaskAt(double point) {
    if (point < ends[0] || remoteTasks.isEmpty()) {
      return null;
    }
    int found = Arrays.binarySearch(ends, point);
    int part = found < 0 ? -found - 1 : found + 1;
    return remoteTasks.get(Math.min(part, remoteTasks.size()) - 1);
  }

  private static Map<@Nullable Object, Double> shareByWorker(
      List<Integer> tasks, Placement placement) {
    Map<@Nullable Object, Double> shares = new HashMap<>();
    tasks.forEach(task -> shares.merge(placement.workerOf(task), 1.0, Double::sum));
    shares.replaceAll((worker, count) -> count / tasks.size());
    return shares;
  }
}
