package io.stormtune.redis.internal.client;

import java.io.Serializable;
import java.util.List;
import redis.clients.jedis.HostAndPort;

/**
 * Where Redis is and how to log in: all that a {@link RoutingClient} needs.
 *
 * @param addresses of the one server, the sentinels, or some nodes of the Cluster
 * @param primaryName the name by which sentinels know the primary; otherwise empty
 * @param replicas how many must have a write before it counts as confirmed
 */
public record Deployment(
    Kind kind,
    List<HostAndPort> addresses,
    String primaryName,
    ConnectionSettings connectionSettings,
    ConnectionSettings sentinelSettings,
    int replicas)
    implements Serializable {
  /** How the servers are found. */
  public enum Kind {
    STANDALONE,
    SENTINEL,
    CLUSTER
  }

  ServerLocator locator(ConnectionPool pool) {
    return switch (kind) {
      case STANDALONE -> new AddressLocator(addresses.getFirst(), pool, () -> clusterLocator(pool));
      case SENTINEL -> new SentinelLocator(primaryName, addresses, sentinelSettings, pool);
      case CLUSTER -> clusterLocator(pool);
    };
  }

  private ServerLocator clusterLocator(ConnectionPool pool) {
    return new ClusterLocator(addresses, pool, connectionSettings.tls() != null);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case STANDALONE -> "Redis at " + addresses.getFirst();
      case SENTINEL -> "Redis primary " + primaryName + " behind sentinels " + addresses;
      case CLUSTER -> "Redis Cluster at " + addresses;
    };
  }
}
