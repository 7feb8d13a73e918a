package io.stormtune.redis.internal.client;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A password, or the place where a worker finds it. Only {@link #read} gives it away.
 *
 * @param text the password, the variable's name or the file's path
 */
public record Password(Source source, String text) implements Serializable {
  /** Where a password comes from. */
  public enum Source {
    GIVEN,
    ENVIRONMENT,
    FILE
  }

  String read() {
    String password =
        switch (source) {
          case GIVEN -> text;
          case ENVIRONMENT -> System.getenv(text);
          case FILE -> firstLine();
        };
    if (password == null || password.isEmpty()) {
      throw new RedisException(this + " is missing or empty in the worker");
    }
    return password;
  }

  private @Nullable String firstLine() {
    try {
      String content = Files.readString(Path.of(text)).replace("\uFEFF", "");
      return content.lines().filter(line -> !line.isBlank()).findFirst().orElse(null);
    } catch (IOException e) {
      throw new RedisException("cannot read " + this + " as UTF-8: " + e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Password that && source == that.source && text.equals(that.text);
  }

  /** Leaves the text out, since a default {@code toString} elsewhere may print a hash. */
  @Override
  public int hashCode() {
    return source.name().hashCode();
  }

  @Override
  public String toString() {
    return switch (source) {
      case GIVEN -> "a password";
      case ENVIRONMENT -> "the password in environment variable " + text;
      case FILE -> "the password in file " + text;
    };
  }
}
