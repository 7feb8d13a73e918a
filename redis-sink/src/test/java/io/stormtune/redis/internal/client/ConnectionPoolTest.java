package io.stormtune.redis.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConnectionPoolTest {
  static final ConnectionSettings SETTINGS =
      new ConnectionSettings(null, null, 0, null, 10_000, 10_000, 8, false);

  @Test
  void idleConnectionsAreClosedButOneInUseIsNot() {
    ConnectionPool pool = new ConnectionPool(SETTINGS, Duration.ofMillis(200));
    try (RedisServer server = RedisServer.start()) {
      ServerConnection inUse = pool.borrow(server.address());
      List<ServerConnection> idle =
          Stream.generate(() -> pool.borrow(server.address())).limit(5).toList();
      assertThat(clientsSeenBy(inUse)).isEqualTo(6);

      idle.forEach(pool::giveBack);

      await().until(() -> clientsSeenBy(inUse) == 1);
    } finally {
      pool.release();
    }
  }

  private static long clientsSeenBy(ServerConnection connection) {
    return Bytes.text(connection.call("CLIENT", "LIST")).lines().count();
  }
}
