package io.stormtune.internal.ledger;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One task's {@link Ledger} at one moment. Totals run from the task's start, and leave out ticks.
 *
 * @param queue what stands before the task; tasks that share an executor share it
 * @param held what the bolt has been given and has not settled
 * @param received the tuples that the bolt has been given
 * @param failing whether the task has lately failed clearly more tuples than it acked
 * @param store what one of our batching tasks says of its store
 */
public record LedgerReading(
    int task,
    Queue queue,
    Held held,
    long received,
    long acked,
    long failed,
    boolean failing,
    @Nullable StoreStatus store)
    implements Serializable {

  /**
   * An executor's queue. For a multilang task, the times are those of its process.
   *
   * @param tuples those that wait, and the one that is being worked on
   * @param nanosPerTuple the work that one has lately taken; 0 until the first is done
   * @param stalledNanos for how long there has been work, and none of it was finished
   * @param busyNanos the total time in which there was work
   * @param tasks how many tasks share the queue
   */
  public record Queue(
      long tuples, double nanosPerTuple, long stalledNanos, long busyNanos, int tasks)
      implements Serializable {}

  /**
   * The tuples that a bolt has not settled although {@code execute} has returned.
   *
   * @param tuples those that it may still be working on
   * @param oldestNanos for how long it has had the oldest of them
   * @param passedOver those that it seems to have dropped, and that have yet to time out
   * @param overdue the total of those that it left unsettled for the whole message timeout
   * @param worksElsewhere whether it has ever settled a tuple outside {@code execute}, or has
   *     threads of its own and has yet to show how it settles
   */
  public record Held(
      long tuples, long oldestNanos, long passedOver, long overdue, boolean worksElsewhere)
      implements Serializable {}
}
