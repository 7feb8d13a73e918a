package io.stormtune.batch;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Histogram;
import com.codahale.metrics.Timer;
import io.stormtune.internal.batch.Accumulator;
import io.stormtune.internal.batch.Batcher;
import io.stormtune.internal.batch.HeapShare;
import io.stormtune.internal.batch.MessageTimeout;
import io.stormtune.internal.batch.ProducerBatches;
import io.stormtune.internal.batch.Rejections;
import io.stormtune.internal.batch.Shortcut;
import io.stormtune.internal.batch.StoreWatch;
import io.stormtune.internal.batch.Timed;
import io.stormtune.internal.batch.WorkerShutdown;
import io.stormtune.internal.ledger.HeapSize;
import io.stormtune.internal.plan.EffectiveSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One running task of a {@link DestinationBolt}, which gives that bolt's guarantees.
 *
 * <p>{@link #execute} runs on the executor's thread, and the handler's methods on the writer
 * thread. The executor's thread uses the collector only for a {@link Shortcut}, while the writer
 * thread is idle.
 *
 * @param <T> what the destination makes of a tuple
 */
final class BatchingTask<T> implements Batcher.Handler<Delivery<T>> {
  private static final Logger LOG = LoggerFactory.getLogger(BatchingTask.class);
  private static final long FIRST_BACKOFF_MILLIS = 10;
  private static final long LONGEST_BACKOFF_MILLIS = 500;

  private final OutputCollector collector;
  private final ProducerBatches producerBatches;
  private final TaskClock clock;
  private final MessageTimeout timeout;
  private final Destination<T> destination;
  private final @Nullable Shortcut shortcut;
  private final StoreWatch watch;
  private final Rejections rejections;
  private final Histogram batchSize;
  private final Timer flushTime;
  private final Counter retries;
  private final HeapShare heap;
  private final Batcher<Delivery<T>> batcher;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile int inFlight;

  /** Whether the last batch needed more than one attempt. */
  private boolean troubled;

  /** Whether the executor's thread has emitted since it last flushed. */
  private boolean tookShortcut;

  BatchingTask(
      Map<String, Object> config,
      TopologyContext context,
      OutputCollector collector,
      BatchLimits limits,
      Destination<T> destination,
      StoreWatch watch) {
    String name = "stormtune-" + context.getThisComponentId() + "-" + context.getThisTaskId();
    this.collector = collector;
    this.producerBatches = new ProducerBatches(config, context, collector);
    this.clock = TaskClock.of(context);
    this.timeout = MessageTimeout.in(config);
    this.destination = destination;
    // Our flushes would make Storm forget the batches of the executor's thread.
    this.shortcut =
        destination instanceof Shortcut offered && !producerBatches.areInUse() ? offered : null;
    this.watch = watch;
    this.rejections = new Rejections(context, collector, timeout, watch, this::fail);
    this.batchSize = context.registerHistogram("batch-size");
    this.flushTime = context.registerTimer("flush-time");
    this.retries = context.registerCounter("retries");
    this.heap = new HeapShare(limits.maxBatchBytes());
    Duration interval = withinTimeout(limits.flushInterval(), config, name);
    Accumulator<Delivery<T>> filling =
        new Accumulator<>(limits.flushSize(), interval, limits.maxBatchSize(), heap::batchBytes);
    this.batcher = new Batcher<>(name + "-writer", filling, clock, this);
    WorkerShutdown.OF_THIS_WORKER.add(batcher);
    batcher.start();
  }

  /** A batch that outwaited the timeout would be written, and each replay of it again. */
  private Duration withinTimeout(Duration interval, Map<String, Object> config, String task) {
    boolean outlasts = timeout.enforced() && interval.toNanos() >= timeout.nanos();
    if (!outlasts || !new EffectiveSettings(config).hasAckers()) {
      return interval;
    }
    Duration half = Duration.ofNanos(timeout.nanos() / 2);
    LOG.warn(
        "{} flushes after {}: its flushInterval of {} outlasts the message timeout",
        task,
        half,
        interval);
    return half;
  }

  /** Takes a tuple, waiting while the batch is full. Ticks are ignored. */
  void execute(Tuple tuple) {
    if (TupleUtils.isTick(tuple)) {
      return;
    }
    Delivery<T> delivery = convert(tuple);
    if (shortcut != null
        && delivery.isOpen()
        && shortcut.needsNoStore(delivery.value())
        && batcher.isIdle()
        && writeAtOnce(delivery)) {
      return;
    }
    if (tookShortcut) {
      // What the writer thread emits must not overtake what this thread has.
      tookShortcut = false;
      collector.flush();
    }
    batcher.add(delivery, delivery.bytes);
  }

  /** Writes what is left, for as long as the worker can spare, and closes the destination. */
  void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    watch.shutDown();
    WorkerShutdown.OF_THIS_WORKER.close(batcher);
    heap.close();
    int unwritten = held();
    if (unwritten > 0) {
      LOG.error("Shutting down with {} tuples that are neither written nor acked", unwritten);
    }
    destination.close();
  }

  int held() {
    return batcher.buffered() + inFlight + rejections.size();
  }

  @Override
  public void handle(List<Delivery<T>> batch) {
    long start = clock.nanoTime();
    batchSize.update(batch.size());
    watch.began(start);
    // A batch that has only waited for its flush interval, however long, gets its attempt.
    List<Delivery<T>> open = settle(batch, troubled);
    troubled = false;
    long backoff = FIRST_BACKOFF_MILLIS;
    while (!open.isEmpty()) {
      attempt(open);
      watch.attempted(open.stream().noneMatch(Delivery::isOpen));
      open = settle(open, true);
      if (!open.isEmpty()) {
        troubled = true;
        retries.inc();
        releaseRejections();
        if (!sleep(backoff)) {
          return;
        }
        backoff = Math.min(2 * backoff, LONGEST_BACKOFF_MILLIS);
        open = settle(open, true);
      }
    }
    long end = clock.nanoTime();
    watch.ended(end);
    flushTime.update(end - start, TimeUnit.NANOSECONDS);
  }

  @Override
  public OptionalLong tend() {
    releaseRejections();
    if (!(destination instanceof Timed timed)) {
      return rejections.nextDue();
    }
    long now = clock.nanoTime();
    if (now - timed.nextDue().orElse(now + 1) >= 0) {
      timed.runDue(now);
      producerBatches.flush();
    }
    return Batcher.earlier(rejections.nextDue(), timed.nextDue());
  }

  @Override
  public void finish() {
    if (rejections.size() > 0) {
      rejections.releaseAll();
      producerBatches.flush();
    }
  }

  @Override
  public void died(Throwable error) {
    watch.died(error);
  }

  private Delivery<T> convert(Tuple tuple) {
    long bytes = HeapSize.TUPLE_BYTES + HeapSize.of(tuple.getValues());
    try {
      T value = destination.convert(tuple);
      return new Delivery<>(tuple, value, bytes + destination.bytesOf(value), clock.nanoTime());
    } catch (Exception | AssertionError | StackOverflowError e) {
      Delivery<T> delivery = new Delivery<>(tuple, null, bytes, clock.nanoTime());
      delivery.reject(e);
      return delivery;
    }
  }

  /** Returns whether the tuple is acked. If it is rejected, that is left to the writer thread. */
  private boolean writeAtOnce(Delivery<T> delivery) {
    tookShortcut = true;
    attempt(List.of(delivery));
    if (delivery.isOpen() || delivery.rejection() != null) {
      return false;
    }
    wrote(1);
    collector.ack(delivery.tuple);
    return true;
  }

  private void attempt(List<Delivery<T>> open) {
    try {
      destination.write(open);
    } catch (Exception e) {
      if (!batcher.isAbandoned()) {
        watch.troubled(e);
      }
    }
  }

  /** Ends the deliveries that have a verdict or have timed out, and returns the others. */
  private List<Delivery<T>> settle(List<Delivery<T>> deliveries, boolean late) {
    long now = clock.nanoTime();
    boolean mayDrop = late && !destination.ignoresReplays();
    List<Delivery<T>> open = new ArrayList<>();
    int confirmed = 0;
    for (Delivery<T> delivery : deliveries) {
      Throwable rejection = delivery.rejection();
      if (rejection != null) {
        rejections.add(delivery.tuple, rejection, delivery.bytes, delivery.arrivalNanos, now);
      } else if (!delivery.isOpen()) {
        confirmed++;
        collector.ack(delivery.tuple);
      } else if (mayDrop && timeout.hasPassed(delivery.tuple, now - delivery.arrivalNanos)) {
        fail(delivery.tuple);
      } else {
        open.add(delivery);
      }
    }
    inFlight = open.size();
    if (confirmed > 0) {
      wrote(confirmed);
    }
    if (open.size() < deliveries.size()) {
      producerBatches.flush();
    }
    return open;
  }

  private void wrote(int tuples) {
    watch.stored(tuples);
    rejections.wrote();
  }

  private void releaseRejections() {
    int released = rejections.release(clock.nanoTime());
    if (released > 0) {
      producerBatches.flush();
    }
    if (rejections.isFull(heap.batchBytes())) {
      batcher.admitOnly(released);
    } else {
      batcher.admitAll();
    }
  }

  private void fail(Tuple tuple) {
    destination.failing(tuple);
    collector.fail(tuple);
  }

  /** Sleeps in real time, since it is the store that must recover. False once the task is over. */
  private boolean sleep(long millis) {
    // An interrupt that the destination's own code caused is no reason to give up its batch.
    Thread.interrupted();
    try {
      if (!batcher.isAbandoned()) {
        Thread.sleep(millis);
      }
    } catch (InterruptedException e) {
      LOG.debug("A pause between attempts was cut short", e);
    }
    return !batcher.isAbandoned();
  }
}
