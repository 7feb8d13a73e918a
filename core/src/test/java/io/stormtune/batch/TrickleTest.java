package io.stormtune.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Counter;
import io.stormtune.testing.BoltHarness;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The writer throws for every tuple but those that hold a number. */
class TrickleTest {
  private final BoltHarness.Builder task =
      BoltHarness.of(
              BatchingBolt.of(batch -> batch.forEach(tuple -> tuple.getInteger(0)))
                  .flushSize(1)
                  .maxBatchSize(16)
                  .build())
          .input("value");

  @Test
  void afterALongRunDeadLettersSlowToTenASecondUntilAWriteSucceeds() {
    try (BoltHarness harness = task.subscribe(BatchingBolt.DEAD_LETTER_STREAM).start()) {
      sendBad(harness, 3_000);
      harness.awaitAcked(1_001);
      for (int tenth = 1; tenth <= 10; tenth++) {
        harness.advance(Duration.ofMillis(100));
        harness.awaitAcked(1_001 + tenth);
      }
      assertThat(harness.emitted()).hasSize(1_011);
      assertThat(harness.errors())
          .last()
          .asString()
          .contains("1000 tuples in a row", "ClassCastException");

      harness.send(1);

      harness.awaitAcked(3_001);
      assertThat(harness.emitted()).hasSize(3_000);
    }
  }

  @Test
  void tuplesThatWaitTooLongGoBackToTheSourceAndMakeNoDeadLetter() {
    try (BoltHarness harness = task.subscribe(BatchingBolt.DEAD_LETTER_STREAM).start()) {
      sendBad(harness, 3_000);
      harness.awaitAcked(1_001);

      harness.advance(Duration.ofSeconds(16));

      harness.awaitSettled();
      assertThat(harness.failed()).hasSize(1_999);
      assertThat(harness.emitted()).hasSize(1_001);
    }
  }

  @Test
  void manyBadTuplesAmongGoodOnesAreNotSlowed() {
    try (BoltHarness harness = task.subscribe(BatchingBolt.DEAD_LETTER_STREAM).start()) {
      IntStream.range(0, 3_000).forEach(i -> harness.send(i % 500 == 0 ? (Object) i : "bad"));

      harness.awaitAcked(3_000);
    }
  }

  @Test
  void aStreamWithoutAnchorsOrSubscriberIsHeldBackAndStillTried() throws InterruptedException {
    try (BoltHarness harness = task.start()) {
      Thread source =
          new Thread(() -> IntStream.range(0, 12_000).forEach(i -> harness.sendUnanchored("bad")));
      source.start();
      await().atMost(Duration.ofSeconds(30)).until(() -> rejected(harness) >= 10_000);
      source.join(300);
      assertThat(rejected(harness)).isLessThan(10_100);

      harness.advance(Duration.ofSeconds(1));
      harness.awaitFailed(1_001);
      await().atMost(Duration.ofSeconds(30)).until(() -> rejected(harness) >= 11_001);
      source.join(300);

      assertThat(source.isAlive()).isTrue();
      assertThat(harness.failed()).hasSize(1_001);
      source.interrupt();
      source.join();
    }
  }

  private static void sendBad(BoltHarness harness, int tuples) {
    IntStream.range(0, tuples).forEach(i -> harness.send("bad"));
    await().atMost(Duration.ofSeconds(30)).until(() -> rejected(harness) == tuples);
  }

  private static long rejected(BoltHarness harness) {
    return harness.metric("rejected", Counter.class).getCount();
  }
}
