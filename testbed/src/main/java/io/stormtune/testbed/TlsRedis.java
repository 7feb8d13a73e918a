package io.stormtune.testbed;

import java.util.List;
import redis.clients.jedis.HostAndPort;

/**
 * A Redis with a TLS port for the code under test, beside the plain port of {@link #server} for the
 * test itself.
 *
 * <pre>{@code
 * try (TlsRedis redis = TlsRedis.start(certificates, "--tls-auth-clients", "yes")) {
 *   connect(redis.uri());
 * }
 * }</pre>
 *
 * @param port the TLS port
 */
public record TlsRedis(RedisServer server, int port) implements AutoCloseable {

  /** Starts a server that asks for no client certificate unless {@code extraArgs} say so. */
  public static TlsRedis start(Certificates certificates, String... extraArgs) {
    return of(RedisServer.start(() -> config(certificates), List.of(extraArgs)));
  }

  /** Returns the TLS side of a server that has one, such as a node of a Cluster with TLS. */
  public static TlsRedis of(RedisServer server) {
    String port = server.call(client -> client.configGet("tls-port")).get("tls-port");
    return new TlsRedis(server, Integer.parseInt(port));
  }

  static String config(Certificates certificates) {
    Certificates.Identity identity = certificates.server();
    return """
    tls-port %d
    tls-ca-cert-file "%s"
    tls-cert-file "%s"
    tls-key-file "%s"
    tls-auth-clients no
    """
        .formatted(Ports.free(), certificates.ca(), identity.certificate(), identity.key());
  }

  public HostAndPort address() {
    return new HostAndPort(Ports.LOOPBACK, port);
  }

  public String uri() {
    return "rediss://" + address();
  }

  @Override
  public void close() {
    server.close();
  }
}
