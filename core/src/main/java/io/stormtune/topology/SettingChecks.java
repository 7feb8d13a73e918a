package io.stormtune.topology;

import static io.stormtune.topology.Mistakes.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableSet;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT;
import static org.apache.storm.Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS;
import static org.apache.storm.Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB;
import static org.apache.storm.Config.TOPOLOGY_MAX_SPOUT_PENDING;
import static org.apache.storm.Config.TOPOLOGY_TASKS;
import static org.apache.storm.Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB;

import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.EffectiveSettings;
import io.stormtune.internal.plan.TopologyPlan;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Thrift;
import org.apache.storm.topology.PersistentWindowedBoltExecutor;
import org.apache.storm.utils.Utils;
import org.apache.storm.validation.ConfigValidation;

/** Refuses settings that are invalid, that conflict, or that Storm would silently ignore. */
final class SettingChecks {
  /**
   * The topology's keys that Storm is known to ignore on a component. Storm cannot be asked, and a
   * newer one reads keys there that this list cannot know, so any other key passes.
   */
  private static final Set<String> TOPOLOGY_WIDE = readLines("topology-wide-settings.txt");

  private SettingChecks() {}

  private static Set<String> readLines(String resource) {
    try (InputStream in = SettingChecks.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), UTF_8).lines().collect(toUnmodifiableSet());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isIgnoredOnAComponent(String key, boolean isStorms) {
    return TOPOLOGY_WIDE.contains(key) || (isStorms && !key.startsWith("topology."));
  }

  static void requireComponentKey(String component, String key) {
    require(
        !isIgnoredOnAComponent(key, StormDefaults.has(key)),
        "%s sets %s, which Storm ignores on a component; use set(key, value)",
        component,
        key);
  }

  /** Checks the topology's own settings, alone and against each of its components. */
  static void check(TopologyPlan plan, Map<String, Object> config) {
    config.forEach((key, value) ->
        require(
            Utils.isValidConf(Collections.singletonMap(key, value)),
            "%s cannot travel as JSON; use strings, numbers, booleans, lists and maps",
            key));
    ConfigValidation.validateTopoConf(config);
    EffectiveSettings settings = plan.settings();
    require(
        settings.hasAckers() || config.get(TOPOLOGY_MAX_SPOUT_PENDING) == null,
        "a pending limit cannot apply without ackers; remove maxSpoutPending or ackers(0)");

    for (Component component : plan.components()) {
      Map<String, Object> own = component.settings();
      int executors = Thrift.getParallelismHint(component.common());
      checkSize(component.label(), executors, own, settings.conf());
      if (hasWindowInMemory(component, own)) {
        checkWindow(component.label(), own, settings);
      }
    }
  }

  private static void checkSize(
      String label, int executors, Map<String, Object> own, Map<String, Object> conf) {
    require(
        own.get(TOPOLOGY_TASKS) == null || number(own, TOPOLOGY_TASKS) >= executors,
        "%s has %d tasks for a parallelism of %d; each executor needs at least one task",
        label,
        number(own, TOPOLOGY_TASKS),
        executors);
    String heapKey = TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB;
    long heap = number(own.containsKey(heapKey) ? own : conf, heapKey);
    long workerHeap = number(conf, TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB);
    require(
        heap <= workerHeap,
        "%s asks for %d MB of heap, but a worker has %d; raise workerHeapMegabytes, or ask for less with resources(...)",
        label,
        heap,
        workerHeap);
  }

  /** A persistent window acks at each checkpoint, so it may be of any length. */
  private static boolean hasWindowInMemory(Component component, Map<String, Object> own) {
    boolean windowed =
        own.containsKey(TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT)
            || own.containsKey(TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS);
    return windowed && !component.holds(PersistentWindowedBoltExecutor.class);
  }

  /** Storm makes these two checks only when it prepares the bolt, and ends the worker. */
  private static void checkWindow(
      String label, Map<String, Object> own, EffectiveSettings settings) {
    long millis =
        number(own, TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS)
            + number(own, TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS);
    long timeout = settings.messageTimeout().toSeconds();
    require(
        millis <= timeout * 1000 || !settings.messagesTimeOut(),
        "%s holds tuples for %d ms, but they time out after %d s; raise messageTimeout",
        label,
        millis,
        timeout);
    long count =
        number(own, TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT)
            + number(own, TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT);
    long pending = settings.fixedPendingLimit();
    require(
        pending == 0 || count <= pending,
        "%s holds %d tuples, but only %d may be pending; raise or remove maxSpoutPending",
        label,
        count,
        pending);
  }

  private static long number(Map<String, Object> conf, String key) {
    return conf.get(key) instanceof Number number ? number.longValue() : 0;
  }
}
