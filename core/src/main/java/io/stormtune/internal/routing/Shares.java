package io.stormtune.internal.routing;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How the senders in one worker divide a stream between that worker and the tasks elsewhere.
 *
 * <p>Each worker supplies a share of the stream, and should get the share that its receivers have
 * of the bolt's capacity. It keeps as much as it should get. The rest goes to the workers that lack
 * supply, in proportion to what they lack. Every receiver is then equally busy, and no fewer tuples
 * could cross between workers.
 */
final class Shares {
  private final List<List<Integer>> remoteTasks;

  /** Cuts [0, 1) into this worker's part, and then one part for each remote task. */
  private final double[] ends;

  /**
   * Works the shares out.
   *
   * @param supply each worker's share of the stream
   * @param workerOf names a task's worker as {@link Placement} does
   */
  Shares(
      Map<@Nullable Object, Double> supply,
      List<Integer> receivers,
      IntToDoubleFunction capacity,
      IntFunction<@Nullable Object> workerOf) {
    Map<@Nullable Object, Double> demand = shareByWorker(receivers, capacity, workerOf);
    remoteTasks =
        receivers.stream()
            .filter(t -> !Placement.HERE.equals(workerOf.apply(t)))
            .map(List::of)
            .toList();

    double[] lacks = new double[remoteTasks.size()];
    for (int i = 0; i < lacks.length; i++) {
      int task = remoteTasks.get(i).get(0);
      Object worker = workerOf.apply(task);
      double supplied = worker == null ? 0 : supply.getOrDefault(worker, 0.0);
      double lacking = Math.max(0, 1 - supplied / demand.getOrDefault(worker, 1.0));
      lacks[i] = lacking * capacity.applyAsDouble(task);
    }
    if (Arrays.stream(lacks).sum() == 0) {
      Arrays.fill(lacks, 1);
    }
    double totalLack = Arrays.stream(lacks).sum();

    double wanted = demand.getOrDefault(Placement.HERE, 0.0);
    double kept = wanted == 0 ? 0 : Math.min(1, wanted / supply.getOrDefault(Placement.HERE, 1.0));
    ends = new double[lacks.length + 1];
    ends[0] = kept;
    for (int i = 0; i < lacks.length; i++) {
      ends[i + 1] = ends[i] + (1 - kept) * lacks[i] / totalLack;
    }
  }

  /** Returns the shares that are right if all senders emit alike, and all receivers are alike. */
  static Shares even(List<Integer> senders, List<Integer> receivers, Placement placement) {
    return new Shares(
        shareByWorker(senders, task -> 1, placement::workerOf),
        receivers,
        task -> 1,
        placement::workerOf);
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
      List<Integer> tasks, IntToDoubleFunction weight, IntFunction<@Nullable Object> workerOf) {
    Map<@Nullable Object, Double> shares = new HashMap<>();
    tasks.forEach(
        task -> shares.merge(workerOf.apply(task), weight.applyAsDouble(task), Double::sum));
    double total = shares.values().stream().mapToDouble(Double::doubleValue).sum();
    shares.replaceAll((worker, sum) -> sum / total);
    return shares;
  }
}
