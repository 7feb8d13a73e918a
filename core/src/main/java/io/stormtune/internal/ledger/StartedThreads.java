package io.stormtune.internal.ledger;

/**
 * Notices whether an executor's thread starts others, as a bolt with a pool does. Until a bolt has
 * settled a held tuple, this is the only hint that tells one that works on it from one that has
 * dropped it.
 */
final class StartedThreads {
  /** The JVM asks this, on the parent's thread, for the value of each new thread. */
  private static final InheritableThreadLocal<StartedThreads> OF_THREAD =
      new InheritableThreadLocal<>() {
        @Override
        protected StartedThreads initialValue() {
          return new StartedThreads();
        }

        @Override
        protected StartedThreads childValue(StartedThreads parent) {
          parent.any = true;
          return new StartedThreads();
        }
      };

  private volatile boolean any;

  private StartedThreads() {}

  /** Starts a new record for the calling thread. */
  static void watchThisThread() {
    OF_THREAD.set(new StartedThreads());
  }

  static StartedThreads byThisThread() {
    return OF_THREAD.get();
  }

  boolean any() {
    return any;
  }
}
