package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.fold.Write;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Notices two tuples that share an id or a position, of which the second would pass for a replay.
 *
 * <p>A replay starts a new tuple tree. So the same mark in the same tree, with other values or
 * writes, proves that the marks are too coarse. This remembers a hash of each of a task's last
 * 8,192 tuples at least, in two tables that take turns. Not thread-safe.
 */
final class SharedMarkCheck {
  private static final int ENTRIES = 1 << 13;

  /** A table is half full at most, and has two longs an entry: its identity and its content. */
  private static final int LENGTH = 4 * ENTRIES;

  /** A longer string counts by its length. If it is written, it counts there in full. */
  private static final int LONGEST_HASHED = 256;

  private final String advice;
  private final CRC32C crc = new CRC32C();
  private long[] current = new long[LENGTH];
  private long[] previous = new long[LENGTH];
  private int size;

  SharedMarkCheck(String advice) {
    this.advice = advice;
  }

  /** Throws if a recent, different tuple with the same root ids had this mark. */
  void check(Set<Long> roots, List<Object> values, Mark mark, List<Write> writes) {
    if (roots.isEmpty() || writes.isEmpty()) {
      return;
    }
    long identity = identityOf(roots, mark);
    long content = contentOf(values, writes);
    int at = find(current, identity);
    long[] table = current[at] == 0 ? previous : current;
    int known = current[at] == 0 ? find(previous, identity) : at;
    if (table[known] == 0) {
      current[at] = identity;
      current[at + 1] = content;
      if (++size == ENTRIES) {
        swapTables();
      }
    } else if (table[known + 1] != content) {
      throw new IllegalArgumentException(
          "this tuple would pass for a replay and be dropped, as another from the same message has "
              + advice);
    }
  }

  private void swapTables() {
    long[] oldest = previous;
    Arrays.fill(oldest, 0);
    previous = current;
    current = oldest;
    size = 0;
  }

  /** Returns where the identity is, or where it would go. */
  private static int find(long[] table, long identity) {
    int at = (int) identity & (LENGTH - 2);
    while (table[at] != 0 && table[at] != identity) {
      at = (at + 2) & (LENGTH - 2);
    }
    return at;
  }

  private static long identityOf(Set<Long> roots, Mark mark) {
    long hash = 0;
    for (long root : roots) {
      hash += mix(1, root);
    }
    for (byte b : mark.word().owner().data) {
      hash = (hash ^ (b & 0xff)) * 0x100000001b3L;
    }
    // Zero stands for an empty entry.
    return mix(mix(hash, mark.word().number()), mark.bit()) | 1;
  }

  private long contentOf(List<Object> values, List<Write> writes) {
    long hash = 0;
    for (int i = 0; i < values.size(); i++) {
      hash = mix(hash, hashOf(values.get(i)));
    }
    crc.reset();
    for (int i = 0; i < writes.size(); i++) {
      Write write = writes.get(i);
      hash = mix(hash, write.op.hashCode());
      hash = mix(hash, write.key.hashCode());
      hash = mix(hash, write.member == null ? 0 : write.member.hashCode());
      hash = mix(hash, write.number + 31 * write.version + Double.doubleToLongBits(write.real));
      crc.update(write.value);
      for (int j = 0; j < write.arguments.size(); j++) {
        crc.update(write.arguments.get(j));
      }
    }
    return mix(hash, crc.getValue());
  }

  /** Leaves out values of other types, whose hash may differ between equal copies. */
  private static int hashOf(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length() <= LONGEST_HASHED ? text.hashCode() : text.length();
    }
    return value != null && (IdDigester.isWhole(value) || value instanceof Double)
        ? value.hashCode()
        : 0;
  }

  private static long mix(long hash, long value) {
    long mixed = (hash + value) * 0x9e3779b97f4a7c15L;
    return mixed ^ (mixed >>> 32);
  }
}
