package io.stormtune.redis;

import io.stormtune.redis.internal.client.Password;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A password, or the place where a worker finds it.
 *
 * <pre>{@code
 * RedisEndpoint.standalone("rediss://cache.internal")
 *     .password(RedisPassword.fromEnv("REDIS_PASSWORD"))
 *     .build();
 * }</pre>
 *
 * <p>A variable or a file is read in the worker for each new connection, so the password is in
 * neither the topology nor its configuration. It never appears in {@link #toString}. Immutable.
 */
public final class RedisPassword implements Serializable {
  private static final long serialVersionUID = 2;

  private final Password password;

  private RedisPassword(Password.Source source, String text, String role) {
    if (Objects.requireNonNull(text, role + " must not be null").isEmpty()) {
      throw new IllegalArgumentException(role + " must not be empty");
    }
    this.password = new Password(source, text);
  }

  /** Returns this password. It travels inside the serialized topology, which Nimbus stores. */
  public static RedisPassword of(String password) {
    return new RedisPassword(Password.Source.GIVEN, password, "the password");
  }

  /** Returns the password in an environment variable of the worker. */
  public static RedisPassword fromEnv(String variable) {
    return new RedisPassword(Password.Source.ENVIRONMENT, variable, "the variable's name");
  }

  /** Returns the password that is the first line with text in a UTF-8 file on the worker's host. */
  public static RedisPassword fromFile(Path file) {
    return new RedisPassword(Password.Source.FILE, file.toString(), "the file's path");
  }

  Password password() {
    return password;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RedisPassword that && password.equals(that.password);
  }

  @Override
  public int hashCode() {
    return password.hashCode();
  }

  @Override
  public String toString() {
    return password.toString();
  }
}
