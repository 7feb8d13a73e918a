package io.stormtune.redis.internal.sink;

import io.stormtune.redis.internal.client.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Checks the commands that users spell out themselves. */
final class UsersCommands {
  /** These block a connection or change its state, and other tasks use the same connections. */
  private static final Set<String> UNSHAREABLE =
      Set.of(
          """
          ASKING AUTH BLMOVE BLMPOP BLPOP BRPOP BRPOPLPUSH BZMPOP BZPOPMAX BZPOPMIN CLIENT DISCARD
          EXEC HELLO MONITOR MULTI PSUBSCRIBE PSYNC PUNSUBSCRIBE QUIT READONLY READWRITE REPLCONF
          RESET SELECT SSUBSCRIBE SUBSCRIBE SUNSUBSCRIBE SYNC UNSUBSCRIBE UNWATCH WAIT WAITAOF WATCH
          XREAD XREADGROUP\
          """
              .split("\\s"));

  private UsersCommands() {}

  static void check(List<Bytes> keys, List<byte[]> words) {
    if (keys.isEmpty() || words.isEmpty()) {
      throw new IllegalArgumentException("sendCommand needs a command and at least one key");
    }
    String name = Bytes.text(words.getFirst()).toUpperCase(Locale.ROOT);
    if (UNSHAREABLE.contains(name)) {
      throw new IllegalArgumentException(
          "sendCommand cannot send " + name + ", which blocks or changes a shared connection");
    }
    for (Bytes key : keys) {
      if (words.stream().skip(1).noneMatch(word -> Arrays.equals(word, key.data))) {
        throw new IllegalArgumentException(
            "the key " + key + " is not among the words of sendCommand; spell the whole command");
      }
    }
  }
}
