package io.stormtune.benchmarks.packing;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.policy.WaitStrategyPark;

/** A way to run a topology on Storm, with the same spouts, bolts and groupings as the others. */
sealed interface Setup {
  Setup UNPACKED = new Tuned("unpacked", false, 0);
  Setup PACKED = new Tuned("packed", true, 0);

  String name();

  LocalStorm.Running submit(LocalStorm storm, StormTopology topology, int workers) throws Exception;

  private static LocalStorm.Running start(LocalStorm storm, Config config, StormTopology topology)
      throws Exception {
    return storm.submit("trial-" + UUID.randomUUID(), config, topology);
  }

  private static Config config(int workers) {
    Config config = new Config();
    config.setNumWorkers(workers);
    if (workers > 1) {
      // A full queue between two workers of a LocalCluster ends the JVM.
      config.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 1 << 18);
    }
    return config;
  }

  /**
   * The builder.
   *
   * @param pending a fixed limit for each spout task, or 0 for the adaptive one
   */
  record Tuned(String name, boolean packed, int pending) implements Setup {
    @Override
    public LocalStorm.Running submit(LocalStorm storm, StormTopology topology, int workers)
        throws Exception {
      Config config = Setup.config(workers);
      if (pending > 0) {
        config.setMaxSpoutPending(pending);
      }
      TunedTopologyBuilder builder = TunedTopology.of(name, topology, config);
      TunedTopology tuned = (packed ? builder.packed() : builder).build();
      return start(storm, tuned.config(), tuned.stormTopology());
    }
  }

  /**
   * Plain Storm with hardly any sampling, no load-aware shuffle, and bolts that do not spin.
   *
   * @param pending the limit of each spout task
   * @param batch the size of producer and transfer batches
   * @param parkMicros how long an idle bolt waits
   */
  record ByHand(int pending, int batch, int parkMicros) implements Setup {
    static final String NAME = "by hand";

    /** The tunings of the {@link #grid} that did best on two cores. */
    static final List<ByHand> WINNERS =
        List.of(
            new ByHand(4_000, 100, 1_000),
            new ByHand(1_000, 1, 1_000),
            new ByHand(1_000, 100, 1_000));

    static List<ByHand> grid() {
      List<ByHand> all = new ArrayList<>();
      for (int pending : new int[] {250, 1_000, 4_000, 10_000}) {
        for (int batch : new int[] {1, 100, 500}) {
          all.add(new ByHand(pending, batch, 100));
          all.add(new ByHand(pending, batch, 1_000));
        }
      }
      return all;
    }

    @Override
    public String name() {
      return String.format(
          Locale.ROOT, "%s: pending %d, batch %d, park %d", NAME, pending, batch, parkMicros);
    }

    @Override
    public LocalStorm.Running submit(LocalStorm storm, StormTopology topology, int workers)
        throws Exception {
      Config config = Setup.config(workers);
      config.setMaxSpoutPending(pending);
      config.put(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, batch);
      config.put(Config.TOPOLOGY_TRANSFER_BATCH_SIZE, batch);
      config.put(Config.TOPOLOGY_TRANSFER_BUFFER_SIZE, 1 << 15);
      config.put(Config.TOPOLOGY_STATS_SAMPLE_RATE, 0.001);
      config.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
      config.put(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, WaitStrategyPark.class.getName());
      config.put(Config.TOPOLOGY_BOLT_WAIT_PARK_MICROSEC, parkMicros);
      return start(storm, config, topology);
    }
  }
}
