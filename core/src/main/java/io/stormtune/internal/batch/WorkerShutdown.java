package io.stormtune.internal.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Shares out the time that a worker's batching tasks have for their last writes. Thread-safe.
 *
 * <p>Storm closes a worker's tasks one after another, and kills the worker after three seconds. So
 * the tasks wait for two seconds in all. The first that is slow may use most of that, and has the
 * others start their last writes meanwhile. A slice of the rest is kept for each task, so that one
 * frozen store does not cost a task with a healthy one its last batch.
 */
public final class WorkerShutdown {
  /** A worker is a JVM. */
  public static final WorkerShutdown OF_THIS_WORKER = new WorkerShutdown();

  private static final long COMMON_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);
  private static final long SLICED_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long WORKERS_TIME_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final List<Batcher<?>> open = new ArrayList<>();
  private int closed;
  private long began;
  private long waited;

  private WorkerShutdown() {}

  /** Adds a task's batcher, until {@link #close}. */
  public synchronized void add(Batcher<?> batcher) {
    // A worker that starts a task is not shutting down.
    closed = 0;
    open.add(batcher);
  }

  /** Lets a batcher hand over what it has left, for as long as the worker can spare. */
  public void close(Batcher<?> batcher) {
    long start = System.nanoTime();
    long allowed = remove(batcher, start);
    if (!batcher.drain(Math.min(allowed, SLOW_NANOS))) {
      others().forEach(Batcher::hurry);
      batcher.drain(allowed - (System.nanoTime() - start));
    }
    batcher.abandon();
    charge(Math.min(allowed, System.nanoTime() - start));
  }

  /** Returns how long the batcher may take. */
  private synchronized long remove(Batcher<?> batcher, long now) {
    // A worker would be dead by now, so the earlier tasks were another topology's, or a test's.
    if (closed == 0 || now - began > WORKERS_TIME_NANOS) {
      closed = 0;
      began = now;
      waited = 0;
    }
    open.remove(batcher);
    closed++;
    return COMMON_NANOS + SLICED_NANOS * closed / (closed + open.size()) - waited;
  }

  private synchronized List<Batcher<?>> others() {
    return List.copyOf(open);
  }

  private synchronized void charge(long nanos) {
    waited += nanos;
  }
}
