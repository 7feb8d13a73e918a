package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.LocalStorm;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class HalfSecondWaitTest {
  private static final Pattern P99 = Pattern.compile("Longest wait.* p99 ([\\d.]+) (µs|ms|s),");
  private static final Map<String, Double> MILLIS = Map.of("µs", 1e-3, "ms", 1.0, "s", 1e3);

  /** The first wait comes from queueing behind sleeps, so no machine is fast enough to lose it. */
  @Test
  void theReportBlamesTheShuffleAndTheBuilderRemovesTheWait(@TempDir Path folder) throws Exception {
    try (LocalStorm storm = LocalStorm.start()) {
      String before = HalfSecondWait.before(storm.cluster(), folder);
      String after = HalfSecondWait.after(storm.cluster(), folder);

      assertThat(before).contains("TunedTopology's from(\"parse\")");
      assertThat(p99Millis(before)).as(before).isGreaterThan(200);
      assertThat(p99Millis(after)).as(after).isLessThan(p99Millis(before));
      assertThat(after).doesNotContain("TunedTopology's from(");
    }
  }

  private static double p99Millis(String report) {
    Matcher p99 = P99.matcher(report);
    assertThat(p99.find()).as(report).isTrue();
    return Double.parseDouble(p99.group(1)) * MILLIS.get(p99.group(2));
  }
}
