package io.stormtune.redis.internal.client;

import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * Where Redis is and how to log in: all that a {@link RoutingClient} needs.
 *
 * @param addresses of the one server, the sentinels, or some nodes of the Cluster
 * @param primaryName the name by which sentinels know the primary; otherwise empty
 * @param replicas how many must have a write before it counts as confirmed; null for the default
 */
public record Deployment(
    Kind kind,
    List<HostAndPort> addresses,
    String primaryName,
    ConnectionSettings connectionSettings,
    ConnectionSettings sentinelSettings,
    @Nullable Integer replicas)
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

  /** By default, writes wait for a replica where a failover would promote one. */
  ReplicaWait replicaWait(boolean cluster, Consumer<Throwable> errors) {
    if (replicas != null) {
      return new ReplicaWait(replicas, false, errors);
    }
    return cluster || kind == Kind.SENTINEL ? new ReplicaWait(1, true, errors) : ReplicaWait.NONE;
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
