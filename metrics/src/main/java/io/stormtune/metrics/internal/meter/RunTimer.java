package io.stormtune.metrics.internal.meter;

/** Times something that comes and goes, and counts a run in while it lasts. Thread-safe. */
final class RunTimer {
  private boolean running;
  private long began;
  private long countedUpTo;
  private long ended;
  private long nanos;
  private long longest;

  synchronized void begin(long now) {
    running = true;
    began = now;
    countedUpTo = now;
  }

  synchronized void end(long now) {
    countUpTo(now);
    running = false;
    ended++;
  }

  /** Returns the runs since the last call. */
  synchronized TaskSample.Runs take(long now) {
    countUpTo(now);
    TaskSample.Runs runs = new TaskSample.Runs(ended, nanos, longest);
    ended = 0;
    nanos = 0;
    longest = 0;
    return runs;
  }

  private void countUpTo(long now) {
    if (running && now - countedUpTo > 0) {
      nanos += now - countedUpTo;
      countedUpTo = now;
      longest = Math.max(longest, now - began);
    }
  }
}
