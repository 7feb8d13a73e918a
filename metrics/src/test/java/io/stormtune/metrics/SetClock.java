package io.stormtune.metrics;

import io.stormtune.batch.TaskClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that shows what the test sets. */
public final class SetClock implements TaskClock {
  private final AtomicLong lag = new AtomicLong();
  private volatile long nanos;

  public void set(long nanos) {
    this.nanos = nanos;
  }

  public void advance(Duration time) {
    nanos += time.toNanos();
  }

  /** Makes the next reading an old one. */
  public void lagOnce(Duration time) {
    lag.set(time.toNanos());
  }

  @Override
  public long nanoTime() {
    return nanos - lag.getAndSet(0);
  }

  @Override
  public void parkUntil(long deadline) {
    throw new UnsupportedOperationException("measuring never waits");
  }
}
