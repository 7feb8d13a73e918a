package io.stormtune.redis.internal.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.HostAndPort;

/**
 * A worker's pool of {@link ServerConnection}s, for each server, and the timer that frees stuck
 * writes and closes idle connections. It lives from the first task that shares it until the last
 * releases it, and connects only on demand.
 */
final class ConnectionPool {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionPool.class);
  private static final Map<ConnectionSettings, ConnectionPool> SHARED = new HashMap<>();

  /** Servers and firewalls drop idle connections, so one that has rested is tried first. */
  private static final Duration TRUSTED_IDLE_TIME = Duration.ofSeconds(10);

  /**
   * Some firewalls drop them in silence after a few minutes, and trying one then takes a timeout.
   */
  private static final Duration LONGEST_IDLE_TIME = Duration.ofMinutes(1);

  private final ConnectionSettings settings;
  private final GenericKeyedObjectPool<HostAndPort, ServerConnection> pool;
  private final Set<ServerConnection> connections = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService watchdog =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("stormtune-redis-watchdog").daemon().factory());
  private int users;

  ConnectionPool(ConnectionSettings settings, Duration longestIdleTime) {
    this.settings = settings;
    GenericKeyedObjectPoolConfig<ServerConnection> config = new GenericKeyedObjectPoolConfig<>();
    config.setMaxTotalPerKey(settings.poolSize());
    config.setMaxIdlePerKey(settings.poolSize());
    config.setMaxWait(Duration.ofMillis(settings.timeoutMillis()));
    config.setFairness(true);
    config.setTestOnBorrow(true);
    config.setMinEvictableIdleDuration(longestIdleTime);
    config.setNumTestsPerEvictionRun(Integer.MAX_VALUE);
    config.setJmxEnabled(false);
    this.pool = new GenericKeyedObjectPool<>(new Factory(), config);
    every(
        Math.max(10, settings.timeoutMillis() / 4),
        () -> connections.forEach(ServerConnection::closeIfStuck));
    every(longestIdleTime.toMillis() / 4, this::closeIdleConnections);
  }

  static ConnectionPool share(ConnectionSettings settings) {
    synchronized (SHARED) {
      ConnectionPool shared =
          SHARED.computeIfAbsent(settings, _ -> new ConnectionPool(settings, LONGEST_IDLE_TIME));
      shared.users++;
      return shared;
    }
  }

  void release() {
    synchronized (SHARED) {
      if (--users > 0) {
        return;
      }
      SHARED.remove(settings, this);
    }
    watchdog.shutdown();
    pool.close();
    connections.forEach(ServerConnection::close);
  }

  ServerConnection borrow(HostAndPort node) {
    try {
      return pool.borrowObject(node);
    } catch (NoSuchElementException e) {
      throw new RedisException(
          "no connection came free; poolSize is " + settings.poolSize() + " (" + e + ")");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RedisException("interrupted while waiting for a connection");
    } catch (Exception e) {
      throw new RedisException(ServerConnection.causeOf(e));
    }
  }

  /**
   * Opens a connection outside the pool, for a question that may spoil it. The caller closes it.
   */
  ServerConnection openSpare(HostAndPort node) {
    return new ServerConnection(node, settings);
  }

  /** Takes back a connection on which every reply has been read. */
  void giveBack(ServerConnection connection) {
    pool.returnObject(connection.node, connection);
  }

  /**
   * Closes a failed connection and the server's idle ones. A frozen Redis later runs all that it
   * was sent, so nothing may be sent again until a fresh connection has had its {@code PING}
   * answered.
   */
  void distrust(HostAndPort node, @Nullable ServerConnection connection) {
    try {
      pool.clear(node, false);
      if (connection != null) {
        pool.invalidateObject(node, connection);
      }
    } catch (Exception e) {
      LOG.debug("Could not replace a connection for a task that is waiting", e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Neither chore throws.
  private void every(long millis, Runnable chore) {
    watchdog.scheduleWithFixedDelay(chore, millis, millis, TimeUnit.MILLISECONDS);
  }

  private void closeIdleConnections() {
    try {
      pool.evict();
    } catch (Exception e) {
      LOG.debug("Could not close idle connections", e);
    }
  }

  private final class Factory extends BaseKeyedPooledObjectFactory<HostAndPort, ServerConnection> {
    @Override
    public ServerConnection create(HostAndPort node) {
      ServerConnection connection = new ServerConnection(node, settings);
      connections.add(connection);
      return connection;
    }

    @Override
    public PooledObject<ServerConnection> wrap(ServerConnection connection) {
      return new DefaultPooledObject<>(connection);
    }

    @Override
    public boolean validateObject(HostAndPort node, PooledObject<ServerConnection> pooled) {
      try {
        if (pooled.getIdleDuration().compareTo(TRUSTED_IDLE_TIME) > 0) {
          pooled.getObject().ping();
        }
        return true;
      } catch (RuntimeException _) {
        return false;
      }
    }

    @Override
    public void destroyObject(HostAndPort node, PooledObject<ServerConnection> pooled) {
      connections.remove(pooled.getObject());
      pooled.getObject().close();
    }
  }
}
