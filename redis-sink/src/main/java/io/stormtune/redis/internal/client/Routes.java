package io.stormtune.redis.internal.client;

import java.util.Map;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Which server takes which key, as last heard. Outside a Cluster there is one slot. Immutable. */
public final class Routes {
  private final HostAndPort[] bySlot;

  /** For the address by which a Cluster knows a node, the one at which we reach it. */
  private final Map<HostAndPort, HostAndPort> renamed;

  Routes(HostAndPort onlyServer) {
    this(new HostAndPort[] {onlyServer}, Map.of());
  }

  Routes(HostAndPort[] bySlot, Map<HostAndPort, HostAndPort> renamed) {
    this.bySlot = bySlot;
    this.renamed = renamed;
  }

  public boolean isCluster() {
    return bySlot.length > 1;
  }

  public int slotOf(Bytes key) {
    return isCluster() ? JedisClusterCRC16.getSlot(key.data) : 0;
  }

  public HostAndPort nodeOf(int slot) {
    return bySlot[slot];
  }

  public HostAndPort ownerOf(Bytes key) {
    return bySlot[slotOf(key)];
  }

  /** Returns the node in {@code ASK slot host:port}. With no host, it shares the sender's. */
  public HostAndPort redirectIn(String error, Bytes key) {
    HostAndPort node = HostAndPort.from(error.substring(error.lastIndexOf(' ') + 1));
    return node.getHost().isEmpty()
        ? new HostAndPort(ownerOf(key).getHost(), node.getPort())
        : renamed.getOrDefault(node, node);
  }
}
