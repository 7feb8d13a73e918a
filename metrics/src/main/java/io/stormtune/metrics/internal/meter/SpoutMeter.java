package io.stormtune.metrics.internal.meter;

import io.stormtune.internal.host.HostedTask;
import io.stormtune.internal.host.Probe;
import io.stormtune.internal.pacing.Pacer;
import io.stormtune.metrics.internal.stamp.StampedIds;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.spout.ISpout;

/**
 * Measures one task of a spout. The time of each emit travels in the message id that Storm keeps,
 * so there is no table of pending messages here.
 */
final class SpoutMeter extends TaskMeter implements Probe.OfSpout {
  private final StampedIds ids;
  private final int fixedLimit;
  private final long timeoutNanos;
  private final RollingHistogram completeLatency;
  private final TaskMetrics.Tally failed;
  private final TaskMetrics.Tally timedOut;
  private final RunTimer atLimit = new RunTimer();
  private volatile boolean active;

  // Written by the executor's thread alone.
  /** Goes up at each entry to {@code nextTuple} and each return, and so is odd within a call. */
  private final AtomicLong pollSteps = new AtomicLong();

  private final AtomicLong pending = new AtomicLong();
  private final AtomicLong pendingNanos = new AtomicLong();
  private boolean full;
  private boolean emitted;

  /** If another thread emits too, a race gives a time that is just as recent. */
  private long lastEmit;

  // The sampler's own.
  private long seenSteps;
  private long sampledPendingNanos;
  private long lastSeenPolling;

  SpoutMeter(HostedTask task) {
    super(task, null);
    this.lastSeenPolling = clock.nanoTime();
    this.ids = new StampedIds(task.settings().conf());
    this.fixedLimit = task.settings().fixedPendingLimit();
    this.timeoutNanos = task.settings().timeoutNanos();
    this.completeLatency = metrics.histogram("complete-latency-micros");
    this.failed = metrics.counter("failed");
    this.timedOut = metrics.counter("timed-out");
  }

  @Override
  public void nextTuple(ISpout spout) {
    pollSteps.setOpaque(pollSteps.getPlain() + 1);
    emitted = false;
    spout.nextTuple();
    if (!emitted) {
      executorsClock.forget();
    }
    pollSteps.setOpaque(pollSteps.getPlain() + 1);
  }

  @Override
  public void setActive(boolean active) {
    this.active = active;
  }

  @Override
  public List<Object> stamp(String stream, List<Object> values) {
    lastEmit = timeOfEmit();
    return stamper.stamp(stream, values, lastEmit);
  }

  @Override
  public long stampPacked(String stream) {
    stamper.count(stream);
    lastEmit = timeOfEmit();
    return clock.toStamp(lastEmit);
  }

  private long timeOfEmit() {
    if (Thread.currentThread() != executor) {
      return clock.nanoTime();
    }
    emitted = true;
    return executorsClock.step();
  }

  @Override
  public Object track(Object messageId) {
    addPending(1, lastEmit);
    return ids.stamp(messageId, lastEmit);
  }

  @Override
  public Object settled(Object tracked, boolean acked) {
    long now = executorsClock.step();
    long age = Math.max(0, now - StampedIds.emittedAt(tracked));
    pendingNanos.setOpaque(pendingNanos.getPlain() + age);
    addPending(-1, now);
    if (acked) {
      completeLatency.record(age, now);
    } else {
      // Storm does not say why a message failed, but it times none out before the timeout.
      (age >= timeoutNanos ? timedOut : failed).inc();
    }
    return StampedIds.usersId(tracked);
  }

  /** Acks come in bursts, so a spout that is held back is often a little under its limit. */
  private void addPending(int change, long now) {
    long count = pending.getPlain() + change;
    pending.setOpaque(count);
    int limit = limit();
    if (full != (limit > 0 && 10 * count >= 9L * limit)) {
      full = !full;
      if (full) {
        atLimit.begin(now);
      } else {
        atLimit.end(now);
      }
    }
  }

  private int limit() {
    Pacer pacer = task.pacer();
    return pacer == null ? fixedLimit : pacer.limit();
  }

  @Override
  void look(long now) {
    long steps = pollSteps.getOpaque();
    if (steps != seenSteps || !active) {
      seenSteps = steps;
      lastSeenPolling = now;
    }
  }

  @Override
  TaskSample.Work takeSample(long now, long nanos) {
    look(now);
    long unreadNanos = now - lastSeenPolling;
    long newPendingNanos = pendingNanos.getOpaque() - sampledPendingNanos;
    sampledPendingNanos += newPendingNanos;
    return new TaskSample.SpoutWork(
        completeLatency.takeUnsent(),
        new TaskSample.Messages(
            newPendingNanos,
            failed.takeUnsent(),
            timedOut.takeUnsent(),
            pending.getOpaque(),
            limit(),
            task.pacer() != null,
            atLimit.take(now).nanos(),
            unreadNanos,
            unreadNanos >= nanos / 2 && seenSteps % 2 == 1 ? frame() : null,
            unstamped.kafkaPartitions()));
  }
}
