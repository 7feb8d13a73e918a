package io.stormtune.redis.internal.client;

/** Something that Redis or the network did. The message says all, so there is no stack trace. */
public final class RedisException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RedisException(String message) {
    super(message, null, false, false);
  }
}
