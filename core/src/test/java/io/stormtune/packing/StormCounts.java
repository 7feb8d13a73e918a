package io.stormtune.packing;

import com.codahale.metrics.MetricRegistry;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.storm.Config;
import org.apache.storm.metrics2.reporters.StormReporter;

/** Reads Storm's own counts, which show whether tuples really travelled together. */
public final class StormCounts implements StormReporter {
  private static final Map<Object, Queue<MetricRegistry>> WORKERS = new ConcurrentHashMap<>();

  private Object topology;

  static void register(Config config) {
    config.setStatsSampleRate(1);
    config.put(
        Config.TOPOLOGY_METRICS_REPORTERS, List.of(Map.of("class", StormCounts.class.getName())));
  }

  /** Returns how many Storm tuples the topology's bolts have executed, without the ackers. */
  static long executed(String topology) {
    return WORKERS.get(topology).stream()
        .flatMap(worker -> worker.getCounters().entrySet().stream())
        .filter(counter -> counter.getKey().contains("-__execute-count-"))
        .filter(counter -> !counter.getKey().matches(".*(__acker|__system).*"))
        .mapToLong(counter -> counter.getValue().getCount())
        .sum();
  }

  @Override
  @SuppressWarnings("deprecation")
  public void prepare(MetricRegistry worker, Map<String, Object> config, Map<String, Object> own) {
    topology = config.get(Config.TOPOLOGY_NAME);
    WORKERS.computeIfAbsent(topology, name -> new ConcurrentLinkedQueue<>()).add(worker);
  }

  @Override
  public void start() {}

  @Override
  public void close() {}

  @Override
  public void stop() {
    WORKERS.remove(topology);
  }
}
