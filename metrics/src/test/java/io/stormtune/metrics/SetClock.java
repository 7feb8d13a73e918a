package io.stormtune.metrics;

import io.stormtune.batch.TaskClock;
import java.time.Duration;

/** A clock that shows what the test sets. */
public final class SetClock implements TaskClock {
  private volatile long nanos;

  public void set(long nanos) {
    this.nanos = nanos;
  }

  public void advance(Duration time) {
    nanos += time.toNanos();
  }

  @Override
  public long nanoTime() {
    return nanos;
  }

  @Override
  public void parkUntil(long deadline) {
    throw new UnsupportedOperationException("measuring never waits");
  }
}
