package io.stormtune.testbed;

import static io.stormtune.testbed.Ports.LOOPBACK;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * A primary, its replica and three sentinels on loopback.
 *
 * <pre>{@code
 * try (RedisSentinels redis = RedisSentinels.start()) {
 *   connect(RedisSentinels.PRIMARY_NAME, redis.addresses());
 *   redis.crashPrimary();
 * }
 * }</pre>
 *
 * <p>After either kind of failover the two servers have swapped roles and are in step again, so it
 * can be repeated.
 */
public final class RedisSentinels implements AutoCloseable {
  /** The name under which the sentinels know the primary. */
  public static final String PRIMARY_NAME = "primary";

  private static final int SENTINELS = 3;
  private static final int SPARE_DATABASE = 15;
  private static final String SERVER_CONFIG = "repl-diskless-sync-delay 0\n";

  private final List<RedisServer> servers = new ArrayList<>();
  private final List<RedisServer> sentinels = new ArrayList<>();

  private RedisSentinels() {}

  /** Starts everything, the two servers with {@code extraArgs}, and waits until all have met. */
  public static RedisSentinels start(String... extraArgs) {
    RedisSentinels group = new RedisSentinels();
    try {
      group.launch(List.of(extraArgs));
      return group;
    } catch (RuntimeException e) {
      group.close();
      throw e;
    }
  }

  public List<RedisServer> sentinels() {
    return List.copyOf(sentinels);
  }

  /** Returns the addresses of the sentinels. */
  public Set<HostAndPort> addresses() {
    return sentinels.stream().map(RedisServer::address).collect(toSet());
  }

  /** Returns the server that the first live sentinel takes for the primary. */
  public RedisServer primary() {
    return primarySeenBy(liveSentinels().get(0));
  }

  public RedisServer replica() {
    return otherThan(primary());
  }

  /** Has the sentinels promote the replica while the primary is well, as for maintenance. */
  public void failover() {
    RedisServer old = primary();
    RedisServer promoted = otherThan(old);
    Waiting.until("a sentinel agrees to fail over", this::askForFailover);
    awaitPrimary(promoted);
    // The sentinels would do this too, some ten seconds later.
    old.call(client -> client.replicaof(LOOPBACK, promoted.port()));
    awaitInStep(old);
  }

  /** Kills the primary, waits for the sentinels to replace it, and restarts it as the replica. */
  public void crashPrimary() {
    RedisServer old = primary();
    RedisServer promoted = otherThan(old);
    old.kill();
    awaitPrimary(promoted);
    old.appendConfig(replicaOf(promoted));
    old.restart();
    awaitInStep(old);
  }

  @Override
  public void close() {
    sentinels.forEach(RedisServer::close);
    servers.forEach(RedisServer::close);
  }

  private void launch(List<String> extraArgs) {
    Optional<String> password = RedisServer.passwordIn(extraArgs);
    String serverConfig = SERVER_CONFIG + password.map(p -> "masterauth " + p + "\n").orElse("");
    RedisServer primary = RedisServer.start(() -> serverConfig, extraArgs);
    servers.add(primary);
    servers.add(RedisServer.start(() -> serverConfig + replicaOf(primary), extraArgs));
    // A sentinel asks for replicas at once, and then only every ten seconds.
    awaitInStep(otherThan(primary));
    String sentinelConfig =
        """
        sentinel monitor %1$s %2$s %3$d 2
        sentinel down-after-milliseconds %1$s 2000
        sentinel failover-timeout %1$s 3000
        """
                .formatted(PRIMARY_NAME, LOOPBACK, primary.port())
            + password.map(p -> "sentinel auth-pass " + PRIMARY_NAME + " " + p).orElse("");
    for (int i = 0; i < SENTINELS; i++) {
      sentinels.add(RedisServer.start(() -> sentinelConfig, List.of("--sentinel")));
    }
    Waiting.until("the sentinels have met", () -> sentinels.stream().allMatch(this::knowsAll));
  }

  private boolean knowsAll(RedisServer sentinel) {
    Map<String, String> view = sentinel.call(client -> client.sentinelMaster(PRIMARY_NAME));
    return "1".equals(view.get("num-slaves"))
        && Integer.toString(SENTINELS - 1).equals(view.get("num-other-sentinels"));
  }

  private boolean askForFailover() {
    try {
      liveSentinels().get(0).call(client -> client.sentinelFailover(PRIMARY_NAME));
      return true;
    } catch (JedisDataException notYet) {
      // The last failover is still ending, or the replica is not known to be well.
      return false;
    }
  }

  private void awaitPrimary(RedisServer server) {
    Waiting.until(
        "the sentinels agree on the new primary",
        () -> liveSentinels().stream().map(this::primarySeenBy).allMatch(server::equals));
  }

  /** A replica reports its link as up a second before writes reach it, so follow a write. */
  private void awaitInStep(RedisServer replica) {
    try (Jedis primary = otherThan(replica).client()) {
      primary.select(SPARE_DATABASE);
      Waiting.until(
          "the replica is in step",
          () -> {
            primary.set("probe", "");
            primary.del("probe");
            return primary.waitReplicas(1, 100) == 1;
          });
    }
  }

  private RedisServer primarySeenBy(RedisServer sentinel) {
    String port = sentinel.call(client -> client.sentinelGetMasterAddrByName(PRIMARY_NAME)).get(1);
    return servers.get(servers.get(0).port() == Integer.parseInt(port) ? 0 : 1);
  }

  private RedisServer otherThan(RedisServer server) {
    return servers.get(1 - servers.indexOf(server));
  }

  private List<RedisServer> liveSentinels() {
    return sentinels.stream().filter(RedisServer::isAlive).toList();
  }

  private static String replicaOf(RedisServer primary) {
    return "replicaof " + LOOPBACK + " " + primary.port();
  }
}
