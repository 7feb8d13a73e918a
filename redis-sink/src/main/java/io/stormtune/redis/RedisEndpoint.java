package io.stormtune.redis;

import io.stormtune.redis.internal.client.ConnectionSettings;
import io.stormtune.redis.internal.client.Deployment;
import io.stormtune.redis.internal.client.Deployment.Kind;
import io.stormtune.redis.internal.client.JedisVersion;
import io.stormtune.redis.internal.client.Password;
import io.stormtune.redis.internal.client.RedisUri;
import io.stormtune.redis.internal.client.TlsSettings;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/**
 * Where Redis is and how to log in: one server, a primary behind Sentinel, or a Cluster.
 *
 * <pre>{@code
 * RedisEndpoint redis = RedisEndpoint.sentinel("main", "sentinel-1:26379", "sentinel-2:26379")
 *     .user("storm")
 *     .password(RedisPassword.fromEnv("REDIS_PASSWORD"))
 *     .waitForReplicas(1)
 *     .build();
 * }</pre>
 *
 * <p>Building one contacts nothing and reads no file; the workers do that. No password appears in
 * {@link #toString}, a log or an error. Immutable.
 */
public final class RedisEndpoint implements Serializable {
  private static final long serialVersionUID = 2;

  private final Deployment deployment;

  private RedisEndpoint(Builder builder) {
    this.deployment =
        new Deployment(
            builder.kind,
            builder.addresses,
            builder.primaryName,
            builder.settings(
                builder.user, builder.password, builder.database, builder.kind == Kind.SENTINEL),
            builder.settings(builder.sentinelUser, builder.sentinelPassword, 0, false),
            builder.replicas);
  }

  /**
   * Starts to describe one server, from {@code redis://[[user]:password@]host[:port][/database]}.
   * {@code rediss://} turns on TLS, {@code valkey://} and {@code valkeys://} mean the same, and
   * {@code ?db=2} may stand for {@code /2}. If the server is in cluster mode, the rest of its
   * Cluster is found from it.
   */
  public static Builder standalone(String uri) {
    RedisUri parsed = RedisUri.parse(uri);
    Builder builder = new Builder(Kind.STANDALONE, List.of(parsed.address()), "");
    builder.tls = parsed.tls();
    builder.user = parsed.user();
    builder.password = parsed.password();
    return builder.database(parsed.database());
  }

  /** Starts to describe the primary that these sentinels, each {@code host[:port]}, watch. */
  public static Builder sentinel(String primaryName, String... sentinels) {
    require(!primaryName.isBlank(), "the primary's name must not be blank");
    return new Builder(
        Kind.SENTINEL, parse(sentinels, Protocol.DEFAULT_SENTINEL_PORT, "sentinel"), primaryName);
  }

  /** Starts to describe a Cluster, from some of its nodes, each {@code host[:port]}. */
  public static Builder cluster(String... nodes) {
    return new Builder(Kind.CLUSTER, parse(nodes, Protocol.DEFAULT_PORT, "Cluster node"), "");
  }

  Deployment deployment() {
    return deployment;
  }

  @Override
  public String toString() {
    return deployment.toString();
  }

  private static List<HostAndPort> parse(String[] addresses, int defaultPort, String role) {
    require(addresses.length > 0, "name at least one " + role);
    return Arrays.stream(addresses)
        .map(address -> RedisUri.address(address, defaultPort, "each " + role))
        .toList();
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }

  /** Builds a {@link RedisEndpoint}. Not thread-safe. */
  public static final class Builder {
    private static final Duration LONGEST_TIMEOUT = Duration.ofHours(1);

    private final Kind kind;
    private final List<HostAndPort> addresses;
    private final String primaryName;
    private @Nullable String user;
    private @Nullable Password password;
    private @Nullable String sentinelUser;
    private @Nullable Password sentinelPassword;
    private int database;
    private boolean tls;
    private @Nullable String trustedFile;
    private @Nullable String certificateFile;
    private @Nullable String keyFile;
    private Duration connectTimeout = Duration.ofSeconds(2);
    private Duration timeout = Duration.ofSeconds(5);
    private int poolSize = 64;
    private @Nullable Integer replicas;

    private Builder(Kind kind, List<HostAndPort> addresses, String primaryName) {
      this.kind = kind;
      this.addresses = addresses;
      this.primaryName = primaryName;
    }

    /** Logs in as this ACL user, who needs a password too. */
    public Builder user(String name) {
      user = Objects.requireNonNull(name, "user must not be null");
      return this;
    }

    /** Logs in with this password. */
    public Builder password(RedisPassword secret) {
      password = Objects.requireNonNull(secret, "password must not be null").password();
      return this;
    }

    /** Logs in to the sentinels as this ACL user. */
    public Builder sentinelUser(String name) {
      sentinelUser = Objects.requireNonNull(name, "sentinelUser must not be null");
      return this;
    }

    /** Logs in to the sentinels with this password. By default they are sent none. */
    public Builder sentinelPassword(RedisPassword secret) {
      sentinelPassword =
          Objects.requireNonNull(secret, "sentinelPassword must not be null").password();
      return this;
    }

    /** Selects a database. A Cluster has only database 0, except from Valkey 9 on. */
    public Builder database(int index) {
      database = index;
      return this;
    }

    /** Uses TLS, also to sentinels. A server's certificate must name its host. */
    public Builder tls() {
      tls = true;
      return this;
    }

    /** Uses TLS, and trusts only the authorities in this PEM file on the worker's host. */
    public Builder trustedCertificates(Path pemFile) {
      trustedFile = pemFile.toString();
      return tls();
    }

    /** Uses TLS, and presents this certificate with its unencrypted PKCS #8 key, both PEM files. */
    public Builder clientCertificate(Path certificatePemFile, Path keyPemFile) {
      certificateFile = certificatePemFile.toString();
      keyFile = keyPemFile.toString();
      return tls();
    }

    /** Limits the wait for a connection to open. The default is 2 seconds. */
    public Builder connectTimeout(Duration limit) {
      connectTimeout = limit;
      return this;
    }

    /** Limits the time that a read or a write may make no progress. The default is 5 seconds. */
    public Builder timeout(Duration limit) {
      timeout = limit;
      return this;
    }

    /**
     * Limits a worker's connections to each server. A task uses one at a time, and they are opened
     * on demand. The default is 64.
     */
    public Builder poolSize(int connections) {
      poolSize = connections;
      return this;
    }

    /**
     * Acks a tuple only once this many replicas have its writes too, so a failover keeps them.
     *
     * <p>By default, a primary behind Sentinel or in a Cluster is waited for until one replica has
     * them, as long as it has a replica and allows {@code INFO} and {@code WAIT}. A count that is
     * set here holds even when the replicas are gone. With 0, a failover can lose acked writes.
     */
    public Builder waitForReplicas(int count) {
      replicas = count;
      return this;
    }

    /**
     * Returns the endpoint.
     *
     * @throws IllegalArgumentException if a setting is wrong, or conflicts with another
     * @throws IllegalStateException if the Jedis on the classpath is older than version 7
     */
    public RedisEndpoint build() {
      JedisVersion.requireSupported();
      require(database >= 0, "database must not be negative, but was " + database);
      require(poolSize >= 1, "poolSize must be at least 1, but was " + poolSize);
      require(
          replicas == null || replicas >= 0,
          "waitForReplicas must not be negative, but was " + replicas);
      require(user == null || password != null, "a user needs a password");
      require(
          sentinelUser == null || sentinelPassword != null,
          "a sentinelUser needs a sentinelPassword");
      require(
          kind == Kind.SENTINEL || sentinelPassword == null,
          "sentinelPassword is only for RedisEndpoint.sentinel");
      return new RedisEndpoint(this);
    }

    private ConnectionSettings settings(
        @Nullable String name, @Nullable Password secret, int index, boolean primaryOnly) {
      return new ConnectionSettings(
          name,
          secret,
          index,
          tls ? new TlsSettings(trustedFile, certificateFile, keyFile) : null,
          millis(connectTimeout, "connectTimeout"),
          millis(timeout, "timeout"),
          poolSize,
          primaryOnly);
    }

    private static int millis(Duration limit, String name) {
      require(
          limit.compareTo(Duration.ofMillis(1)) >= 0 && limit.compareTo(LONGEST_TIMEOUT) <= 0,
          name + " must be from a millisecond to an hour, but was " + limit);
      return (int) limit.toMillis();
    }
  }
}
