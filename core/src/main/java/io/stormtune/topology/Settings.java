package io.stormtune.topology;

import static io.stormtune.topology.Mistakes.require;

import io.stormtune.internal.waiting.CalmBackPressure;
import io.stormtune.internal.waiting.CalmWait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/** Collects the user's settings, adds our defaults where there are none, and knows why. */
final class Settings {
  private static final String BOLT_WAIT_KEYS = "topology.bolt.wait.";
  private static final String BACK_PRESSURE_WAIT_KEYS = "topology.backpressure.wait.";
  private static final int LOG_WRITER_MEGABYTES = 64;

  private final Map<String, Object> inherited;
  private final List<Consumer<Config>> steps = new ArrayList<>();
  private final List<Consumer<Config>> checks = new ArrayList<>();
  private final Map<String, String> reasons = new HashMap<>();
  private final Set<String> overridden = new TreeSet<>();
  private @Nullable String heapOption;

  Settings(Map<String, Object> inherited) {
    this.inherited = new HashMap<>(inherited);
  }

  /** Overrides what was inherited. Two values for one key in one builder are a mistake. */
  void set(String key, Object value) {
    steps.add(config -> config.put(key, value));
    checks.add(config ->
        require(
            StormDefaults.same(config.get(key), value),
            "%s is set twice, to %s and to %s; keep one",
            key,
            Explanation.show(key, value),
            Explanation.show(key, config.get(key))));
  }

  void configure(Consumer<Config> step) {
    steps.add(step);
  }

  void messageTimeout(Duration timeout) {
    long seconds = timeout.toSeconds();
    steps.add(config ->
        require(
            timeout.toNanosPart() == 0 && seconds >= 1 && seconds <= Integer.MAX_VALUE,
            "messageTimeout must be a whole number of seconds, at least 1, but was %s",
            timeout));
    set(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, (int) seconds);
  }

  /**
   * Nimbus sizes a worker's heap by adding up its executors' resources, whatever the two heap keys
   * say. Only an -Xmx of the topology's own comes later on the command line, and wins.
   */
  void workerHeap(int megabytes) {
    set(Config.WORKER_HEAP_MEMORY_MB, megabytes);
    set(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB, megabytes);
    heapOption = "-Xmx" + megabytes + "m";
    reasons.put(
        Config.WORKER_HEAP_MEMORY_MB,
        ("the worker heap that you set. A worker takes %d MB of heap with the JVM that writes its log, and"
                + " besides that the memory of both JVMs themselves and a stack for each executor")
            .formatted(megabytes + LOG_WRITER_MEGABYTES));
    reasons.put(
        Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB,
        "lets the resource-aware scheduler fill the worker heap that you set");
    reasons.put(
        Config.TOPOLOGY_WORKER_CHILDOPTS,
        "without -Xmx, Storm sizes the heap by the executors' resources, 128 MB each by default");
  }

  private static boolean isResourceAware(Config config) {
    return String.valueOf(StormDefaults.under(config).get("storm.scheduler"))
        .endsWith(".ResourceAwareScheduler");
  }

  private static void addHeapOption(Config config, String option) {
    Object given = config.get(Config.TOPOLOGY_WORKER_CHILDOPTS);
    List<String> options = new ArrayList<>(ObjectReader.getStrings(given));
    String others = String.join(" ", options).replace(option, "");
    require(
        !others.contains("-Xmx"),
        "workerHeapMegabytes conflicts with the -Xmx in %s; keep one",
        Config.TOPOLOGY_WORKER_CHILDOPTS);
    options.add(option);
    // Storm splits a string at spaces, but takes the elements of a list whole.
    config.put(
        Config.TOPOLOGY_WORKER_CHILDOPTS,
        given instanceof List ? options : String.join(" ", options));
  }

  /** Config's register methods append to lists, so those are copied too. */
  static Config copyOf(Map<String, Object> settings) {
    Config copy = new Config();
    settings.forEach((key, value) ->
        copy.put(key, value instanceof List<?> list ? new ArrayList<>(list) : value));
    return copy;
  }

  Config resolve(boolean packed) {
    Config config = copyOf(inherited);
    steps.forEach(step -> step.accept(config));
    checks.forEach(check -> check.accept(config));
    if (heapOption != null && isResourceAware(config)) {
      // That scheduler reserves only what executors ask for, so a larger -Xmx would take memory
      // that it has promised to others.
      reasons.put(
          Config.WORKER_HEAP_MEMORY_MB,
          "the most heap for a worker. Under the resource-aware scheduler it gets what its executors"
              + " reserve with resources(...)");
    } else if (heapOption != null) {
      addHeapOption(config, heapOption);
    }
    if (!chooses(config, BOLT_WAIT_KEYS)) {
      addDefault(
          config,
          Config.TOPOLOGY_BOLT_WAIT_STRATEGY,
          CalmWait.class.getName(),
          "an idle bolt sleeps until it has input, and leaves the cores to those that work");
    }
    if (!chooses(config, BACK_PRESSURE_WAIT_KEYS)) {
      addDefault(
          config,
          Config.TOPOLOGY_BACKPRESSURE_WAIT_STRATEGY,
          CalmBackPressure.class.getName(),
          "a task that finds a queue full sleeps, and leaves the cores to the one that must empty it");
    }
    if (!chooses(config, Config.TOPOLOGY_STATS_SAMPLE_RATE)) {
      addDefault(
          config,
          Config.TOPOLOGY_STATS_SAMPLE_RATE,
          0.01,
          "statistics are a large part of what a light bolt costs. The UI then counts in steps of 100 instead of 20");
    }
    if (packed) {
      turnOffStormsBatches(config);
    }
    return config;
  }

  /**
   * Storm keeps its batches for each thread, so parcels that leave on different threads could
   * change order.
   */
  private void turnOffStormsBatches(Config config) {
    Map<String, Object> effective = StormDefaults.under(config);
    for (String key :
        List.of(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, Config.TOPOLOGY_TRANSFER_BATCH_SIZE)) {
      if (!StormDefaults.same(effective.get(key), 1)) {
        config.put(key, 1);
        overridden.add(key + " is set back to 1, since packing does that job");
      }
    }
  }

  /** Returns one sentence for each of the user's settings that {@link #resolve} has changed. */
  Set<String> overridden() {
    return overridden;
  }

  private void addDefault(Config config, String key, Object value, String reason) {
    config.put(key, value);
    reasons.put(key, reason);
  }

  /** Returns whether the user set a key that starts like this, here or in storm.yaml. */
  private static boolean chooses(Config config, String prefix) {
    return StormDefaults.under(config).entrySet().stream()
        .filter(setting -> setting.getKey().startsWith(prefix))
        .anyMatch(setting ->
            config.containsKey(setting.getKey())
                || !StormDefaults.isDefault(setting.getKey(), setting.getValue()));
  }

  String reasonFor(String key) {
    return reasons.getOrDefault(key, "set by you");
  }
}
