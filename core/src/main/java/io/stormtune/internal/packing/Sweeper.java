package io.stormtune.internal.packing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's thread that sends what has lain in an outbox for a millisecond or two. Tasks send for
 * themselves when they can, but user code may emit and then block for as long as it likes.
 *
 * <p>It sleeps while every outbox is empty. An outbox marks itself and then reads {@code asleep};
 * the thread writes {@code asleep} and then reads the marks. So one of them always sees the other.
 */
final class Sweeper {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
  private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(1);

  private final List<Outbox> outboxes = new CopyOnWriteArrayList<>();
  private final Thread thread = new Thread(this::run, "stormtune-sweeper");
  private volatile long round = 1;
  private volatile boolean asleep;
  private volatile boolean stopped;

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  void stop() {
    stopped = true;
    thread.interrupt();
  }

  void watch(Outbox outbox) {
    outboxes.add(outbox);
  }

  /** Returns the mark for an outbox that starts to fill. It is never 0. */
  long round() {
    return round;
  }

  /** Call it after an outbox is marked. */
  void wake() {
    if (asleep) {
      asleep = false;
      LockSupport.unpark(thread);
    }
  }

  private void run() {
    while (!stopped) {
      LockSupport.parkNanos(PERIOD);
      long ended = round;
      round = ended + 1;
      boolean idle = true;
      for (Outbox outbox : outboxes) {
        long since = outbox.fillingSince();
        idle &= since == 0;
        if (since != 0 && since < ended) {
          sweep(outbox);
        }
      }
      if (idle) {
        asleep = true;
        if (outboxes.stream().allMatch(outbox -> outbox.fillingSince() == 0)) {
          LockSupport.park();
        }
        asleep = false;
      }
    }
  }

  private void sweep(Outbox outbox) {
    try {
      outbox.flushUnlessBusy();
    } catch (RuntimeException e) {
      if (!stopped) {
        LOG.error("A parcel could not be sent. Its messages will time out.", e);
      }
    }
  }
}
