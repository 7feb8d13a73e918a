package io.stormtune.internal.waiting;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CalmWaitTest {
  @Test
  void inputThatNobodyRingsForIsPolledAsOftenAsStormDoesWhileItIsFrequent() {
    assertThat(CalmWait.sleepAfter(MILLISECONDS.toNanos(30), true))
        .isEqualTo(MILLISECONDS.toNanos(1));
    assertThat(CalmWait.sleepAfter(HOURS.toNanos(1), true)).isEqualTo(MILLISECONDS.toNanos(100));
  }

  @Test
  void anExecutorWithASenderThatNeverRingsAlwaysPollsAsOftenAsStormDoes() {
    assertThat(CalmWait.sleepAfter(HOURS.toNanos(1), false)).isEqualTo(MILLISECONDS.toNanos(1));
  }

  @Test
  void noRingIsLost() throws Exception {
    int rings = 2_000;
    AtomicInteger sent = new AtomicInteger();
    AtomicInteger seen = new AtomicInteger();
    CompletableFuture<Doorbell> doorbell = new CompletableFuture<>();
    Thread executor =
        new Thread(() -> {
          Doorbell own = Doorbell.ofThisThread();
          doorbell.complete(own);
          while (seen.get() < rings) {
            own.sleepUnlessRung(HOURS.toNanos(1));
            own.answer();
            seen.set(sent.get());
          }
        });
    executor.setDaemon(true);
    executor.start();

    long deadline = System.nanoTime() + MINUTES.toNanos(2);
    while (sent.get() < rings && System.nanoTime() < deadline) {
      sent.incrementAndGet();
      doorbell.get().ring();
      while (seen.get() < sent.get() && System.nanoTime() < deadline) {
        Thread.yield();
      }
    }

    assertThat(seen).hasValue(rings);
  }
}
