package io.stormtune.internal.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.internal.pacing.Simulation.Outcome;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

@PropertyDefaults(tries = 8, shrinking = ShrinkingMode.OFF)
class PendingLimitTest {
  @Property(seed = "1", tries = 40)
  void anySlowBoltRunsNearCapacityWithoutTimeouts(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 20) int tasks,
      @ForAll @IntRange(min = 2, max = 2_000) int millis) {
    Simulation simulation = new Simulation(seed, tasks, millis);

    Outcome outcome = simulation.run(200);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.85 * tasks * 1_000 / millis);
    assertThat(outcome.meanMillis()).isLessThan(Math.max(1_500, 8 * millis));
  }

  @Property(seed = "2")
  void fullThroughputComesWithinThreeSecondsOfTheFirstAck(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 100, 50);
    simulation.runToFirstAck();
    simulation.run(2);

    assertThat(simulation.run(1).ackedPerSecond()).isGreaterThan(0.9 * 2_000);
  }

  @Property(seed = "3")
  void aBoltThatSlowsTenfoldCausesNoTimeoutAndRecovers(
      @ForAll long seed, @ForAll @IntRange(min = 5, max = 100) int millis) {
    Simulation simulation = new Simulation(seed, 4, millis);
    simulation.run(20);

    simulation.serviceMillis = random -> 10 * millis;
    Outcome slow = simulation.run(60);
    simulation.serviceMillis = random -> millis;
    simulation.run(8);

    assertThat(slow.timeouts()).isZero();
    assertThat(slow.ackedPerSecond()).isGreaterThan(0.85 * 400 / millis);
    assertThat(simulation.run(5).ackedPerSecond()).isGreaterThan(0.85 * 4_000 / millis);
  }

  @Property(seed = "4")
  void inputBelowCapacityIsNeverHeldBack(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 100, 0);
    simulation.offeredPerSecond = 1_000;
    simulation.serviceMillis = r -> 50 * r.nextExponential() + (r.nextInt(100) == 0 ? 1_500 : 0);

    assertThat(simulation.run(100).heldBackMillis()).isZero();
  }

  @Property(seed = "5")
  void keyedTasksGetQueuesLongEnoughForUnluckyStreaks(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 16, 0);
    simulation.keyed = true;
    simulation.serviceMillis = random -> 5 * random.nextExponential();

    assertThat(simulation.run(60).ackedPerSecond()).isGreaterThan(0.9 * 3_200);
  }

  @Test
  void aFastBoltKeepsItsLatencyNearNothing() {
    Simulation simulation = new Simulation(6, 2, 0.01);
    simulation.run(1);

    Outcome outcome = simulation.run(3);

    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.98 * 200_000);
    assertThat(outcome.meanMillis()).isLessThan(12);
  }

  @Property(seed = "7")
  void aBoltThatAcksEveryThousandTuplesIsNotStarved(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 20) int tenthsOfMillis,
      @ForAll boolean inOtherWorker) {
    Simulation simulation = new Simulation(seed, 1, tenthsOfMillis / 10.0);
    simulation.inOtherWorker = inOtherWorker;
    simulation.ackEvery = 1_000;
    simulation.runToFirstAck();

    Outcome outcome = simulation.run(120);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.9 * 10_000 / tenthsOfMillis);
  }

  @Property(seed = "8", tries = 4)
  void aBoltThatAcksOnATickGetsAllItCanTake(@ForAll long seed, @ForAll boolean inOtherWorker) {
    Simulation simulation = new Simulation(seed, 1, 0.2);
    simulation.inOtherWorker = inOtherWorker;
    simulation.ackEveryMillis = 1_000;
    simulation.runToFirstAck();
    simulation.run(5);

    Outcome outcome = simulation.run(120);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.9 * 5_000);
  }

  @Property(seed = "9")
  void aBoltThatIsSlowToPrepareIsNotFlooded(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 2, 100);
    simulation.block(12_000);

    assertThat(simulation.run(120).timeouts()).isZero();
  }

  @Property(seed = "10", tries = 4)
  void spoutTasksDoNotTakeEachOthersQueuesForASlowBolt(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 8, 0);
    simulation.serviceMillis = random -> 10 * random.nextExponential();
    for (int i = 1; i < 20; i++) {
      simulation.run(0.3);
      simulation.addSpoutTask();
    }
    simulation.run(120);

    Outcome outcome = simulation.run(200);

    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.95 * 800);
    assertThat(outcome.meanMillis()).isLessThan(1_500);
  }

  @Property(seed = "15", tries = 4)
  void spoutTasksThatCannotSeeTheirBoltCauseNoTimeouts(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 4, 10);
    simulation.inOtherWorker = true;
    for (int i = 1; i < 20; i++) {
      simulation.run(0.3);
      simulation.addSpoutTask();
    }

    Outcome outcome = simulation.run(300);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.95 * 400);
  }

  @Property(seed = "18", tries = 4)
  void spoutTasksDoNotDriveOneAnotherUpWhenAFastBoltPauses(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 2, 0.02);
    simulation.inOtherWorker = true;
    for (int i = 1; i < 8; i++) {
      simulation.addSpoutTask();
      simulation.run(0.03);
    }

    for (int pause = 0; pause < 10; pause++) {
      simulation.block(60);
      Outcome outcome = simulation.run(1);

      assertThat(outcome.ackedPerSecond()).isGreaterThan(0.85 * 100_000);
      assertThat(outcome.meanMillis()).isLessThan(300);
    }
  }

  @Property(seed = "16")
  void aBoltThatWasDownForMinutesDoesNotComeBackToAFlood(
      @ForAll long seed, @ForAll boolean inOtherWorker) {
    Simulation simulation = new Simulation(seed, 2, 100);
    simulation.inOtherWorker = inOtherWorker;
    simulation.run(20);
    simulation.block(300_000);
    simulation.run(360);

    Outcome outcome = simulation.run(60);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.9 * 20);
  }

  @Property(seed = "17", tries = 4)
  void aFloodAtTheStartIsWorkedOffAndNotRepeated(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 2, 100);
    simulation.inOtherWorker = true;
    simulation.block(18_000);
    simulation.run(400);

    Outcome outcome = simulation.run(60);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.9 * 20);
  }

  @Property(seed = "11", tries = 4)
  void tuplesThatFailFastDoNotRaiseTheLimit(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 2, 100);
    simulation.run(10);
    simulation.failShare = 1;
    simulation.run(10);
    simulation.failShare = 0;

    Outcome outcome = simulation.run(60);

    assertThat(outcome.timeouts()).isZero();
    assertThat(outcome.ackedPerSecond()).isGreaterThan(0.9 * 20);
  }

  @Property(seed = "12", tries = 4)
  void throughputReturnsLongBeforeTheTuplesOfADeadWorkerTimeOut(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 4, 1);
    simulation.inOtherWorker = true;
    simulation.run(5);
    simulation.lostShare = 0.5;
    simulation.run(5);
    simulation.lostShare = 0;
    simulation.run(5);

    assertThat(simulation.run(60).ackedPerSecond()).isGreaterThan(0.9 * 4_000);
  }

  @Property(seed = "13", tries = 4)
  void aFewTuplesThatAreNeverAckedDoNotUseUpTheLimit(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 4, 1);
    simulation.lostShare = 0.01;

    assertThat(simulation.run(120).ackedPerSecond()).isGreaterThan(0.9 * 4_000);
  }

  @Test
  void aLimitFromABusyHourSinksWhenItIsNotUsed() {
    Simulation simulation = new Simulation(14, 2, 0.01);
    simulation.offeredPerSecond = 190_000;
    simulation.run(2);
    int busy = simulation.limit(0);
    simulation.offeredPerSecond = 10;
    simulation.run(200);

    assertThat(busy).isGreaterThan(200);
    assertThat(simulation.limit(0)).isLessThan(20);
  }

  @Test
  void timeThatTheSpoutSpendsBlockedIsNotHeldAgainstTheBolts() {
    PendingLimit limit = new PendingLimit(8, Duration.ofSeconds(30), () -> Activity.IDLE);
    long now = 0;
    for (int poll = 0; poll < 50; poll++) {
      for (int left = 500; left > 0; ) {
        int emitted = 0;
        for (; limit.admits(now) && left > 0; left--, emitted++) {
          limit.emitted();
        }
        now += Duration.ofMillis(left > 0 ? 1 : 200).toNanos();
        for (int i = 0; i < emitted; i++) {
          limit.settled(true);
        }
      }
    }

    assertThat(limit.current()).isGreaterThanOrEqualTo(500);
  }
}
