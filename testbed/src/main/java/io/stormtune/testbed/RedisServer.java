package io.stormtune.testbed;

import static io.stormtune.testbed.Ports.LOOPBACK;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;

/**
 * A private {@code redis-server} on a free loopback port, with a temporary folder of its own.
 *
 * <pre>{@code
 * try (RedisServer redis = RedisServer.start("--appendonly", "yes");
 *     Jedis client = redis.client()) {
 *   client.set("k", "v");
 * }
 * }</pre>
 *
 * <p>The program is the one that {@code STORMTUNE_REDIS_SERVER} names, or else {@code redis-server}
 * on the PATH. It ends with this JVM at the latest. Any thread may call any method.
 */
public final class RedisServer implements AutoCloseable {
  private static final Pattern READY =
      Pattern.compile("Ready to accept connections|Sentinel ID is");
  private static final String CONFIG_FILE = "redis.conf";
  private static final int CLIENT_TIMEOUT_MILLIS = 60_000;
  private static final int PORT_ATTEMPTS = 5;

  private final ServerProcess process = new ServerProcess();
  private final int port;
  private final List<String> args;

  private RedisServer(int port, List<String> args) {
    this.port = port;
    this.args = args;
  }

  /** Starts a server that saves nothing unless {@code extraArgs} say so, and waits for it. */
  public static RedisServer start(String... extraArgs) {
    return start(() -> "", List.of(extraArgs));
  }

  /** Starts a server with more configuration, which is asked for again if a port was taken. */
  static RedisServer start(Supplier<String> config, List<String> args) {
    for (int attempt = 1; ; attempt++) {
      int port = Ports.free();
      RedisServer server = new RedisServer(port, args);
      try {
        server.appendConfig("bind " + LOOPBACK + "\nport " + port + "\nsave \"\"\n" + config.get());
        server.restart();
        return server;
      } catch (RuntimeException e) {
        server.close();
        boolean portWasTaken = String.valueOf(e.getMessage()).contains("already in use");
        if (!portWasTaken || attempt == PORT_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  public int port() {
    return port;
  }

  public HostAndPort address() {
    return new HostAndPort(LOOPBACK, port);
  }

  /** Returns the server's URI, without any password. */
  public String uri() {
    return "redis://" + address();
  }

  /** Opens a new connection, logged in if the server was started with {@code --requirepass}. */
  public Jedis client() {
    return new Jedis(address(), clientConfig());
  }

  /** Runs {@code command} on a connection of its own, which it then closes. */
  public <T> T call(Function<Jedis, T> command) {
    try (Jedis client = client()) {
      return command.apply(client);
    }
  }

  public long pid() {
    return process.pid();
  }

  /** Returns the folder that holds the server's data, which is deleted on {@link #close}. */
  public Path folder() {
    return process.folder();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Ends the server as a crash would: it saves nothing. */
  public void kill() {
    process.kill();
  }

  /**
   * Kills the server if it runs, starts it on the same port and folder, and waits until it has
   * loaded its data.
   */
  public void restart() {
    String program = System.getenv().getOrDefault("STORMTUNE_REDIS_SERVER", "redis-server");
    List<String> command = new ArrayList<>(List.of(program, CONFIG_FILE));
    command.addAll(args);
    process.launch(command);
    process.awaitReady(program, () -> READY.matcher(process.output()).find());
  }

  /** Suspends the server. Its sockets stay open, and it runs what they hold after {@link #thaw}. */
  public void freeze() {
    process.signal("STOP");
  }

  public void thaw() {
    process.signal("CONT");
  }

  @Override
  public void close() {
    process.close();
  }

  JedisClientConfig clientConfig() {
    return DefaultJedisClientConfig.builder()
        .autoNegotiateProtocol(false)
        .timeoutMillis(CLIENT_TIMEOUT_MILLIS)
        .password(password().orElse(null))
        .build();
  }

  Optional<String> password() {
    return passwordIn(args);
  }

  static Optional<String> passwordIn(List<String> args) {
    int option = args.indexOf("--requirepass");
    return option < 0 ? Optional.empty() : Optional.of(args.get(option + 1));
  }

  /** Adds lines to the configuration file, which the next start reads. */
  void appendConfig(String lines) {
    process.append(CONFIG_FILE, lines + "\n");
  }
}
