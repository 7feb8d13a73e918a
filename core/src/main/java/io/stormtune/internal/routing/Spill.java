package io.stormtune.internal.routing;

/**
 * The part of a stream that is spread over all workers because this one cannot keep up.
 *
 * <p>{@link Shares} assumes that senders emit alike, but one Kafka partition may carry everything.
 * Then local tasks never run dry while remote ones report short queues. Storm refreshes those
 * reports only every few seconds, so the spill starts at once and fades slowly.
 */
final class Spill {
  private static final double FADING = 0.98;
  private static final double NEGLIGIBLE = 0.05;

  private volatile boolean sawIdleTask;
  private volatile double share;

  /** Called by the sender when it finds a local task with nothing to do. */
  void sawIdleTask() {
    if (!sawIdleTask) {
      sawIdleTask = true;
    }
  }

  /** Called about once a second, by one thread, with the mean queue lengths in any one unit. */
  void update(double localQueue, double remoteQueue) {
    double faded = share * FADING;
    if (!sawIdleTask && remoteQueue < localQueue / 2) {
      share = 1;
    } else {
      share = faded < NEGLIGIBLE ? 0 : faded;
    }
    sawIdleTask = false;
  }

  double share() {
    return share;
  }
}
