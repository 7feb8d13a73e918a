package io.stormtune.redis.internal.client;

import java.util.function.Consumer;

/**
 * Waits until enough replicas have what was written on a connection.
 *
 * @param needed how many; zero for no waiting
 * @param onlyIfAny whether a server that has no replica is not waited for
 * @param errors told while too few have it
 */
record ReplicaWait(int needed, boolean onlyIfAny, Consumer<Throwable> errors) {
  static final ReplicaWait NONE = new ReplicaWait(0, false, _ -> {});

  /**
   * Only the connection that wrote can wait, and giving it up means writing everything again. So it
   * waits several times, and reports the shortage each time.
   */
  private static final int ATTEMPTS = 30;

  private static final int LONGEST_ATTEMPT_MILLIS = 1_000;

  /**
   * Returns the wait that a server's writes need. Ask before sending them: a replica that has left
   * by the time they are answered may have become the primary.
   */
  ReplicaWait on(ServerConnection connection) {
    return onlyIfAny && !connection.hasReplicaToWaitFor() ? NONE : this;
  }

  void await(ServerConnection connection) {
    if (needed == 0) {
      return;
    }
    int millis = Math.clamp(connection.timeoutMillis() / 2, 1, LONGEST_ATTEMPT_MILLIS);
    for (int attempt = 1; ; attempt++) {
      long have =
          (Long) connection.call("WAIT", Integer.toString(needed), Integer.toString(millis));
      if (have >= needed) {
        return;
      }
      if (onlyIfAny && !connection.hasReplicaToWaitFor()) {
        throw new RedisException("the last replica left before it had the writes");
      }
      String problem = "only " + have + " of " + needed + " replicas have the writes";
      if (attempt == ATTEMPTS || Thread.currentThread().isInterrupted()) {
        throw new RedisException(problem);
      }
      errors.accept(new RedisException(connection.node, problem));
    }
  }
}
