package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Cause;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.render.ReportText;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Simulated topologies with one fault each. The benchmark runs the same ones in real time. */
class PlantedCauseTest {
  private static final Simulation.Service STEADY = (task, random) -> 10;
  private static final Simulation.Service VARIED =
      (task, random) -> 10 * Simulation.exponential(random);

  @Property(tries = 5, seed = "1")
  void aHealthyTopologyGetsNoAdvice(@ForAll long seed) {
    for (Simulation.Service service : List.of(STEADY, VARIED)) {
      Report report = new Simulation(160, service).run(4, seed);

      assertThat(report.advice()).isEmpty();
      assertThat(report.status()).isEqualTo(Report.Status.HEALTHY);
      assertThat(report.bottleneck()).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.96, 1.0, 1.3, 2.5})
  void followingTheAdviceOnceCutsTheWaitToATenthWithFewTasksToSpare(double load) {
    double rate = 400 * load;
    for (Simulation simulation :
        List.of(
            new Simulation(rate, STEADY),
            new Simulation(rate, VARIED),
            new Simulation(rate, STEADY).roundRobin())) {
      Report before = simulation.run(4, 1);
      Advice advice = first(before, Cause.TOO_FEW_TASKS);
      long tenth = p99(before) / 10;

      Report after = simulation.run(advice.parallelism(), 2);
      assertThat(p99(after)).isLessThan(tenth);
      assertThat(after.advice())
          .extracting(Advice::cause)
          .doesNotContain(Cause.TOO_FEW_TASKS, Cause.TOO_MANY_TASKS);
      int tooFewToBeFair = (int) Math.ceil(advice.parallelism() / 1.5) - 1;
      assertThat(p99(simulation.run(tooFewToBeFair, 2))).isGreaterThanOrEqualTo(tenth);
    }
  }

  @Test
  void tooManyTasksAreASavingAndNoAlarm() {
    Simulation simulation = new Simulation(200, STEADY);
    Report report = simulation.run(40, 1);

    Advice advice = first(report, Cause.TOO_MANY_TASKS);
    assertThat(report.status()).isEqualTo(Report.Status.HEALTHY);
    assertThat(advice.command())
        .isEqualTo("storm rebalance orders -e work=" + advice.parallelism());
    assertThat(simulation.run(advice.parallelism(), 2).advice()).isEmpty();
  }

  @Property(tries = 5, seed = "1")
  void aHotKeyIsNotTakenForTooFewTasks(@ForAll long seed) {
    Report report = new Simulation(300, VARIED).hotKey(0.3).run(8, seed);

    assertThat(first(report, Cause.HOT_KEY).recipe()).contains(".by(\"key\").increments()");
    assertThat(report.bottleneck()).isEqualTo("work");
  }

  @Property(tries = 5, seed = "1")
  void aSlowTaskIsNamed(@ForAll long seed) {
    Report report =
        new Simulation(240, (task, random) -> (task == 2 ? 4 : 1) * VARIED.millis(task, random))
            .run(8, seed);

    int third = report.figures().bolts().get(0).taskFigures().get(2).id();
    assertThat(first(report, Cause.SLOW_TASK).evidence())
        .startsWith("Task " + third + " on host:6700");
  }

  @Property(tries = 5, seed = "1")
  void stallsCallForShortestQueueRouting(@ForAll long seed) {
    Report report =
        new Simulation(160, (task, random) -> random.nextInt(100) == 0 ? 1_500 : 10).run(10, seed);

    assertThat(first(report, Cause.STALLS).change()).contains("from(\"numbers\")");
  }

  @Test
  void soDoLongWaitsAtHalfLoadThatOnlyTheShuffleCauses() {
    Report report =
        new Simulation(1_000, (task, random) -> 50 * Simulation.exponential(random)).run(100, 1);

    assertThat(first(report, Cause.STALLS).evidence()).contains("while others are idle");
  }

  @Test
  void aSlowMultilangProcessIsFoundThoughItsExecutorIsIdle() {
    Simulation simulation = new Simulation(220, VARIED).multilang();
    Report report = simulation.run(2, 1);

    Advice advice = first(report, Cause.SLOW_PROCESS);
    assertThat(report.figures().bolts().get(0).inputs().get(0).localDelay().max()).isZero();
    assertThat(advice.command()).isNull();
    assertThat(p99(simulation.run(advice.parallelism(), 2))).isLessThan(p99(report) / 10);
  }

  @Test
  void aTrickleIsReportedButNotJudged() {
    Report report = new Simulation(5 / 60.0, STEADY).run(1, 1);

    assertThat(report.status()).isEqualTo(Report.Status.TOO_LITTLE_DATA);
    assertThat(ReportText.of(report)).contains("Too little data for advice on 'work'");
    assertThat(report.figures().bolts().get(0).service().p50())
        .isCloseTo(10_000, withinPercentage(1));
  }

  private static Advice first(Report report, Cause cause) {
    assertThat(report.advice())
        .as(ReportText.of(report))
        .first()
        .extracting(Advice::cause)
        .isEqualTo(cause);
    return report.advice().get(0);
  }

  private static long p99(Report report) {
    return report.figures().bolts().get(0).delay().p99();
  }
}
