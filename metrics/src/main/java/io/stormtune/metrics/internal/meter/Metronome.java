package io.stormtune.metrics.internal.meter;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts milliseconds, for threads that only need to know whether one has passed. Its thread runs
 * while it is asked for, and ends soon after. Thread-safe.
 */
final class Metronome {
  /** The beat while no thread runs. */
  static final long SILENT = 0;

  /** A JVM needs only one. */
  static final Metronome SHARED = new Metronome();

  private static final long BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int BEATS_A_REQUEST = 100;

  private final AtomicLong beat = new AtomicLong(SILENT);
  private final AtomicBoolean running = new AtomicBoolean();
  private volatile boolean wanted;
  private long beats;

  long beat() {
    return beat.getOpaque();
  }

  /** Keeps it going for a tenth of a second at least, unless it is just stopping. */
  void request() {
    if (!wanted) {
      wanted = true;
    }
    if (!running.get() && running.compareAndSet(false, true)) {
      SampleCourier.daemons("stormtune-metronome").newThread(this::run).start();
    }
  }

  private void run() {
    while (wanted) {
      wanted = false;
      for (int i = 0; i < BEATS_A_REQUEST; i++) {
        beat.set(++beats);
        LockSupport.parkNanos(BEAT_NANOS);
      }
    }
    beat.set(SILENT);
    running.set(false);
  }
}
