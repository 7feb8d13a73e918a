package io.stormtune.internal.pacing;

import static io.stormtune.internal.pacing.Workload.exponential;
import static io.stormtune.internal.pacing.Workload.fixed;
import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.internal.ledger.DatedReading;
import io.stormtune.internal.ledger.LedgerReading;
import io.stormtune.internal.pacing.Simulation.Outcome;
import io.stormtune.internal.pacing.Simulation.Sight;
import io.stormtune.internal.pacing.Workload.Kind;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

@PropertyDefaults(tries = 6, shrinking = ShrinkingMode.OFF)
class PendingLimitTest {
  private static final PendingLimit.Terms TERMS =
      new PendingLimit.Terms(8, Duration.ofSeconds(30), 1 << 30, 1, Duration.ofMillis(10));

  @Property(seed = "1", tries = 30)
  void anySlowBoltRunsNearCapacityWithoutTimeouts(
      @ForAll long seed,
      @ForAll Sight sight,
      @ForAll @IntRange(min = 1, max = 20) int tasks,
      @ForAll @IntRange(min = 5, max = 2_000) int millis) {
    Outcome outcome = simulate(seed, sight, w -> w.acks(tasks, fixed(millis))).run(120);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.9 * tasks * 1_000 / millis);
    assertThat(outcome.meanMillis()).isLessThan(Math.max(1_500, 8 * millis));
  }

  @Property(seed = "2", tries = 30)
  void anyPoolRunsNearCapacityWithoutTimeouts(
      @ForAll long seed,
      @ForAll Sight sight,
      @ForAll @IntRange(min = 4, max = 100) int threads,
      @ForAll @IntRange(min = 30, max = 3_000) int millis) {
    Simulation simulation = simulate(seed, sight, w -> w.pool(threads, fixed(millis)));
    Outcome start = simulation.run(40);
    Outcome rest = simulation.run(150);

    assertThat(start.timeouts() + rest.timeouts()).isZero();
    assertThat(rest.ackedPerSecond()).isGreaterThan(0.9 * threads * 1_000 / millis);
  }

  @Property(seed = "3")
  void aWideBoltIsKeptBusyFromTheStart(@ForAll long seed, @ForAll Sight sight) {
    Simulation simulation = simulate(seed, sight, w -> w.acks(100, fixed(50)));

    assertThat(simulation.run(1).ackedPerSecond()).isGreaterThan(0.9 * 2_000);
  }

  @Test
  void aFastBoltIsAtFullSpeedInAFifthOfASecondAndKeepsItsLatencyNearNothing() {
    Simulation simulation = simulate(4, Sight.SAME_WORKER, w -> w.acks(2, fixed(0.002)));
    simulation.run(0.2);

    Outcome outcome = simulation.run(2);

    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.98 * 1_000_000);
    assertThat(outcome.meanMillis()).isLessThan(15);
  }

  @Property(seed = "5")
  void inputBelowCapacityIsNeverHeldBack(@ForAll long seed, @ForAll Sight sight) {
    Workload.Work call =
        (t, now, r) -> 50 * r.nextExponential() + (r.nextInt(100) == 0 ? 1_500 : 0);
    Simulation simulation = simulate(seed, sight, w -> w.acks(100, call).offeredPerSecond = 1_000);

    assertThat(simulation.run(20).heldBackMillis()).isZero();
  }

  @Property(seed = "6")
  void aBoltThatSlowsTenfoldCausesNoTimeoutAndRecovers(
      @ForAll long seed, @ForAll Sight sight, @ForAll @IntRange(min = 5, max = 100) int millis) {
    Workload.Work call = (task, now, random) -> now > 2e4 && now < 8e4 ? 10 * millis : millis;
    Simulation simulation = simulate(seed, sight, w -> w.acks(4, call));

    assertThat(simulation.run(82).timeouts()).isZero();
    assertThat(simulation.run(5).ackedPerSecond()).isGreaterThan(0.9 * 4_000 / millis);
  }

  @Property(seed = "7", tries = 9)
  void aBoltThatWasDownForMinutesDoesNotComeBackToAFlood(
      @ForAll long seed, @ForAll Sight sight, @ForAll boolean hasPool) {
    Simulation simulation =
        simulate(
            seed,
            sight,
            w -> (hasPool ? w.pool(2, fixed(100)) : w.acks(2, fixed(100))).stalls(20, 300));
    simulation.run(330);

    Outcome outcome = simulation.run(60);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.9 * 20);
  }

  @Property(seed = "8", tries = 2)
  void aFloodFromASuddenSlowdownIsWorkedOffAndNotRepeated(
      @ForAll long seed, @ForAll boolean hasPool) {
    Workload.Work call = (task, now, random) -> now < 5e3 ? 1 : 4_000;
    Simulation simulation =
        simulate(
            seed, Sight.SAME_WORKER, w -> (hasPool ? w.pool(4, call) : w.acks(4, call)).keyed());

    assertThat(simulation.run(400).timeouts()).isPositive();
    Outcome outcome = simulation.run(200);
    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.5);
  }

  @Test
  void aStuckTaskThatRoutingAvoidsHoldsNobodyUp() {
    Workload.Work call = (task, now, random) -> task == 0 && now > 5e3 ? 20_000 : 1;
    Simulation simulation = simulate(9, Sight.SAME_WORKER, w -> w.acks(4, call));
    simulation.run(6);

    assertThat(simulation.run(60).ackedPerSecond()).isGreaterThan(0.9 * 3_000);
  }

  @Property(seed = "10")
  void aBoltThatAcksEveryThousandTuplesIsNotStarved(@ForAll long seed, @ForAll Sight sight) {
    Simulation simulation =
        simulate(seed, sight, w -> w.acks(1, fixed(0.5)).flushes(Kind.BATCH, 1_000, 0, 0));

    assertThat(simulation.run(30).timeouts()).isZero();
    assertThat(simulation.run(60).ackedPerSecond()).isGreaterThan(0.9 * 2_000);
  }

  @Test
  void aBatchThatTimedOutForLackOfInputFillsWhenInputComes() {
    Workload workload =
        new Workload("", w -> w.acks(1, fixed(0.5)).flushes(Kind.BATCH, 1_000, 0, 0));
    workload.offeredPerSecond = 0.05;
    Simulation simulation = Simulation.adaptive(workload, 14, Sight.SAME_WORKER);
    assertThat(simulation.run(100).timeouts()).isPositive();
    workload.offeredPerSecond = 1e6;
    simulation.run(20);

    assertThat(simulation.run(30).ackedPerSecond()).isGreaterThan(0.9 * 2_000);
  }

  @Property(seed = "15", tries = 6)
  void soDoesOneThatABoltsOwnThreadWrites(@ForAll boolean wasBusyBefore, @ForAll Sight sight) {
    Workload workload =
        new Workload("", w -> w.acks(1, fixed(0.5)).flushes(Kind.TIMER, 1_000, 0, 0));
    workload.offeredPerSecond = wasBusyBefore ? 1_000 : 0.05;
    Simulation simulation = Simulation.adaptive(workload, 15, sight);
    simulation.run(60);
    workload.offeredPerSecond = 1;
    assertThat(simulation.run(200).timeouts()).isPositive();
    workload.offeredPerSecond = 1e6;
    simulation.run(40);

    assertThat(simulation.run(60).ackedPerSecond()).isGreaterThan(0.9 * 2_000);
  }

  @Test
  void aSpoutIsNotStarvedByTheStandingQueueOfAnother() {
    LedgerReading.Queue queue = new LedgerReading.Queue(1_000, 200_000, 0, 0, 1);
    LedgerReading.Held held = new LedgerReading.Held(0, 0, 0, 0, false);
    LedgerReading busy = new LedgerReading(1, queue, held, 0, 0, 0, false, null);
    List<Downstream.Bolt> bolt = List.of(new Downstream.Bolt(List.of(1), true, false));
    PendingLimit limit =
        new PendingLimit(TERMS, () -> new Downstream(bolt, task -> new DatedReading(busy, 0)), 0);

    for (long millis = 0; millis < 20_000; millis += 200) {
      settle(limit, emit(limit, millis, Integer.MAX_VALUE), true);
    }

    assertThat(limit.current()).isGreaterThan(100);
  }

  @Test
  void whatABoltHoldsForATickStaysWithinTheHeap() {
    int bytes = 10_000;
    Simulation simulation =
        simulate(
            11,
            Sight.SAME_WORKER,
            w -> w.flushes(Kind.BATCH, Integer.MAX_VALUE, 5_000, 0).messageBytes = bytes);

    assertThat(simulation.run(60).peak() * bytes)
        .isBetween(Simulation.HEAP_BYTES * 9 / 10, Simulation.HEAP_BYTES);
  }

  @Property(seed = "12", tries = 2)
  void spoutTasksDoNotTakeEachOthersQueuesForASlowBolt(@ForAll long seed) {
    Simulation simulation =
        simulate(seed, Sight.OTHER_WORKER, w -> w.acks(8, exponential(10)).spouts(20, 300));
    simulation.run(30);

    Outcome outcome = simulation.run(60);

    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.95 * 800);
    assertThat(outcome.meanMillis()).isLessThan(500);
  }

  @Test
  void aLimitFromABusyHourSinksWhenItIsNotUsed() {
    Workload workload = new Workload("", w -> w.acks(2, fixed(0.01)).offeredPerSecond = 190_000);
    Simulation simulation = Simulation.adaptive(workload, 13, Sight.SAME_WORKER);
    simulation.run(2);
    int busy = simulation.limit();
    workload.offeredPerSecond = 10;
    simulation.run(200);

    assertThat(busy).isGreaterThan(200);
    assertThat(simulation.limit()).isLessThan(20);
  }

  @Test
  void messagesThatFailFastDoNotRaiseTheLimit() {
    PendingLimit limit = limitWithNoBolts();
    for (long millis = 0; millis < 10_000; millis++) {
      int emitted = emit(limit, millis, Integer.MAX_VALUE);
      settle(limit, emitted, false);
    }

    assertThat(limit.current()).isEqualTo(8);
  }

  @Test
  void timeThatTheSpoutSpendsBlockedIsNotHeldAgainstTheBolts() {
    PendingLimit limit = limitWithNoBolts();
    long millis = 0;
    for (int poll = 0; poll < 50; poll++) {
      for (int left = 500; left > 0; ) {
        int emitted = emit(limit, millis, left);
        left -= emitted;
        millis += left > 0 ? 1 : 200;
        settle(limit, emitted, true);
      }
    }

    assertThat(limit.current()).isGreaterThanOrEqualTo(500);
  }

  private static Simulation simulate(long seed, Sight sight, Consumer<Workload> setUp) {
    return Simulation.adaptive(new Workload("", setUp), seed, sight);
  }

  private static PendingLimit limitWithNoBolts() {
    return new PendingLimit(TERMS, () -> new Downstream(List.of(), task -> null), 0);
  }

  private static int emit(PendingLimit limit, long millis, int most) {
    int emitted = 0;
    for (; limit.allowance(millis * 1_000_000) > 0 && emitted < most; emitted++) {
      limit.emitted(List.of());
    }
    return emitted;
  }

  private static void settle(PendingLimit limit, int messages, boolean acked) {
    for (int i = 0; i < messages; i++) {
      limit.settled(acked);
    }
  }
}
