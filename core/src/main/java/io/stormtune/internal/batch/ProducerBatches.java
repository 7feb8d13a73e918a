package io.stormtune.internal.batch;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.executor.ExecutorTransfer;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.AddressedTuple;
import org.apache.storm.utils.JCQueue;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends on all that a thread of our own has acked, failed or emitted.
 *
 * <p>With {@code topology.producer.batch.size} above 1, each thread has its own batch for each
 * queue, and {@code collector.flush()} is not enough for two reasons. The note of which queues need
 * flushing is shared with the executor's thread, which clears it every millisecond while it flushes
 * only its own batches. And one flush may publish only a part of a batch. So we flush the worker's
 * queues ourselves. Storm offers no way to them but a private field of its collector, which is read
 * only under that setting.
 */
public final class ProducerBatches {
  private static final Logger LOG = LoggerFactory.getLogger(ProducerBatches.class);
  private static final int MOST_WRAPPERS = 8;

  private final IOutputCollector collector;
  private final int localSize;
  private final int remoteSize;
  private final List<JCQueue> queues;

  /** Call it while the task is prepared. */
  public ProducerBatches(
      Map<String, Object> config, TopologyContext context, IOutputCollector collector) {
    this.collector = collector;
    this.localSize = ObjectReader.getInt(config.get(Config.TOPOLOGY_PRODUCER_BATCH_SIZE), 1);
    this.remoteSize = ObjectReader.getInt(config.get(Config.TOPOLOGY_TRANSFER_BATCH_SIZE), 1);
    this.queues = localSize > 1 ? queuesOf(context, collector) : List.of();
  }

  /** Returns whether Storm keeps batches for each thread in this topology. */
  public boolean areInUse() {
    return localSize > 1 || remoteSize > 1;
  }

  /** Flushes the calling thread's batches, waiting while a queue is full. */
  public void flush() {
    // Each flush publishes at least one tuple, and one that finds none costs next to nothing.
    for (int i = 0; i < Math.max(1, remoteSize); i++) {
      collector.flush();
    }
    try {
      for (JCQueue queue : queues) {
        for (int i = 0; i < localSize; i++) {
          queue.flush();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static List<JCQueue> queuesOf(TopologyContext context, IOutputCollector collector) {
    try {
      ExecutorTransfer transfer = transferIn(collector, 0);
      if (transfer != null) {
        return context.getThisWorkerTasks().stream()
            .map(task -> transfer.getLocalQueue(new AddressedTuple(task, null)))
            .filter(Objects::nonNull)
            .toList();
      }
    } catch (IllegalAccessException | RuntimeException | LinkageError e) {
      LOG.debug("Could not read Storm's collector", e);
    }
    LOG.warn(
        "{} cannot reach the worker's queues, so some of its acks may wait until they time out. Set {} to 1",
        context.getThisComponentId(),
        Config.TOPOLOGY_PRODUCER_BATCH_SIZE);
    return List.of();
  }

  /** Looks through the collectors that wrap Storm's own. */
  private static @Nullable ExecutorTransfer transferIn(@Nullable Object value, int depth)
      throws IllegalAccessException {
    if (value instanceof ExecutorTransfer transfer) {
      return transfer;
    }
    if (!(value instanceof IOutputCollector) || depth > MOST_WRAPPERS) {
      return null;
    }
    for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
          ExecutorTransfer found = transferIn(field.get(value), depth + 1);
          if (found != null) {
            return found;
          }
        }
      }
    }
    return null;
  }
}
