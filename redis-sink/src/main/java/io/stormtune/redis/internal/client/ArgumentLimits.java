package io.stormtune.redis.internal.client;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.HostAndPort;

/**
 * Learns, for one task, whether an argument is within a server's {@code proto-max-bulk-len}.
 *
 * <p>Managed services often hide {@code CONFIG}. Then the length is announced on a spare
 * connection, to which Redis objects at once or never. An objection that comes too late costs only
 * a failed attempt, after which the question is asked again.
 */
final class ArgumentLimits {
  private static final String SETTING = "proto-max-bulk-len";
  private static final int LEAST_WAIT_MILLIS = 50;

  private final ConnectionPool pool;
  private final Map<HostAndPort, Long> longestAccepted = new HashMap<>();

  ArgumentLimits(ConnectionPool pool) {
    this.pool = pool;
  }

  /** Returns why the server would refuse an argument of this length, if it would. */
  Optional<String> refusal(HostAndPort node, int length) {
    if (length <= longestAccepted.getOrDefault(node, 0L)) {
      return Optional.empty();
    }
    long start = System.nanoTime();
    ServerConnection spare = open(node);
    try {
      Optional<Long> limit =
          spare
              .callIfAllowed("CONFIG", "GET", SETTING)
              .flatMap(reply -> Replies.field(reply, SETTING))
              .filter(text -> text.matches("\\d{1,18}"))
              .map(Long::valueOf);
      // Connecting and asking took several round trips, so an objection needs far less.
      long wait = LEAST_WAIT_MILLIS + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      if (limit.isPresent() ? length > limit.get() : objects(spare, length, (int) wait)) {
        return Optional.of(
            "an argument of %d bytes is over the %s%s at %s"
                .formatted(length, SETTING, limit.map(bytes -> " of " + bytes).orElse(""), node));
      }
      longestAccepted.put(node, limit.orElse((long) length));
    } catch (RuntimeException e) {
      if (!ServerConnection.isHangUp(e)) {
        throw new RedisException(node, spare.describe(e));
      }
      // A proxy that lacks CONFIG, and so cannot be asked.
      longestAccepted.put(node, Long.MAX_VALUE);
    } finally {
      spare.close();
    }
    return Optional.empty();
  }

  /** Forgets what was learnt, since a failure may mean that a limit was lowered. */
  void forget() {
    longestAccepted.clear();
  }

  private ServerConnection open(HostAndPort node) {
    try {
      return pool.openSpare(node);
    } catch (RuntimeException e) {
      throw new RedisException(node, ServerConnection.causeOf(e));
    }
  }

  private static boolean objects(ServerConnection spare, int length, int waitMillis) {
    return spare
        .objectionToArgument(length, waitMillis)
        .filter(objection -> objection.contains("invalid bulk length"))
        .isPresent();
  }
}
