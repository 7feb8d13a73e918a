package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.internal.client.Outcome;

/**
 * Says when an {@code EXISTS} should go along with each {@code MGET}. It doubles Redis's work and
 * saves a second trip, so it pays only while keys are being missed. A proxy or an ACL may refuse
 * it, so after a failure it is left out for twice as long each time.
 */
final class MissChecks {
  private static final int BATCHES_AFTER_A_MISS = 64;
  private static final int FIRST_PAUSE = 64;

  private long batch;
  private long wantedUntil;
  private long pausedUntil;
  private long pause = FIRST_PAUSE;

  /** Call it once for each batch. */
  boolean areWorthIt() {
    batch++;
    return batch <= wantedUntil && batch > pausedUntil;
  }

  void sawMiss() {
    wantedUntil = batch + BATCHES_AFTER_A_MISS;
  }

  void ended(Outcome check) {
    if (check == Outcome.CONFIRMED) {
      pause = FIRST_PAUSE;
    } else if ((check == Outcome.PASSING || check == Outcome.UNANSWERED) && batch > pausedUntil) {
      pausedUntil = batch + pause;
      pause *= 2;
    }
  }
}
