package io.stormtune.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;

/** Lets an example wait for its tuning report. */
final class ReportFile {
  private ReportFile() {}

  /** Returns the text of the first report that is {@code wanted}, of those written from now on. */
  static String await(Path folder, String topology, Predicate<String> wanted)
      throws IOException, InterruptedException {
    Path file = folder.resolve(topology + ".txt");
    Files.deleteIfExists(file);
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (Instant.now().isBefore(deadline)) {
      if (Files.exists(file)) {
        String text = Files.readString(file);
        if (wanted.test(text)) {
          return text;
        }
      }
      Thread.sleep(100);
    }
    throw new IllegalStateException("The awaited report is not in " + file + " after two minutes");
  }
}
