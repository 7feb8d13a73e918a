package io.stormtune.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SharesTest {
  private static final int POINTS = 2_000;

  @Property(seed = "1", tries = 200)
  void anyKnownPlacementLoadsAllReceiversAlike(
      @ForAll @Size(min = 1, max = 10) List<@IntRange(max = 3) Integer> senders,
      @ForAll @Size(min = 1, max = 10) List<@IntRange(max = 3) Integer> receivers) {
    int first = senders.size();
    assertEven(
        first, receivers.size(), t -> t < first ? senders.get(t) : receivers.get(t - first), 0, 0);
  }

  @Property(seed = "2", tries = 200)
  void theDefaultSchedulersPlacementIsInferredWhereSendersAreNotKnown(
      @ForAll @IntRange(min = 1, max = 12) int senders,
      @ForAll @IntRange(min = 1, max = 12) int receivers,
      @ForAll @IntRange(min = 1, max = 6) int workers) {
    assertEven(senders, receivers, task -> task % workers, senders, workers);
  }

  @Test
  void nothingLeavesAWorkerThatHasItsShareOfReceivers() {
    Placement placement = new Placement(List.of(1, 3), Map.of(2, "other", 4, "other"));

    assertThat(Shares.even(List.of(1, 2), List.of(3, 4), placement).remoteTaskAt(0.999)).isNull();
  }

  @Test
  void aPlacementThatDoesNotFitTheDefaultSchedulerIsNotGuessedAt() {
    Placement placement = new Placement(List.of(1, 3), Map.of(4, "a", 6, "b"));

    assertThat(placement.workerOf(2)).isNull();
  }

  @Test
  void aWorkerSpillsOnlyWhileItNeverRunsDryAndOthersHaveRoom() {
    Spill spill = new Spill();
    spill.update(10, 9);
    spill.update(10, Double.NaN);
    spill.sawIdleTask();
    spill.update(10, 0);
    assertThat(spill.share()).isZero();

    spill.update(10, 0);
    assertThat(spill.share()).isOne();

    IntStream.range(0, 200).forEach(second -> spill.update(0, 0));
    assertThat(spill.share()).isZero();
  }

  /**
   * Senders come first, and ackers last. Workers are told only about tasks from {@code firstKnown}.
   */
  private static void assertEven(
      int senderCount, int receiverCount, IntUnaryOperator workerOf, int firstKnown, int ackers) {
    int end = senderCount + receiverCount + ackers;
    List<Integer> senders = IntStream.range(0, senderCount).boxed().toList();
    List<Integer> receivers = IntStream.range(senderCount, end - ackers).boxed().toList();
    Map<Integer, Integer> known = new HashMap<>();
    IntStream.range(firstKnown, end).forEach(task -> known.put(task, workerOf.applyAsInt(task)));

    double[] loads = new double[end];
    for (int sender : senders) {
      int worker = workerOf.applyAsInt(sender);
      List<Integer> local =
          IntStream.range(0, end).filter(t -> workerOf.applyAsInt(t) == worker).boxed().toList();
      List<Integer> nearby = local.stream().filter(receivers::contains).toList();
      Shares shares = Shares.even(senders, receivers, new Placement(local, known));
      for (int i = 0; i < POINTS; i++) {
        List<Integer> remote = shares.remoteTaskAt((i + 0.5) / POINTS);
        List<Integer> takers = remote == null ? nearby : remote;
        takers.forEach(task -> loads[task] += 1.0 / takers.size() / POINTS / senderCount);
      }
    }
    receivers.forEach(task -> assertThat(loads[task] * receiverCount).isCloseTo(1, within(0.02)));
  }
}
