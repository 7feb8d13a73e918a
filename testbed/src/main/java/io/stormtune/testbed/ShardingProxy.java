package io.stormtune.testbed;

import static io.stormtune.testbed.Ports.LOOPBACK;

import java.util.List;
import redis.clients.jedis.HostAndPort;

/**
 * A twemproxy on loopback, which spreads keys over two Redis servers of its own.
 *
 * <pre>{@code
 * try (ShardingProxy proxy = ShardingProxy.start()) {
 *   write(proxy.uri());
 * }
 * }</pre>
 *
 * <p>The program is {@code nutcracker} on the PATH.
 */
public final class ShardingProxy implements AutoCloseable {
  private final List<RedisServer> shards = List.of(RedisServer.start(), RedisServer.start());
  private final ServerProcess process = new ServerProcess();
  private final HostAndPort address = new HostAndPort(LOOPBACK, Ports.free());

  private ShardingProxy() {}

  /** Starts the servers and the proxy, and waits for them. */
  public static ShardingProxy start() {
    ShardingProxy proxy = new ShardingProxy();
    try {
      proxy.launch();
      return proxy;
    } catch (RuntimeException e) {
      proxy.close();
      throw e;
    }
  }

  public String uri() {
    return "redis://" + address;
  }

  public List<RedisServer> shards() {
    return shards;
  }

  @Override
  public void close() {
    process.close();
    shards.forEach(RedisServer::close);
  }

  private void launch() {
    String config =
        """
        pool:
          listen: %s
          redis: true
          hash: murmur
          distribution: modula
          servers:
            - %s:1
            - %s:1
        """
            .formatted(address, shards.get(0).address(), shards.get(1).address());
    process.append("proxy.yml", config);
    String statsPort = Integer.toString(Ports.free());
    process.launch(List.of("nutcracker", "-c", "proxy.yml", "-a", LOOPBACK, "-s", statsPort));
    process.awaitReady("nutcracker", () -> Ports.isListening(address.getPort()));
  }
}
