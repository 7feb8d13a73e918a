package io.stormtune.redis.internal.client;

import redis.clients.jedis.HostAndPort;

/** Finds the servers to write to, for one task. */
interface ServerLocator {
  /**
   * Returns the routes, looking them up again if they are in doubt.
   *
   * @throws RedisException if none are known yet and nobody answers
   */
  Routes routes();

  /** Notes that a server has failed. */
  void failed();

  /** Notes that this server has pointed elsewhere, so that it knows better than we do. */
  default void redirectedBy(HostAndPort node) {}

  default void close() {}
}
