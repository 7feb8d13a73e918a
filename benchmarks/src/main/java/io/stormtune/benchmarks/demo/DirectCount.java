package io.stormtune.benchmarks.demo;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * A file's words, counted without Storm or Redis.
 *
 * @param opening the first words, in order, for measuring speed
 */
record DirectCount(Map<String, Long> counts, long total, List<String> opening) {
  private static final int OPENING_WORDS = 500_000;
  private static final int WORDS_A_REPORT = 100_000;

  /** Reads the file, or throws with a message that completes "cannot count FILE: ". */
  static DirectCount of(Path file, LongConsumer wordsSoFar) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException(
          Files.exists(file) ? "it is not a regular file" : "there is no such file");
    }
    Map<String, Long> counts = new HashMap<>();
    List<String> opening = new ArrayList<>();
    long total = 0;
    try (Words words = new Words(file)) {
      for (String word = words.next(); word != null; word = words.next()) {
        counts.merge(word, 1L, Long::sum);
        if (total++ < OPENING_WORDS) {
          opening.add(word);
        } else if (total % WORDS_A_REPORT == 0) {
          wordsSoFar.accept(total);
        }
      }
    } catch (CharacterCodingException e) {
      throw new IOException("it is not UTF-8 text", e);
    } catch (AccessDeniedException e) {
      throw new IOException("permission denied", e);
    }
    if (total == 0) {
      throw new IOException(Files.size(file) == 0 ? "it is empty" : "it holds no words");
    }
    return new DirectCount(counts, total, opening);
  }

  /** Returns a line for each word whose count in {@code stored} is not ours. */
  List<String> differencesFrom(Map<String, Long> stored) {
    return Stream.concat(
            counts.keySet().stream(),
            stored.keySet().stream().filter(word -> !counts.containsKey(word)))
        .filter(word -> !Objects.equals(counts.get(word), stored.get(word)))
        .map(word ->
            "%s: %d in the file, %d in Redis"
                .formatted(word, counts.getOrDefault(word, 0L), stored.getOrDefault(word, 0L)))
        .toList();
  }
}
