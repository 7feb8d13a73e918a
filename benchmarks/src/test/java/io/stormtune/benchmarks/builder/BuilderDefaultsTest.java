package io.stormtune.benchmarks.builder;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.benchmarks.builder.HardCase.Outcome;
import io.stormtune.benchmarks.builder.QuietCase.Senders;
import io.stormtune.testbed.LocalStorm;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/** Runs the benchmark's hard cases on a {@code LocalCluster}, for what must hold at any speed. */
@Tag("slow")
class BuilderDefaultsTest {
  private static LocalStorm storm;

  @BeforeAll
  static void startStorm() throws Exception {
    storm = LocalStorm.start();
  }

  @AfterAll
  static void closeStorm() throws Exception {
    storm.close();
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "MISSING_ACKS")
  void nothingTimesOutAndTheHeapStaysBounded(HardCase workload) throws Exception {
    Outcome outcome = workload.run(storm, 0);

    assertThat(outcome.ackedPerSecond()).isPositive();
    assertThat(outcome.timedOut()).isZero();
    assertThat(outcome.peakBytes()).isLessThan(Runtime.getRuntime().maxMemory() / 4);
  }

  @Test
  void tuplesThatAreNeverAckedDoNotStopTheSpout() throws Exception {
    // 33,000 are offered.
    assertThat(HardCase.MISSING_ACKS.run(storm, 0).emitted()).isGreaterThan(30_000);
  }

  @Test
  void aSlowWorkerDoesNotFallBehind() throws Exception {
    assertThat(SlowWorkerCase.run(storm, Contestant.BUILDER).served()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void aTupleAfterALongPauseDoesNotWaitForItsExecutorToWake(Senders senders) throws Exception {
    // A busy machine delays some tuples. An executor that oversleeps delays nearly all.
    double storms = QuietCase.run(storm, Contestant.DEFAULTS, senders).waitMillis(0.25);
    double ours = QuietCase.run(storm, Contestant.BUILDER, senders).waitMillis(0.25);

    assertThat(ours).isLessThan(2 * storms + 5);
  }
}
