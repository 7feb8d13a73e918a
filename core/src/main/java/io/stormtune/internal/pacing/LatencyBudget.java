package io.stormtune.internal.pacing;

/**
 * How long tuples may take, given how long they take through empty queues. All in nanoseconds.
 *
 * <p>Queues must not run dry while a thread is off its core or a key has an unlucky streak, so the
 * target is many times the base. That is cheap where the base is short. Where it is long, the
 * multiple shrinks, and the target never passes a quarter of the message timeout.
 */
record LatencyBudget(double base, double timeout) {
  /** Not worth saving: it is what a few turns of the operating system's scheduler take. */
  static final double NEGLIGIBLE = 8e6;

  /** The part of the base that is Storm's spout asleep, which no queue has to make up for. */
  private static final double SPOUT_SLEEP = 1e6;

  private static final double MULTIPLE = 16;
  private static final double LONG = 1e9;
  private static final double MULTIPLE_IF_LONG = 3;
  private static final double ENOUGH_IF_SATURATED = 100e6;
  private static final double ENOUGH_IF_DEEP = 40e6;
  private static final double MULTIPLE_IF_DEEP = 2;

  /** Returns the latency up to which the limit may grow while the bolts are this active. */
  double target(Activity activity) {
    return activity == Activity.SATURATED ? Math.min(target(), ENOUGH_IF_SATURATED) : target();
  }

  private double target() {
    double wanted =
        Math.min(MULTIPLE * (base - SPOUT_SLEEP), Math.max(LONG, MULTIPLE_IF_LONG * base));
    return Math.min(Math.max(NEGLIGIBLE, wanted), timeout / 4);
  }

  /**
   * Returns the same for a limit that already covers any unlucky streak. The base may include other
   * spout tasks' queues, and tasks that each aimed at many times that would drive one another up.
   */
  double targetIfDeep(Activity activity) {
    return Math.min(target(activity), Math.max(ENOUGH_IF_DEEP, MULTIPLE_IF_DEEP * base));
  }

  /** Returns the latency down to which the limit is cut. */
  double tolerated() {
    return Math.min(Math.max(target(), 1.25 * base), 0.8 * timeout);
  }

  /** Returns the latency above which the limit must come down. */
  double alarm() {
    return Math.min(Math.max(2 * target(), 1.5 * base), 0.9 * timeout);
  }

  /** Returns the latency to risk where tuples wait for a flush, and not in a queue. */
  double ceiling() {
    return Math.max(timeout / 3, Math.min(2 * base, timeout * 2 / 3));
  }

  LatencyBudget withBase(double newBase) {
    return new LatencyBudget(newBase, timeout);
  }
}
