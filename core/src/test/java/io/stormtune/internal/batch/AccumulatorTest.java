package io.stormtune.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AccumulatorTest {
  private final Accumulator<String> batch =
      new Accumulator<>(2, Duration.ofNanos(100), 3, () -> 1_000);

  @Test
  void anEmptyBatchIsNeverDue() {
    assertThat(batch.isDue(Long.MAX_VALUE)).isFalse();
  }

  @Test
  void aBatchIsDueOnceItsFirstItemHasWaitedEvenIfTheClockWraps() {
    long start = Long.MAX_VALUE - 50;
    batch.add("a", 1, start);

    assertThat(batch.isDue(start + 99)).isFalse();
    assertThat(batch.isDue(start + 100)).isTrue();
  }

  @Test
  void aBatchIsDueAtTheFlushSizeAndGrowsUntilItIsFull() {
    batch.add("a", 1, 0);
    batch.add("b", 1, 0);
    assertThat(batch.isDue(0)).isTrue();
    assertThat(batch.isFull()).isFalse();

    batch.add("c", 1, 0);

    assertThat(batch.isFull()).isTrue();
    assertThat(batch.take()).containsExactly("a", "b", "c");
  }

  @Test
  void oneLargeItemFillsABatchAndTheNextStartsAfresh() {
    batch.add("large", 5_000, 0);
    assertThat(batch.isFull()).isTrue();
    assertThat(batch.isDue(0)).isTrue();

    batch.take();
    batch.add("small", 1, 500);

    assertThat(batch.isDue(599)).isFalse();
  }
}
