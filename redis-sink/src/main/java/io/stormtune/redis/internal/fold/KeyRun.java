package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive writes to one key that can be folded without showing: a body of folded writes from
 * one family of commands, then at most one cap on a list's length, then at most one TTL.
 *
 * <p>Folded writes for different members do not affect each other, so their order is free. A write
 * may join the body although an {@code expire} came before it, because the body's first write has
 * already decided whether the key exists. It may join a capped list only if the same cap follows it
 * too.
 */
public final class KeyRun {
  /** Runs are sent level by level. A key's runs have rising levels. */
  final int level;

  /** Whether Redis meets this run with the key as it was before the plan. */
  public final boolean firstOnKey;

  final FoldedWrite first;
  public @Nullable FoldedWrite cap;
  public @Nullable FoldedWrite ttl;

  private FoldedWrite last;
  private @Nullable Map<Bytes, FoldedWrite> byMember;

  KeyRun(Write write, int level, boolean firstOnKey) {
    this.level = level;
    this.firstOnKey = firstOnKey;
    this.first = new FoldedWrite(this, write);
    this.last = first;
  }

  /** Takes the key's next write, unless that would change the outcome. */
  boolean absorb(Write write) {
    Write opener = first.write;
    if (write.alone || opener.alone || opener.op == Op.COMMAND) {
      return false;
    }
    if (write.op.isExpiry() && !opener.op.isExpiry()) {
      return absorbTtl(write);
    }
    if (write.op == Op.LTRIM) {
      return absorbCap(write);
    }
    if (write.op.family() != opener.op.family()) {
      return false;
    }
    if (write.op == Op.SETIFNEWER && ttl != null) {
      // Whether it removes the TTL is known only in Redis.
      return false;
    }
    if (write.op.fold == Op.Fold.APPEND) {
      if (cap != null && !Objects.equals(write.trim, cap.write.trim)) {
        return false;
      }
      append(write);
      return true;
    }
    return absorbByMember(write);
  }

  private boolean absorbTtl(Write write) {
    if (first.write.op.family() == Op.SET) {
      if (write.op != Op.PEXPIRE) {
        return false;
      }
      // A SET carries its own TTL, and after a DEL there is nothing to expire.
      first.number = write.number;
      write.folded = first;
      return true;
    }
    if (ttl != null) {
      return ttl.fold(write);
    }
    ttl = new FoldedWrite(this, write);
    return true;
  }

  private boolean absorbCap(Write write) {
    if (cap != null) {
      return Objects.equals(write.trim, cap.write.trim) && cap.fold(write);
    }
    if (!Objects.requireNonNull(write.trim).caps(first.write.op)) {
      return false;
    }
    cap = new FoldedWrite(this, write);
    return true;
  }

  private boolean absorbByMember(Write write) {
    Bytes member = write.member;
    if (member == null || member.equals(first.write.member)) {
      return first.fold(write);
    }
    if (byMember == null) {
      byMember = new HashMap<>();
    }
    FoldedWrite folded = byMember.get(member);
    if (folded != null) {
      return folded.fold(write);
    }
    byMember.put(member, append(write));
    return true;
  }

  private FoldedWrite append(Write write) {
    FoldedWrite folded = new FoldedWrite(this, write);
    last.next = folded;
    last = folded;
    return folded;
  }
}
