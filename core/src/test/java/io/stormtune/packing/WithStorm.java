package io.stormtune.packing;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.storm.Config;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** One cluster for a test class. What a test submits is killed after it. */
abstract class WithStorm {
  static LocalStorm storm;

  private final List<String> running = new ArrayList<>();

  @BeforeAll
  static void startStorm() throws Exception {
    storm = LocalStorm.start();
  }

  @AfterAll
  static void stopStorm() throws Exception {
    storm.close();
  }

  /** Does not wait, since the next topology starts as soon as there are slots for it. */
  @AfterEach
  void killTopologies() throws Exception {
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    for (String name : running) {
      storm.cluster().killTopologyWithOpts(name, now);
    }
    running.clear();
  }

  static ConditionFactory eventually() {
    // A ShellBolt of an earlier test throws on its own thread as its worker ends.
    return Awaitility.await().dontCatchUncaughtExceptions().atMost(Duration.ofMinutes(1));
  }

  static String newName() {
    return "test-" + UUID.randomUUID();
  }

  static Config config(int workers) {
    Config config = new Config();
    config.setNumWorkers(workers);
    StormCounts.register(config);
    return config;
  }

  void submit(String name, Config config, StormTopology topology) throws Exception {
    storm.cluster().submitTopology(name, config, topology);
    running.add(name);
  }

  TunedTopology submitPacked(Config config, TopologyBuilder builder) throws Exception {
    return submitPacked(newName(), config, builder.createTopology());
  }

  TunedTopology submitPacked(String name, Config config, StormTopology topology) throws Exception {
    TunedTopology packed = TunedTopology.of(name, topology, config).packed().build();
    submit(name, packed.config(), packed.stormTopology());
    return packed;
  }
}
