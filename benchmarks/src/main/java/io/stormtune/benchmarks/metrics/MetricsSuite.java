package io.stormtune.benchmarks.metrics;

import io.stormtune.benchmarks.Options;
import io.stormtune.testbed.LocalStorm;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.storm.Config;

/** Runs the cases of the metrics block. */
public final class MetricsSuite {
  private MetricsSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    LocalStorm storm = LocalStorm.start();
    Overhead overhead = new Overhead(storm, options.rounds(1));
    PlantedCauses causes = new PlantedCauses(storm);

    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("overhead", overhead::emptyBolts);
    cases.put("work", overhead::workingBolts);
    cases.put("builder", overhead::withTheBuilder);
    cases.put("wide", overhead::wideTuplesAndManyStreams);
    cases.put("causes", causes::diagnose);
    cases.put("resize", causes::resize);
    cases.put("scale", new LargeReport(storm)::run);
    options.runAndExit(cases, "overhead");
  }

  /** Idle executors would otherwise spin, and take the cores from the topology being measured. */
  static Config calmConfig() {
    Config config = new Config();
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 2);
    return config;
  }
}
