package io.stormtune.internal.waiting;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CrowdTest {
  private final Crowd twoCores = new Crowd(2, 0);
  private long now;

  @Test
  void manyExecutorsThatKeepRunningOutOfInputNapUntilAllHaveHadATurn() {
    assertThat(napAfterASecond(50, 50_000)).isEqualTo(MILLISECONDS.toNanos(1));
    assertThat(napAfterASecond(200, 50_000)).isEqualTo(MILLISECONDS.toNanos(4));
    assertThat(napAfterASecond(2_000, 50_000)).isEqualTo(MILLISECONDS.toNanos(5));
  }

  @Test
  void nobodyNapsUnderALightLoadOrAmongFewExecutors() {
    assertThat(napAfterASecond(200, 5_000)).isZero();
    assertThat(napAfterASecond(10, 50_000)).isZero();
  }

  @Test
  void napsGoOnWhileTheyAloneMakePausesRarer() {
    assertThat(napAfterASecond(200, 50_000)).isPositive();
    assertThat(napAfterASecond(200, 5_000)).isPositive();
    assertThat(napAfterASecond(200, 3_000)).isZero();
  }

  @Test
  void theFirstTupleAfterASilenceMeetsNoNap() {
    assertThat(napAfterASecond(200, 50_000)).isPositive();
    Crowd.Member late = twoCores.new Member();
    now += SECONDS.toNanos(1);

    assertThat(late.nap(now)).isZero();
    assertThat(late.pause(now)).isZero();
  }

  private long napAfterASecond(int executors, int pauses) {
    List<Crowd.Member> members =
        Stream.generate(() -> twoCores.new Member()).limit(executors).toList();
    long nap = 0;
    for (int i = 0; i < pauses; i++) {
      now += SECONDS.toNanos(1) / pauses;
      nap = members.get(i % executors).pause(now);
    }
    return nap;
  }
}
