package io.stormtune.internal.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.internal.pacing.Simulation.Outcome;
import io.stormtune.internal.pacing.Simulation.Sight;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs each simulated bolt under the adaptive limit, and under every fixed one that is safe. */
@Tag("slow")
class BesideFixedLimitsTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int WARM_UP_SECONDS = 40;
  private static final int SECONDS = 240;
  private static final int HIGHEST_FIXED_LIMIT = 1 << 16;

  @TestFactory
  Stream<DynamicTest> nothingTimesOutAndThroughputIsNearThatOfTheBestFixedLimit() {
    return Workloads.all().stream()
        .map(workload -> DynamicTest.dynamicTest(workload.name, () -> compare(workload)));
  }

  private static void compare(Workload workload) {
    double best = bestFixedThroughput(workload);
    assertThat(best).as("%s: the best fixed limit", workload).isPositive();

    for (Sight sight : List.of(Sight.SAME_WORKER, Sight.OTHER_WORKER)) {
      Simulation simulation = Simulation.adaptive(workload, SEED, sight);
      Outcome start = simulation.run(WARM_UP_SECONDS);
      Outcome rest = simulation.run(SECONDS);

      assertThat(start.timeouts() + rest.timeouts()).as("%s, %s", workload, sight).isZero();
      assertThat(rest.ackedPerSecond() / best).as("%s, %s", workload, sight).isGreaterThan(0.9);
    }
  }

  private static double bestFixedThroughput(Workload workload) {
    double best = 0;
    for (int limit = 1; limit <= HIGHEST_FIXED_LIMIT; limit *= 2) {
      Simulation simulation = Simulation.fixed(workload, SEED, limit);
      Outcome start = simulation.run(WARM_UP_SECONDS);
      Outcome rest = simulation.run(SECONDS);
      if (start.timeouts() + rest.timeouts() == 0) {
        best = Math.max(best, rest.ackedPerSecond());
      } else if (best > 0) {
        break;
      }
    }
    return best;
  }
}
