package io.stormtune.metrics.internal.advice;

import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the page, the JSON file and the log say.
 *
 * @param bottleneck the bolt that holds tuples up most, if any does
 * @param command one {@code storm rebalance} for all the advice that a rebalance can follow
 */
public record Report(
    String topology,
    String time,
    Status status,
    @Nullable String bottleneck,
    List<Advice> advice,
    @Nullable String command,
    List<String> notes,
    Figures figures) {

  /** The verdict on the whole topology. */
  public enum Status {
    ALARM,
    HEALTHY,
    TOO_LITTLE_DATA
  }

  public String headline() {
    return switch (status) {
      case ALARM -> Wording.count(alarms().size(), "problem") + " found";
      case HEALTHY -> "No problem found";
      case TOO_LITTLE_DATA -> "Too little data";
    };
  }

  /** Returns the advice about faults, which leaves out mere savings. */
  public List<Advice> alarms() {
    return advice.stream().filter(Advice::isAlarm).toList();
  }
}
