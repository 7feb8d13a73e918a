package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.fold.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * Keeps one task's large values out of Lua, which hashes every byte of every argument.
 *
 * <p>A plain {@code SET} puts such a value under a key of its own just ahead of the script, and the
 * script renames that key. If the script finds the key gone or may not rename it, it applies
 * nothing, and values go through Lua for a while.
 */
final class ValueStaging {
  /** The name under which {@code once.lua} takes a key, a staged key, and a TTL or 0. */
  static final byte[] SET_STAGED = Bytes.utf8("SETSTAGED");

  /** Below this, the extra commands cost about what the hashing does. */
  private static final int LEAST_BYTES = 8 << 10;

  private static final long PAUSE_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final byte[] NO_TTL = Bytes.decimal(0);

  /** A lost connection can leave a staged value behind. */
  private static final List<byte[]> EXPIRY = Command.of("PX", "60000").words;

  /** No name is used twice, since a server may still be running an attempt that we gave up on. */
  private final String task = UUID.randomUUID().toString();

  private long staged;
  private long pausedUntil = System.nanoTime();

  /**
   * Turns each large {@code SET} into a {@link #SET_STAGED}, and returns the commands that must go
   * ahead of the script.
   */
  @SuppressWarnings("ReferenceEquality") // Each Op has one array for its name.
  List<Command> stage(List<Command> commands, RecordSlot slot) {
    List<Command> ahead = new ArrayList<>();
    for (Command command : commands) {
      List<byte[]> words = command.words;
      if (words.get(0) == Op.SET.word && words.get(2).length >= LEAST_BYTES && isOn()) {
        byte[] name = Bytes.utf8("stormtune:" + slot.tag() + "staged:" + task + ":" + staged++);
        Command set = new Command(new ArrayList<>(List.of(Op.SET.word, name, words.get(2))));
        set.words.addAll(EXPIRY);
        ahead.add(set);
        // After the value comes nothing, or PX and a TTL.
        List<byte[]> renaming =
            List.of(SET_STAGED, words.get(1), name, words.size() > 3 ? words.get(4) : NO_TTL);
        words.clear();
        words.addAll(renaming);
      }
    }
    return ahead;
  }

  /** Returns a command that deletes what the script has not taken. */
  static Command cleanUp(List<Command> ahead) {
    Command unlink = Command.of("UNLINK");
    ahead.forEach(set -> unlink.words.add(set.words.get(1)));
    return unlink;
  }

  void pause() {
    pausedUntil = System.nanoTime() + PAUSE_NANOS;
  }

  private boolean isOn() {
    return System.nanoTime() - pausedUntil >= 0;
  }
}
