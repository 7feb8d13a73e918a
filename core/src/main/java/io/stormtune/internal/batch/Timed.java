package io.stormtune.internal.batch;

import java.util.OptionalLong;

/** A destination that has work to do at certain times, whether or not tuples arrive. */
public interface Timed {
  /** Returns when work next falls due on the task's clock, if there is any. */
  OptionalLong nextDue();

  /** Does the work that is due, on the writer thread. It may emit. */
  void runDue(long now);
}
