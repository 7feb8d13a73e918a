package io.stormtune.testbed;

import static io.stormtune.testbed.Ports.LOOPBACK;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.params.MigrateParams;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * A Redis Cluster of three primaries on loopback.
 *
 * <pre>{@code
 * try (RedisCluster cluster = RedisCluster.start()) {
 *   cluster.moveSlot(RedisCluster.slotOf("k"));
 *   cluster.ownerOf("k").kill();
 * }
 * }</pre>
 *
 * <p>When a node is down, the others go on serving their own slots.
 */
public final class RedisCluster implements AutoCloseable {
  private static final int NODES = 3;
  private static final int SLOTS = Protocol.CLUSTER_HASHSLOTS;
  private static final int KEYS_A_MOVE = 1000;
  private static final int MOVE_TIMEOUT_MILLIS = 60_000;

  private final List<RedisServer> nodes = new ArrayList<>();
  private final RedisServer[] owners = new RedisServer[SLOTS];

  private RedisCluster() {}

  /** Starts the nodes, each with {@code extraArgs}, and waits until all slots are served. */
  public static RedisCluster start(String... extraArgs) {
    return start(() -> "", extraArgs);
  }

  /** The same, with a TLS port on each node, which {@link TlsRedis#of} gives. Keys cannot move. */
  public static RedisCluster startWithTls(Certificates certificates, String... extraArgs) {
    return start(() -> TlsRedis.config(certificates) + "tls-cluster yes\n", extraArgs);
  }

  private static RedisCluster start(Supplier<String> config, String... extraArgs) {
    RedisCluster cluster = new RedisCluster();
    try {
      for (int i = 0; i < NODES; i++) {
        cluster.addNode(config, List.of(extraArgs));
      }
      cluster.awaitHealthy();
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  public static int slotOf(String key) {
    return JedisClusterCRC16.getSlot(key);
  }

  public List<RedisServer> nodes() {
    return List.copyOf(nodes);
  }

  public Set<HostAndPort> addresses() {
    return nodes.stream().map(RedisServer::address).collect(toSet());
  }

  /** Opens a new client that follows redirects. */
  public RedisClusterClient client() {
    return RedisClusterClient.builder()
        .nodes(addresses())
        .clientConfig(nodes.get(0).clientConfig())
        .build();
  }

  public RedisServer ownerOf(String key) {
    return ownerOf(slotOf(key));
  }

  public synchronized RedisServer ownerOf(int slot) {
    return owners[slot];
  }

  /** Moves a slot and its keys to the next node. */
  public void moveSlot(int slot) {
    beginMove(slot).finish();
  }

  /** Marks a slot as on its way to the next node, and moves none of its keys yet. */
  public SlotMove beginMove(int slot) {
    RedisServer from = ownerOf(slot);
    RedisServer to = nodes.get((nodes.indexOf(from) + 1) % NODES);
    to.call(client -> client.clusterSetSlotImporting(slot, from.call(Jedis::clusterMyId)));
    from.call(client -> client.clusterSetSlotMigrating(slot, to.call(Jedis::clusterMyId)));
    return new SlotMove(slot, from, to);
  }

  /** Waits until every node serves and knows all slots, as after a node's restart. */
  public void awaitHealthy() {
    for (RedisServer node : nodes) {
      try (Jedis client = node.client()) {
        Waiting.until(
            "the cluster is healthy",
            () -> {
              String info = client.clusterInfo();
              return info.contains("cluster_state:ok")
                  && info.contains("cluster_slots_ok:" + SLOTS);
            });
      }
    }
  }

  public void flushAll() {
    nodes.forEach(node -> node.call(Jedis::flushAll));
  }

  @Override
  public void close() {
    nodes.forEach(RedisServer::close);
  }

  private void addNode(Supplier<String> config, List<String> extraArgs) {
    int index = nodes.size();
    RedisServer node =
        RedisServer.start(
            () ->
                config.get()
                    + "cluster-enabled yes\ncluster-require-full-coverage no\ncluster-port "
                    + Ports.free(),
            extraArgs);
    List<RedisServer> earlier = nodes();
    nodes.add(node);
    int first = SLOTS * index / NODES;
    int end = SLOTS * (index + 1) / NODES;
    Arrays.fill(owners, first, end, node);
    try (Jedis client = node.client()) {
      client.clusterAddSlotsRange(first, end - 1);
      client.clusterSetConfigEpoch(index + 1);
      for (RedisServer other : earlier) {
        String busPort = other.call(c -> c.configGet("cluster-port")).get("cluster-port");
        client.sendCommand(
            Protocol.Command.CLUSTER, "MEET", LOOPBACK, Integer.toString(other.port()), busPort);
      }
    }
  }

  /** A slot between two nodes. Its old owner answers {@code ASK} for keys that it lacks. */
  public final class SlotMove {
    private final int slot;
    private final RedisServer from;
    private final RedisServer to;

    private SlotMove(int slot, RedisServer from, RedisServer to) {
      this.slot = slot;
      this.from = from;
      this.to = to;
    }

    /** Moves up to {@code limit} of the slot's keys, and returns how many there were. */
    public int moveKeys(int limit) {
      try (Jedis client = from.client()) {
        List<?> keys =
            (List<?>)
                client.sendCommand(
                    Protocol.Command.CLUSTER,
                    "GETKEYSINSLOT",
                    Integer.toString(slot),
                    Integer.toString(limit));
        if (!keys.isEmpty()) {
          MigrateParams params = new MigrateParams();
          to.password().ifPresent(params::auth);
          byte[][] names = keys.stream().map(byte[].class::cast).toArray(byte[][]::new);
          client.migrate(LOOPBACK, to.port(), 0, MOVE_TIMEOUT_MILLIS, params, names);
        }
        return keys.size();
      }
    }

    /** Moves the keys that are left, and hands the slot over. */
    public void finish() {
      Waiting.until("slot " + slot + " is empty", () -> moveKeys(KEYS_A_MOVE) == 0);
      String owner = to.call(Jedis::clusterMyId);
      // The new owner first, or the two would send clients back and forth.
      to.call(client -> client.clusterSetSlotNode(slot, owner));
      for (RedisServer node : nodes) {
        if (!node.equals(to) && node.isAlive()) {
          node.call(client -> client.clusterSetSlotNode(slot, owner));
        }
      }
      synchronized (RedisCluster.this) {
        owners[slot] = to;
      }
    }
  }
}
