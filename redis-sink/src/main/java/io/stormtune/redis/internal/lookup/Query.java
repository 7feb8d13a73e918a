package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.internal.client.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One question for Redis, compared by content. It is comparable so that a hash map stays fast even
 * if users' keys collide.
 */
final class Query implements Comparable<Query> {
  /** This object, its key and the arrays' headers. */
  private static final int OVERHEAD_BYTES = 100;

  final Verb verb;
  final Bytes key;
  final byte[][] arguments;
  private final int hash;

  Query(Verb verb, Bytes key, byte[][] arguments) {
    this.verb = verb;
    this.key = key;
    this.arguments = arguments;
    int sum = key.hashCode();
    for (byte[] argument : arguments) {
      sum = 1_000_003 * sum + Arrays.hashCode(argument);
    }
    this.hash = sum;
  }

  long bytes() {
    long bytes = OVERHEAD_BYTES + (long) key.data.length;
    for (byte[] argument : arguments) {
      bytes += argument.length;
    }
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Query that
        && verb == that.verb
        && key.equals(that.key)
        && Arrays.deepEquals(arguments, that.arguments);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public int compareTo(Query other) {
    int order = verb != other.verb ? verb.compareTo(other.verb) : key.compareTo(other.key);
    return order != 0 ? order : Arrays.compare(arguments, other.arguments, Arrays::compare);
  }

  @Override
  public String toString() {
    return verb + " " + key;
  }
}
