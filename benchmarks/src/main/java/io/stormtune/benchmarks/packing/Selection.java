package io.stormtune.benchmarks.packing;

import io.stormtune.benchmarks.Options;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What to run, and for how long. These system properties change it.
 *
 * <ul>
 *   <li>{@code rows}: a pattern to find in a row's name, such as {@code one} or {@code two}.
 *   <li>{@code contestants}: a pattern that a name starts with, such as {@code packed|Flink}.
 *   <li>{@code rounds}, and {@code seconds} that each round measures.
 *   <li>{@code sweep=true}: tries the whole grid of hand tunings, not only those that have won.
 * </ul>
 */
record Selection(Options options) {
  static String rowName(int workers) {
    return workers == 1 ? "one worker" : "two workers";
  }

  /** Returns the numbers of workers whose rows are wanted. */
  List<Integer> workers(String workload) {
    Predicate<String> rows = Options.rows(options.quick() ? "one worker" : "");
    return IntStream.of(1, 2)
        .filter(workers -> rows.test(workload + ", " + rowName(workers)))
        .boxed()
        .toList();
  }

  boolean includes(String contestant) {
    return Pattern.compile(System.getProperty("contestants", ""), Pattern.CASE_INSENSITIVE)
        .matcher(contestant)
        .lookingAt();
  }

  Duration window(Duration usual) {
    Long seconds = Long.getLong("seconds");
    return seconds == null ? usual : Duration.ofSeconds(seconds);
  }

  boolean sweeps() {
    return Boolean.getBoolean("sweep");
  }
}
