package io.stormtune.redis.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/**
 * A parsed {@code redis[s]://[[user]:password@]host[:port][/database]}.
 *
 * <p>Neither Jedis nor {@code java.net.URI} will do: their errors quote the password, and they
 * refuse the underscores that container names have. No message here quotes any of the input, since
 * in a malformed URI any part may be the password.
 */
public record RedisUri(
    boolean tls,
    @Nullable String user,
    @Nullable Password password,
    HostAndPort address,
    int database) {
  private static final Pattern PARTS =
      Pattern.compile("(?i)redis(?<tls>s)?://(?:(?<login>.*)@)?(?<address>[^/]*)(?:/(?<db>.*))?");
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(?<name>[\\w.-]+)|\\[(?<ip6>[\\p{XDigit}:.]+)])(?::(?<port>\\d{1,5}))?");
  private static final int HIGHEST_PORT = 65_535;

  public static RedisUri parse(String uri) {
    Matcher parts = PARTS.matcher(Objects.requireNonNull(uri, "uri must not be null").strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("a Redis URI must start with redis:// or rediss://");
    }
    HostAndPort address =
        address(parts.group("address"), Protocol.DEFAULT_PORT, "the address in a Redis URI");
    String database = Objects.requireNonNullElse(parts.group("db"), "");
    if (!database.matches("\\d{0,9}")) {
      throw new IllegalArgumentException(
          "only a database number may follow the address in a Redis URI");
    }
    // A login without a colon is a password, as it is for redis-cli.
    String login = Objects.requireNonNullElse(parts.group("login"), "");
    int colon = login.indexOf(':');
    String password = decode(login.substring(colon + 1));
    return new RedisUri(
        parts.group("tls") != null,
        colon > 0 ? decode(login.substring(0, colon)) : null,
        password.isEmpty() ? null : new Password(Password.Source.GIVEN, password),
        address,
        database.isEmpty() ? 0 : Integer.parseInt(database));
  }

  /** Parses {@code host[:port]}. */
  public static HostAndPort address(String text, int defaultPort, String role) {
    Matcher parts = ADDRESS.matcher(text.strip());
    if (parts.matches()) {
      String host = parts.group("name") != null ? parts.group("name") : parts.group("ip6");
      int port = parts.group("port") != null ? Integer.parseInt(parts.group("port")) : defaultPort;
      if (port >= 1 && port <= HIGHEST_PORT) {
        return new HostAndPort(host, port);
      }
    }
    throw new IllegalArgumentException(
        role + " must be a host, or host:port with a port from 1 to " + HIGHEST_PORT);
  }

  @SuppressWarnings("UnusedException") // The cause quotes part of the password.
  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("write a % in a Redis URI's user or password as %25");
    }
  }
}
