package io.stormtune.internal.batch;

import io.stormtune.batch.TaskClock;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.storm.task.OutputCollector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a few errors in each ten seconds on to Storm, which logs each and shows it in its UI. */
public final class ErrorReports implements Consumer<Throwable> {
  private static final Logger LOG = LoggerFactory.getLogger(ErrorReports.class);
  private static final int REPORTS_A_WINDOW = 5;
  private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final OutputCollector collector;
  private final TaskClock clock;
  private long windowStart;
  private long errorsInWindow;
  private volatile boolean shuttingDown;

  public ErrorReports(OutputCollector collector, TaskClock clock) {
    this.collector = collector;
    this.clock = clock;
    this.windowStart = clock.nanoTime();
  }

  @Override
  public void accept(Throwable error) {
    long now = clock.nanoTime();
    if (now - windowStart >= WINDOW_NANOS) {
      if (errorsInWindow > REPORTS_A_WINDOW) {
        LOG.warn("{} more errors were not reported", errorsInWindow - REPORTS_A_WINDOW);
      }
      windowStart = now;
      errorsInWindow = 0;
    }
    if (++errorsInWindow <= REPORTS_A_WINDOW) {
      reportAlways(error);
    }
  }

  /** Reports an error that happens once, and must not be lost among the others. */
  public void reportAlways(Throwable error) {
    if (shuttingDown) {
      LOG.error("Error while shutting down", error);
      return;
    }
    try {
      collector.reportError(error);
    } catch (RuntimeException e) {
      LOG.warn("Storm could not store an error report", e);
    }
  }

  /** Storm closes its connection to ZooKeeper before it calls {@code cleanup}: only log now. */
  public void shutDown() {
    shuttingDown = true;
  }
}
