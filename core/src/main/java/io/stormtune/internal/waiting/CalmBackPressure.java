package io.stormtune.internal.waiting;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.policy.IWaitStrategy;

/**
 * How the executors of a tuned topology wait for room in a full queue. It is public because Storm
 * creates it by name. Threads may share one.
 *
 * <p>Storm's own strategy tries again a thousand times before it sleeps. When a hundred tasks do
 * that in front of one acker, they take the cores from the very thread that they wait for.
 */
public final class CalmBackPressure implements IWaitStrategy {
  private static final long FIRST_NAP = MICROSECONDS.toNanos(60);

  /** The last nap is about as long as Storm's sleep, a millisecond. */
  private static final int DOUBLINGS = 4;

  @Override
  public void prepare(Map<String, Object> conf, WaitSituation situation) {}

  @Override
  public int idle(int waits) {
    long crowded = Crowd.thisThread().pause(System.nanoTime());
    LockSupport.parkNanos(Math.max(crowded, FIRST_NAP << waits));
    return Math.min(waits + 1, DOUBLINGS);
  }
}
