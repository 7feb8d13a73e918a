package io.stormtune.internal.ledger;

import java.io.Serializable;
import java.util.function.Supplier;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * What one of our batching tasks says about its store at one moment. From outside, a task that
 * fills a batch looks like one whose store has stopped. Counts and times run from the task's start.
 *
 * @param store names the store for an operator, with no secret in it
 * @param waitingNanos how long the batch that is with the store has been there; 0 while the task
 *     only waits for input
 * @param busyNanos the time for which the store has had a batch, the present one included
 * @param failing whether the latest attempt to reach the store failed
 * @param stored the tuples that the store has confirmed, duplicates included
 * @param duplicates the tuples that were acked unwritten, because the store had them already
 * @param rejected the tuples that were themselves at fault, whether failed or made dead letters
 * @param deadLetters the rejected tuples that were emitted as dead letters
 * @param lastError the message of the latest failed attempt or rejection
 */
public record StoreStatus(
    String store,
    long waitingNanos,
    long busyNanos,
    boolean failing,
    long stored,
    long duplicates,
    long rejected,
    long deadLetters,
    @Nullable String lastError)
    implements Serializable {
  private static final String TASK_DATA = "io.stormtune.store-status";

  /** Offers a task's status to its host. Call it in {@code prepare}. Any thread may then ask. */
  public static void publish(TopologyContext context, Supplier<StoreStatus> status) {
    context.setTaskData(TASK_DATA, status);
  }

  /** Returns what a prepared task has published, or null if it has no store. */
  @SuppressWarnings("unchecked") // Only publish writes this key.
  public static @Nullable Supplier<StoreStatus> publishedIn(TopologyContext context) {
    return (Supplier<StoreStatus>) context.getTaskData(TASK_DATA);
  }
}
