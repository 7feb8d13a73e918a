package io.stormtune.redis.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;

/**
 * A key or a member, compared by content. It is comparable so that a hash map stays fast even if
 * users' keys collide.
 */
public final class Bytes implements Comparable<Bytes> {
  /** Redis hangs up on a longer argument, which would look like a failure that may pass. */
  private static final int LONGEST_ARGUMENT = 512 << 20;

  private static final int LONGEST_SHOWN = 100;

  public final byte[] data;
  private final int hash;

  public Bytes(byte[] data) {
    this.data = data;
    this.hash = Arrays.hashCode(data);
  }

  /** Returns the bytes of a user's string, or a copy of a user's array. */
  public static byte[] copyOf(@Nullable Object stringOrArray, String role) {
    if (stringOrArray == null) {
      throw new NullPointerException("the " + role + " of a Redis write must not be null");
    }
    byte[] data =
        stringOrArray instanceof String text ? utf8(text) : ((byte[]) stringOrArray).clone();
    if (data.length > LONGEST_ARGUMENT) {
      throw new IllegalArgumentException(
          "a " + role + " must be at most 512 MiB, but was " + data.length + " bytes");
    }
    return data;
  }

  public static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }

  public static String text(Object reply) {
    return new String((byte[]) reply, UTF_8);
  }

  public static byte[] decimal(long number) {
    return utf8(Long.toString(number));
  }

  public static byte[] decimal(double number) {
    return Protocol.toByteArray(number);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(data, that.data);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compare(data, other.data);
  }

  /** Returns the start as one quoted line, safe for a log. */
  @Override
  public String toString() {
    String start = new String(data, 0, Math.min(data.length, LONGEST_SHOWN), UTF_8);
    String line = start.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    return '"' + line + (data.length > LONGEST_SHOWN ? "...\"" : "\"");
  }
}
