package io.stormtune.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.storm.utils.Time;

/** Moves a harness's clock, and runs on the way what Storm would run from its timer threads. */
final class Timers {
  private final HarnessClock clock;
  private final List<Timer> timers = new ArrayList<>();
  private long advanced;

  Timers(HarnessClock clock) {
    this.clock = clock;
  }

  void every(Duration period, Runnable action) {
    if (!period.isPositive()) {
      throw new IllegalArgumentException("a timer's period must be positive, but was " + period);
    }
    timers.add(new Timer(period.toNanos(), action, advanced + period.toNanos()));
  }

  void advance(Duration time) {
    long end = Math.addExact(advanced, time.toNanos());
    for (Optional<Timer> next = firstDueBy(end); next.isPresent(); next = firstDueBy(end)) {
      Timer timer = next.get();
      moveTo(timer.due);
      timer.due += timer.period;
      timer.action.run();
    }
    moveTo(end);
  }

  private Optional<Timer> firstDueBy(long end) {
    return timers.stream().filter(it -> it.due <= end).min(Comparator.comparingLong(it -> it.due));
  }

  private void moveTo(long nanos) {
    // Storm has one clock for the whole JVM, so only the test may decide to simulate it.
    if (Time.isSimulating()) {
      Time.advanceTimeNanos(nanos - advanced);
    }
    clock.advance(nanos - advanced);
    advanced = nanos;
  }

  private static final class Timer {
    final long period;
    final Runnable action;
    long due;

    Timer(long period, Runnable action, long due) {
      this.period = period;
      this.action = action;
      this.due = due;
    }
  }
}
