package io.stormtune.internal.ledger;

import java.io.Serializable;
import java.util.List;
import java.util.UUID;

/** What one worker tells the others about itself, a few times a second. Immutable. */
public final class WorkerNews implements Serializable {
  private static final long serialVersionUID = 1L;

  private final UUID worker;
  private final int[] senders;
  private final int[] sent;
  private final float[] sentPerSecond;
  private final List<LedgerReading> readings;

  /**
   * Takes over its arguments.
   *
   * @param worker is new each time that a worker starts
   * @param senders the worker's tasks that count what they send, in ascending order
   * @param sent by task id, the tuples sent to the tasks of other workers; the counts wrap round
   * @param sentPerSecond by task id, what the senders have lately sent to any task
   * @param readings one for each of the worker's tasks
   */
  public WorkerNews(
      UUID worker, int[] senders, int[] sent, float[] sentPerSecond, List<LedgerReading> readings) {
    this.worker = worker;
    this.senders = senders;
    this.sent = sent;
    this.sentPerSecond = sentPerSecond;
    this.readings = readings;
  }

  /** Returns one reading for each of the worker's tasks. */
  public List<LedgerReading> readings() {
    return readings;
  }

  /** Returns how many tuples a second the worker has lately sent to a task. */
  public double sentPerSecond(int task) {
    return sentPerSecond[task];
  }

  UUID worker() {
    return worker;
  }

  int[] senders() {
    return senders;
  }

  int sent(int task) {
    return sent[task];
  }
}
