package io.stormtune.internal.waiting;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The executors that share this JVM's cores, and how long one should nap when it runs out of input.
 *
 * <p>Waking a thread costs more than a light tuple does. Where many executors keep running out of
 * input on few cores, they would be woken for every tuple, and the cores would do little else. Each
 * then naps for about as long as it takes them all to have a turn, and finds many tuples
 * afterwards. Where they run out less often, nobody naps, and latency is as low as it can be.
 *
 * <p>Thread-safe, and told the time. It keeps nothing of an executor beyond the current period.
 */
final class Crowd {
  private static final Crowd OF_THIS_JVM =
      new Crowd(Runtime.getRuntime().availableProcessors(), System.nanoTime());

  private static final ThreadLocal<Member> MEMBER =
      ThreadLocal.withInitial(() -> OF_THIS_JVM.new Member());

  private static final long PERIOD = MILLISECONDS.toNanos(100);
  private static final long TURN = MICROSECONDS.toNanos(40);
  private static final long LONGEST_NAP = MILLISECONDS.toNanos(5);

  /** Pauses a second from which waking takes a tenth of a core or more. */
  private static final long MANY_PAUSES = 4_000;

  /** Fewer executors a core get their turns soon enough. */
  private static final int MANY_EXECUTORS = 8;

  private final int cores;
  private final AtomicLong periodStart;
  private final AtomicInteger pauses = new AtomicInteger();
  private final AtomicInteger executors = new AtomicInteger();
  private volatile long nap;

  Crowd(int cores, long now) {
    this.cores = cores;
    this.periodStart = new AtomicLong(now);
  }

  /** Returns the calling executor's place in this JVM's crowd. */
  static Member thisThread() {
    return MEMBER.get();
  }

  private void endPeriod(long nanos) {
    long pausesASecond = pauses.getAndSet(0) * SECONDS.toNanos(1) / nanos;
    int active = executors.getAndSet(0);
    // Naps make pauses rarer, which must not end the naps.
    long many = MANY_PAUSES * cores / (nap > 0 ? 2 : 1);
    boolean crowded = pausesASecond > many && active > MANY_EXECUTORS * cores;
    nap = crowded ? Math.min(TURN * active / cores, LONGEST_NAP) : 0;
  }

  /** One executor, to whose thread it belongs. */
  final class Member {
    private long countedIn = periodStart.get() - 1;

    /** Notes that the executor has run out of input, and returns the nanoseconds to nap, or 0. */
    long pause(long now) {
      long start = periodStart.get();
      if (now - start >= PERIOD && periodStart.compareAndSet(start, now)) {
        endPeriod(now - start);
        start = now;
      }
      if (countedIn != start) {
        countedIn = start;
        executors.incrementAndGet();
      }
      pauses.incrementAndGet();
      return nap;
    }

    /** Returns the nap that was last called for, or 0 if nobody has paused for a while. */
    long nap(long now) {
      return now - periodStart.get() < 2 * PERIOD ? nap : 0;
    }
  }
}
