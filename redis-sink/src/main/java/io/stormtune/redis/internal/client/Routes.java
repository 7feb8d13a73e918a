package io.stormtune.redis.internal.client;

import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Which server takes which key, as last heard. Outside a Cluster there is one slot. Immutable. */
public final class Routes {
  private final HostAndPort[] bySlot;

  /** Takes one server, or one for each of a Cluster's slots. */
  Routes(HostAndPort... bySlot) {
    this.bySlot = bySlot;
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

  /** Returns the node in {@code ASK slot host:port}. With no host, it shares the sender's. */
  public HostAndPort redirectIn(String error, Bytes key) {
    HostAndPort node = HostAndPort.from(error.substring(error.lastIndexOf(' ') + 1));
    return node.getHost().isEmpty()
        ? new HostAndPort(nodeOf(slotOf(key)).getHost(), node.getPort())
        : node;
  }
}
