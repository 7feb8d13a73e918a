package io.stormtune.redis.internal.once;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * What the user has chosen for {@code oncePerId}. A null stands for a default that is known only
 * once the topology runs.
 *
 * @param budgetBytes the size up to which the record keeps ids that are past the retention
 */
public record IdSettings(
    List<String> fields, @Nullable Duration retention, @Nullable String namespace, long budgetBytes)
    implements RecordSettings {
  private static final Duration USUAL_RETENTION = Duration.ofMinutes(10);

  public IdSettings {
    if (fields.isEmpty()) {
      throw new IllegalArgumentException("idFields must name at least one field");
    }
    if (retention != null && (retention.toSeconds() < 1 || retention.toDays() > 365)) {
      throw new IllegalArgumentException(
          "retention must be from a second to a year, but was " + retention);
    }
    if (namespace != null && namespace.isBlank()) {
      throw new IllegalArgumentException("namespace must not be blank");
    }
    if (budgetBytes < 0) {
      throw new IllegalArgumentException(
          "recordBudget must not be negative, but was " + budgetBytes);
    }
  }

  @Override
  public String mode() {
    return "oncePerId";
  }

  @Override
  public String adviceOnSharedMarks() {
    return "the same id in %s; emit each tuple's index within its message, and add that field to the id fields"
        .formatted(fields);
  }

  Duration retentionUnder(Map<String, Object> config) {
    int timeout =
        ObjectReader.getBoolean(config.get(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS), true)
            ? ObjectReader.getInt(config.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS), 30)
            : 0;
    // Storm notices a timeout up to one timeout late, and only then replays.
    Duration least = Duration.ofSeconds(2L * timeout);
    if (retention == null) {
      return Collections.max(List.of(USUAL_RETENTION, least.multipliedBy(2)));
    }
    if (retention.compareTo(least) < 0) {
      throw new IllegalArgumentException(
          "retention must be at least twice the message timeout of %d s, or a replay could come after its id is forgotten, but was %s"
              .formatted(timeout, retention));
    }
    return retention;
  }

  String namespaceIn(Map<String, Object> config, TopologyContext context) {
    return namespace != null
        ? namespace
        : config.get(Config.TOPOLOGY_NAME) + ":" + context.getThisComponentId();
  }
}
