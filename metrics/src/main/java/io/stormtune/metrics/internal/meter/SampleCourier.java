package io.stormtune.metrics.internal.meter;

import io.stormtune.batch.TaskClock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the samples that Storm has not asked for in time. A worker has one.
 *
 * <p>Storm's request waits in the task's queue like any tuple, and one full queue stops the timer
 * that makes all requests. So a backlog, a stuck call or a store that is down would silence a task
 * just when the report is wanted most. The courier's thread samples such tasks, and sends through a
 * bolt's collector, since a spout's belongs to its executor. It runs while any task does.
 */
public final class SampleCourier {
  private static final Logger LOG = LoggerFactory.getLogger(SampleCourier.class);
  private static final String RESOURCE = "io.stormtune.sample-courier";
  private static final int PATROLS_A_SAMPLE = 8;

  private final List<Sampler> samplers = new CopyOnWriteArrayList<>();
  private @Nullable ScheduledExecutorService thread;

  /** Returns the worker's courier. Components that were wrapped by hand each have their own. */
  public static SampleCourier of(WorkerTopologyContext context) {
    return context.getResource(RESOURCE) instanceof SampleCourier shared
        ? shared
        : new SampleCourier();
  }

  /** Under a clock that a test sets, no thread runs and the test calls {@link #patrol}. */
  @SuppressWarnings("FutureReturnValueIgnored") // A patrol logs its own failures.
  synchronized void join(Sampler sampler, TaskClock clock) {
    samplers.add(sampler);
    if (thread == null && clock.equals(TaskClock.SYSTEM)) {
      long pause = sampler.periodNanos() / PATROLS_A_SAMPLE;
      thread = Executors.newSingleThreadScheduledExecutor(daemons("stormtune-samples"));
      thread.scheduleWithFixedDelay(this::patrol, pause, pause, TimeUnit.NANOSECONDS);
    }
  }

  synchronized void leave(Sampler sampler) {
    samplers.remove(sampler);
    if (samplers.isEmpty() && thread != null) {
      thread.shutdownNow();
      thread = null;
    }
  }

  /** Sends a sample for each task that owes one. */
  public void patrol() {
    Sampler outlet = null;
    for (Sampler sampler : samplers) {
      try {
        if (sampler.check()) {
          if (outlet == null) {
            outlet = outlet();
          }
          if (outlet != null) {
            outlet.send(sampler.takeUnasked());
          }
        }
      } catch (RuntimeException e) {
        LOG.warn("Cannot send a sample to the tuning report", e);
      }
    }
  }

  private @Nullable Sampler outlet() {
    return samplers.stream()
        .filter(Sampler::canSend)
        .max(Comparator.comparing(Sampler::isLast))
        .orElse(null);
  }

  /** Returns a source of threads that do not keep a worker alive. */
  public static ThreadFactory daemons(String name) {
    // The ledger knows a bolt's own threads by an inherited thread-local, and these are not such.
    return Thread.ofPlatform().name(name).daemon().inheritInheritableThreadLocals(false).factory();
  }

  /** Creates the courier. Storm runs worker hooks before it creates any executor. */
  public static final class Hook extends BaseWorkerHook {
    private static final long serialVersionUID = 1L;

    @Override
    public void start(Map<String, Object> conf, WorkerUserContext context) {
      context.setResource(RESOURCE, new SampleCourier());
    }
  }
}
