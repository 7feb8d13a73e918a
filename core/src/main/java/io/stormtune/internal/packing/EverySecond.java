package io.stormtune.internal.packing;

import org.apache.storm.task.TopologyContext;

/**
 * Borrows an executor's thread once a second. Storm calls a bolt only with input, and does not ask
 * a spout for tuples while the topology is inactive or its queues are full. But it goes on reading
 * old-style metrics on that thread, and one that has no value is never reported.
 */
final class EverySecond {
  private EverySecond() {}

  /** Call it while the task is prepared or opened. */
  @SuppressWarnings("deprecation")
  static void run(TopologyContext context, Runnable work) {
    context.registerMetric(
        Packing.PARCELS,
        () -> {
          work.run();
          return null;
        },
        1);
  }
}
