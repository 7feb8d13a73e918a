package io.stormtune.redis.internal.client;

import java.util.List;
import java.util.Optional;

/** Reads the shapes of reply that several of the client's own questions get. */
final class Replies {
  private Replies() {}

  /** Returns the text that follows a name in a reply of names and values. */
  static Optional<String> field(Object reply, String name) {
    List<?> pairs = (List<?>) reply;
    for (int i = 0; i + 1 < pairs.size(); i += 2) {
      if (Bytes.text(pairs.get(i)).equals(name)) {
        return Optional.of(Bytes.text(pairs.get(i + 1)));
      }
    }
    return Optional.empty();
  }
}
