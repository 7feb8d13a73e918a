package io.stormtune.metrics.internal.meter;

import io.stormtune.batch.TaskClock;
import java.util.function.LongSupplier;

/**
 * An executor's clock that may repeat its last reading. For a bolt that does next to nothing, to
 * read the clock costs more than all the rest of measuring.
 *
 * <p>It repeats only after hundreds of steps in a row have come under 5 µs apart, for at most 15
 * steps, and never across a beat of the {@link Metronome}. So a time is mostly off by a few
 * microseconds, and a pause of more than about a millisecond is timed in full. Not thread-safe.
 */
final class ThriftyClock {
  private static final int STEPS_A_ROUND = 16;
  private static final long QUICK_ROUND_NANOS = STEPS_A_ROUND * 5_000;
  private static final int QUICK_ROUNDS_NEEDED = 16;

  private final LongSupplier clock;
  private final LongSupplier beats;
  private final Runnable requestBeats;
  private long reading;
  private long beatOfReading;
  private long roundStart;
  private int steps;
  private int quickRounds;
  private boolean mayRepeat;

  ThriftyClock(LongSupplier clock, LongSupplier beats, Runnable requestBeats) {
    this.clock = clock;
    this.beats = beats;
    this.requestBeats = requestBeats;
  }

  /** A clock that a test sets does not keep time with the metronome, and so is always read. */
  static ThriftyClock of(TaskClock clock) {
    return clock.equals(TaskClock.SYSTEM)
        ? new ThriftyClock(System::nanoTime, Metronome.SHARED::beat, Metronome.SHARED::request)
        : new ThriftyClock(clock::nanoTime, () -> Metronome.SILENT, () -> {});
  }

  /** Begins a step, such as a call of {@code execute}, and returns the time. */
  long step() {
    if (++steps < STEPS_A_ROUND) {
      mayRepeat = quickRounds == QUICK_ROUNDS_NEEDED;
      return now();
    }
    steps = 0;
    mayRepeat = false;
    long now = read();
    // One slow round is mostly the scheduler's doing, so it only halves the count of quick ones.
    quickRounds =
        now - roundStart < QUICK_ROUND_NANOS
            ? Math.min(quickRounds + 1, QUICK_ROUNDS_NEEDED)
            : quickRounds / 2;
    roundStart = now;
    if (quickRounds == QUICK_ROUNDS_NEEDED) {
      requestBeats.run();
    }
    return now;
  }

  long now() {
    return repeats() ? reading : read();
  }

  /** Returns whether {@link #now} would repeat. In one step of each round it never does. */
  boolean repeats() {
    return mayRepeat && beatOfReading != Metronome.SILENT && beats.getAsLong() == beatOfReading;
  }

  long read() {
    beatOfReading = beats.getAsLong();
    reading = clock.getAsLong();
    return reading;
  }

  /** Learns that the executor may now rest, so that the last reading is no guide to the next. */
  void forget() {
    beatOfReading = Metronome.SILENT;
  }
}
