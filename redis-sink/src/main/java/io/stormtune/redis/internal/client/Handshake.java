package io.stormtune.redis.internal.client;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;

/** What is said on a new connection before it may carry users' commands. */
final class Handshake {
  private Handshake() {}

  /** Logs in and selects the database, and throws unless the server is fit to serve. */
  static void perform(
      ServerConnection connection, ConnectionSettings settings, @Nullable String password) {
    if (password != null && settings.user() != null) {
      connection.call("AUTH", settings.user(), password);
    } else if (password != null) {
      connection.call("AUTH", password);
    }
    if (settings.database() != 0) {
      select(connection, settings.database());
    }
    connection.ping();
    if (settings.primaryOnly() && !roleOf(connection).orElse("master").equals("master")) {
      // A replica may be set to take writes, which it would lose.
      throw new RedisException("a sentinel names this server, but it is no longer the primary");
    }
  }

  @SuppressWarnings("UnusedException") // The message says all.
  private static void select(ServerConnection connection, int database) {
    try {
      connection.call("SELECT", Integer.toString(database));
    } catch (JedisDataException e) {
      throw new RedisException("cannot select database " + database + ": " + e.getMessage());
    }
  }

  /** Many ACLs deny {@code ROLE} as an admin's command, but none can deny {@code HELLO}. */
  private static Optional<String> roleOf(ServerConnection connection) {
    return connection
        .callIfAllowed("ROLE")
        .map(reply -> Bytes.text(((List<?>) reply).getFirst()))
        .or(() ->
            connection.callIfAllowed("HELLO", "2").flatMap(reply -> Replies.field(reply, "role")));
  }
}
