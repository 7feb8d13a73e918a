package io.stormtune.redis.internal.lookup;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * One tuple, what it reads, and the answers that it has so far.
 *
 * @param <T> the type of the result
 */
final class Lookup<T extends @Nullable Object> implements Supplier<@Nullable Object> {
  private static final int OVERHEAD_BYTES = 150;

  final Tuple tuple;
  private final Read<? extends T> read;
  private final @Nullable Answer[] answers;
  private int decoded;

  Lookup(Tuple tuple, Read<? extends T> read) {
    this.tuple = tuple;
    this.read = read;
    this.answers = new Answer[read.queries.size()];
  }

  int queries() {
    return answers.length;
  }

  Query query(int index) {
    return read.queries.get(index);
  }

  void answerWith(int index, @Nullable Answer answer) {
    answers[index] = answer;
  }

  boolean isAnswered(int index) {
    Answer answer = answers[index];
    return answer != null && answer.isKnown();
  }

  boolean isAnswered() {
    for (int i = 0; i < answers.length; i++) {
      if (!isAnswered(i)) {
        return false;
      }
    }
    return true;
  }

  /** An answer from the cache counts too: it stays alive here after the cache has dropped it. */
  long bytes() {
    long bytes = OVERHEAD_BYTES;
    for (int i = 0; i < answers.length; i++) {
      Answer answer = answers[i];
      bytes += answer == null ? query(i).bytes() : answer.bytes();
    }
    return bytes;
  }

  /** Returns the result, once, and lets go of the replies, since the batch may be far from over. */
  T takeResult() {
    try {
      return read.result(this);
    } finally {
      Arrays.fill(answers, null);
    }
  }

  /** Gives the read its next reply. */
  @Override
  public @Nullable Object get() {
    return Objects.requireNonNull(answers[decoded++]).value();
  }
}
