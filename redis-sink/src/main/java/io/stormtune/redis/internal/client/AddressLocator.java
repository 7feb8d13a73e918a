package io.stormtune.redis.internal.client;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * Finds out what is behind a lone address: one server, or a node of a Cluster. Managed services
 * hand out the same kind of URI for both.
 */
final class AddressLocator implements ServerLocator {
  private final HostAndPort address;
  private final ConnectionPool pool;
  private final Supplier<ServerLocator> clusterLocator;
  private @Nullable ServerLocator cluster;
  private @Nullable Routes oneServer;

  AddressLocator(HostAndPort address, ConnectionPool pool, Supplier<ServerLocator> clusterLocator) {
    this.address = address;
    this.pool = pool;
    this.clusterLocator = clusterLocator;
  }

  @Override
  public Routes routes() {
    if (oneServer != null) {
      return oneServer;
    }
    if (cluster == null) {
      if (!listsSlots()) {
        oneServer = new Routes(address);
        return oneServer;
      }
      cluster = clusterLocator.get();
    }
    return cluster.routes();
  }

  @Override
  public void failed() {
    if (cluster != null) {
      cluster.failed();
    }
  }

  @Override
  public void redirectedBy(HostAndPort node) {
    oneServer = null;
    if (cluster != null) {
      cluster.redirectedBy(node);
    }
  }

  private boolean listsSlots() {
    ServerConnection connection = borrow();
    try {
      boolean lists = connection.callIfAllowed("CLUSTER", "SLOTS").orElse(null) instanceof List;
      pool.giveBack(connection);
      return lists;
    } catch (RuntimeException e) {
      pool.distrust(address, connection);
      if (ServerConnection.isHangUp(e)) {
        // So some proxies answer a command that they lack. A Cluster would still redirect us.
        return false;
      }
      throw new RedisException(address, connection.describe(e));
    }
  }

  private ServerConnection borrow() {
    try {
      return pool.borrow(address);
    } catch (RedisException e) {
      throw new RedisException(address, ServerConnection.causeOf(e));
    }
  }
}
