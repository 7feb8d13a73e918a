package io.stormtune.metrics.internal.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ThriftyClockTest {
  private static final long MILLI = 1_000_000;

  private long now = MILLI;
  private int readings;
  private boolean beating;
  private final ThriftyClock clock =
      new ThriftyClock(
          this::read, () -> beating ? now / MILLI : Metronome.SILENT, () -> beating = true);

  private long read() {
    readings++;
    return now;
  }

  @Test
  void stepsThatAreNotQuickAreAllTimedExactly() {
    for (int i = 0; i < 10_000; i++) {
      now += 6_000;
      assertThat(clock.step()).isEqualTo(now);
    }
    assertThat(beating).isFalse();
  }

  @Test
  void quickStepsShareReadingsAndAreOffByLessThanARound() {
    for (int i = 0; i < 100_000; i++) {
      now += 1_000;
      assertThat(now - clock.step()).isBetween(0L, 15_000L);
    }
    assertThat(readings).isLessThan(100_000 / 12);
  }

  @Test
  void aPauseOfAMillisecondIsNeverMissedAmongQuickSteps() {
    Random random = new Random(1);
    for (int i = 0; i < 200_000; i++) {
      now += 300;
      clock.step();
      if (random.nextInt(1_000) == 0) {
        now += MILLI;
        assertThat(clock.now()).isEqualTo(now);
      }
    }
    assertThat(readings).isLessThan(100_000);
  }

  @Test
  void theMetronomeBeatsOnRequestAndThenFallsSilent() {
    Metronome metronome = new Metronome();

    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> {
          metronome.request();
          return metronome.beat() > 3;
        });
    await().atMost(Duration.ofMinutes(1)).until(() -> metronome.beat() == Metronome.SILENT);
  }
}
