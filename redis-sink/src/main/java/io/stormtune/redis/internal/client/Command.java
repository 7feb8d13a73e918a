package io.stormtune.redis.internal.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One command for Redis, and what came of it. */
public final class Command {
  /** The name and the arguments. */
  public final List<byte[]> words;

  /** Whether the command goes to a Cluster node that is still importing its slot. */
  public boolean asking;

  /** Whether the user chose the words, so that any error may be theirs. */
  public boolean usersOwn;

  public Outcome outcome = Outcome.UNANSWERED;

  /** Redis's message, if the outcome is an error. */
  public String error = "";

  private @Nullable Object reply;

  public Command(List<byte[]> words) {
    this.words = words;
  }

  public static Command of(String... words) {
    List<byte[]> encoded = new ArrayList<>(words.length);
    for (String word : words) {
      encoded.add(Bytes.utf8(word));
    }
    return new Command(encoded);
  }

  void succeed(@Nullable Object answer) {
    outcome = Outcome.CONFIRMED;
    reply = answer;
  }

  public void fail(String message) {
    outcome = usersOwn ? Outcome.ofUsersError(message) : Outcome.ofError(message);
    error = message;
  }

  public boolean hasReply() {
    return reply != null;
  }

  public Object reply() {
    return Objects.requireNonNull(reply);
  }
}
