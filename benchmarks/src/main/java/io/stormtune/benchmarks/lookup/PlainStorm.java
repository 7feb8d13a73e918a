package io.stormtune.benchmarks.lookup;

import org.apache.storm.Config;
import org.apache.storm.policy.WaitStrategyPark;

/** The settings under which plain Storm has come first in the packing suite's sweeps. */
final class PlainStorm {
  private PlainStorm() {}

  static Config tunedByHand(int pending) {
    Config config = new Config();
    config.setMaxSpoutPending(pending);
    config.put(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 100);
    config.put(Config.TOPOLOGY_STATS_SAMPLE_RATE, 0.001);
    config.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
    config.put(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, WaitStrategyPark.class.getName());
    config.put(Config.TOPOLOGY_BOLT_WAIT_PARK_MICROSEC, 1_000);
    return config;
  }
}
