package io.stormtune.internal.waiting;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.policy.IWaitStrategy;

/**
 * How the bolts of a tuned topology wait for input. It is public because Storm creates it by name.
 *
 * <p>Storm's own strategy wakes an executor a thousand times after each tuple, and every
 * millisecond from then on. This one takes a few short naps, in which the tuples of a fast stream
 * gather, and then sleeps until a sender rings its {@link Doorbell}. Ticks cannot ring, and other
 * workers ring only after a pause, so it still polls: every millisecond while such input is
 * frequent, and less often the longer there has been none. An executor with a sender that never
 * rings, such as an acker, goes on polling every millisecond, as in Storm. In a {@link Crowd}, one
 * longer nap takes the place of the short ones.
 */
public final class CalmWait implements IWaitStrategy {
  private static final int NAPS = 2;
  private static final long FIRST_NAP = MICROSECONDS.toNanos(100);
  private static final long SHORTEST_SLEEP = MILLISECONDS.toNanos(1);
  private static final long LONGEST_SLEEP = MILLISECONDS.toNanos(100);

  /** Input that nobody rings for waits at most this part of the silence before it. */
  private static final int SILENCE_PER_SLEEP = 32;

  private long lastUnannounced = System.nanoTime();
  private boolean announced;

  @Override
  public void prepare(Map<String, Object> conf, WaitSituation situation) {}

  /** Storm passes 0 after the executor has done some work, and otherwise what it last got. */
  @Override
  public int idle(int waits) {
    Doorbell doorbell = Doorbell.ofThisThread();
    boolean rung = doorbell.answer();
    long now = System.nanoTime();
    if (waits == 0) {
      if (doorbell.takeExpectation() || (!announced && !rung)) {
        lastUnannounced = now;
      }
      // The ring may be for a tuple that came just now, and is still in the queue.
      announced = rung;
      long nap = Crowd.thisThread().pause(now);
      if (nap > 0) {
        LockSupport.parkNanos(nap);
        return NAPS;
      }
    } else if (rung) {
      announced = true;
      return waits;
    }
    if (waits < NAPS) {
      LockSupport.parkNanos(FIRST_NAP << waits);
      return waits + 1;
    }
    long sleep = sleepAfter(now - lastUnannounced, doorbell.allSendersRing());
    doorbell.sleepUnlessRung(Math.max(sleep, Crowd.thisThread().nap(now)));
    return Math.max(1, waits);
  }

  static long sleepAfter(long silence, boolean allSendersRing) {
    long sleep = allSendersRing ? Math.min(silence / SILENCE_PER_SLEEP, LONGEST_SLEEP) : 0;
    return Math.max(SHORTEST_SLEEP, sleep);
  }
}
