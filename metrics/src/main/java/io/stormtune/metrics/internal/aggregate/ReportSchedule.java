package io.stormtune.metrics.internal.aggregate;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * When samples are taken and reports are written.
 *
 * @param interval the time between reports, in whole seconds
 */
public record ReportSchedule(Duration interval) {
  private static final Duration SHORTEST_WINDOW = Duration.ofMinutes(1);
  private static final long LONGEST_SAMPLE_SECONDS = 10;
  private static final long SAMPLES_A_REPORT = 3;

  /** Returns the time between a task's samples. */
  public Duration sampling() {
    long seconds = interval.toSeconds() / SAMPLES_A_REPORT;
    return Duration.ofSeconds(Math.clamp(seconds, 1, LONGEST_SAMPLE_SECONDS));
  }

  /** Returns the time from the start to the first report. */
  public Duration firstReport() {
    return sampling().plus(offset());
  }

  /** Returns the window for a topology whose tasks start at about {@code now}. */
  public SampleWindow open(TopologyLayout layout, Instant now) {
    Duration covered = Collections.max(List.of(SHORTEST_WINDOW, interval));
    return new SampleWindow(layout, sampling(), covered, now.plus(offset()));
  }

  /**
   * Shifts the reports and the window's batches by half a sample's time, so that a sample that is a
   * little early or late still falls in the same one.
   */
  private Duration offset() {
    return sampling().dividedBy(2);
  }
}
