package io.stormtune.redis.internal.client;

import redis.clients.jedis.HostAndPort;

/** Something that Redis or the network did. The message says all, so there is no stack trace. */
public final class RedisException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RedisException(String message) {
    super(message, null, false, false);
  }

  RedisException(HostAndPort node, String cause) {
    this(describe(node, cause));
  }

  static String describe(HostAndPort node, String cause) {
    return "Redis at " + node + ": " + cause;
  }
}
