package io.stormtune.redis.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/**
 * A parsed {@code redis[s]://[[user]:password@]host[:port][/database]}. The scheme may be {@code
 * valkey[s]}, and the database may be given as {@code ?db=2}.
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
      Pattern.compile(
          "(?i)(?:redis|valkey)(?<tls>s)?://(?:(?<login>.*)@)?(?<address>[^/?]*)(?<rest>.*)");
  private static final Pattern DATABASE =
      Pattern.compile("(?:/(?<path>\\d{1,9})?)?(?:\\?(?:db|database)=(?<query>\\d{1,9}))?");
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(?<name>[\\w.-]+)|\\[(?<ip6>[\\p{XDigit}:.]+)])(?::(?<port>\\d{1,5}))?");
  private static final int HIGHEST_PORT = 65_535;

  public static RedisUri parse(String uri) {
    Matcher parts = PARTS.matcher(Objects.requireNonNull(uri, "uri must not be null").strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "a Redis URI must start with redis://, rediss://, valkey:// or valkeys://");
    }
    HostAndPort address =
        address(parts.group("address"), Protocol.DEFAULT_PORT, "the address in a Redis URI");
    // A login without a colon is a password, as it is for redis-cli.
    String login = Objects.requireNonNullElse(parts.group("login"), "");
    int colon = login.indexOf(':');
    String password = decode(login.substring(colon + 1));
    return new RedisUri(
        parts.group("tls") != null,
        colon > 0 ? decode(login.substring(0, colon)) : null,
        password.isEmpty() ? null : new Password(Password.Source.GIVEN, password),
        address,
        database(parts.group("rest")));
  }

  private static int database(String afterAddress) {
    Matcher parts = DATABASE.matcher(afterAddress);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "only a database, as /2 or ?db=2, may follow the address in a Redis URI;"
              + " give other settings to RedisEndpoint's builder");
    }
    int[] given =
        Stream.of(parts.group("path"), parts.group("query"))
            .filter(Objects::nonNull)
            .mapToInt(Integer::parseInt)
            .distinct()
            .toArray();
    if (given.length > 1) {
      throw new IllegalArgumentException("a Redis URI must not name two databases");
    }
    return given.length == 0 ? 0 : given[0];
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
