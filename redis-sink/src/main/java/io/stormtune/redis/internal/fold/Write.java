package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** One recorded write of one element. A call with three members is three of these. */
public final class Write {
  public static final long NO_CAP = -1;
  private static final byte[] NO_VALUE = {};

  public final Op op;

  /** The key, or the channel. */
  public final Bytes key;

  /** The field, member or bit offset, for commands that address a part of the key. */
  public final @Nullable Bytes member;

  // The executor's thread sets these, as far as the command has a use for them.
  public byte[] value = NO_VALUE;
  public List<byte[]> arguments = List.of();

  /** An integer increment, a TTL in milliseconds, or a stream's cap. */
  public long number;

  /** A float increment, or a score. */
  public double real;

  /** The range of an {@code LTRIM}; on a push, the cap that the same tuple applies right after. */
  public @Nullable ListTrim trim;

  /** What a versioned write compares. */
  public long version;

  /** Where the key's versions are, if this write compares them or should remove them too. */
  public @Nullable Bytes versionKey;

  /** All keys of an {@link Op#COMMAND}, whose words are the arguments. */
  public List<Bytes> statedKeys = List.of();

  // The rest belongs to the writer's thread.

  /** What stands for this write in the latest plan, or null if it was held back from that. */
  public @Nullable FoldedWrite folded;

  /** Whether Redis has given its last word on this write. */
  public boolean done;

  /** Whether to send it unfolded and unfused, to learn its own outcome. */
  public boolean alone;

  /** The Cluster node that is importing the key's slot, once Redis has pointed there. */
  public @Nullable HostAndPort importer;

  public Write(Op op, Bytes key, @Nullable Bytes member) {
    this.op = op;
    this.key = key;
    this.member = member;
  }

  /** Returns whether both are the user's own commands, of one name. */
  boolean isCommandLike(Write other) {
    return op == Op.COMMAND
        && other.op == Op.COMMAND
        && Arrays.equals(arguments.getFirst(), other.arguments.getFirst());
  }

  /** Returns the length of the longest word that is sent for this write. */
  public int longestArgument() {
    int longest = Math.max(value.length, (versionKey == null ? key : versionKey).data.length);
    for (byte[] argument : arguments) {
      longest = Math.max(longest, argument.length);
    }
    return Math.max(longest, member == null ? 0 : member.data.length);
  }

  /** Estimates the heap that this write holds, with its share of a plan. */
  public long bytes() {
    long bytes = 200L + key.data.length + value.length + (member == null ? 0 : member.data.length);
    if (versionKey != null) {
      bytes += 48 + versionKey.data.length;
    }
    for (int i = 0; i < arguments.size(); i++) {
      bytes += 24 + arguments.get(i).length;
    }
    return bytes;
  }
}
