package io.stormtune.metrics;

import static io.stormtune.metrics.SimulatedWorker.SECOND;

import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/**
 * A topology to plant a fault in. The spout {@code source} feeds {@code work}, which feeds {@code
 * out}, and also feeds {@code audit}. A plant changes the fields here before it is played. Sizes,
 * rates and the time of the fault come from the seed.
 */
final class Scene {
  final Random random;
  final Config conf = new Config();
  final double rate;
  final long onset;

  /** The number of tasks that the plant is sized for. */
  int size;

  /** Gives the messages a second, as a multiple of {@link #rate}, at each second. */
  DoubleUnaryOperator input = seconds -> 1;

  DoubleSupplier hotShare = () -> 0;
  boolean messageIds = true;
  boolean audited = true;
  boolean sourceHangs;
  double startSeconds;
  int tickSeconds;
  IRichBolt bolt = new Actors.Bolt();
  Consumer<BoltDeclarer> grouping = work -> work.fieldsGrouping("source", new Fields("key"));
  Actors.Role role = Actors.works(() -> 0.1);

  Consumer<TopologyBuilder> more = builder -> {};

  long mendedAt = Long.MAX_VALUE;
  long acked;
  long failed;
  private int advisedTasks;
  private SimulatedWorker worker;

  Scene(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    rate = 60 + random.nextInt(100);
    size = 3 + random.nextInt(4);
    onset = (65 + random.nextInt(30)) * SECOND + random.nextInt(1_000_000_000);
    // In place of an adaptive limit, which is tested on a real cluster.
    conf.setMaxSpoutPending(1_000_000);
  }

  long now() {
    return worker.now();
  }

  boolean isBroken() {
    return now() >= onset && now() < mendedAt;
  }

  /** Returns the milliseconds for a tuple that give the tasks this load. */
  double millisFor(double load) {
    return load * size / rate * 1000;
  }

  /** Returns a time that gives one load before the fault and another during it. */
  DoubleSupplier millisFor(double load, double loadWhenBroken) {
    return () -> millisFor(isBroken() ? loadWhenBroken : load);
  }

  /** Makes the changes that a piece of advice gives as numbers. */
  void follow(Advice advice) {
    if (advice.parallelism() != null) {
      advisedTasks = advice.parallelism();
    }
    advice.settings().forEach((key, value) -> conf.put(key, value.intValue()));
  }

  NavigableMap<Long, Report> play(boolean packed, Duration interval, long nanos) {
    StormTopology topology = QueueDelay.instrument(topology());
    if (packed) {
      topology = TunedTopology.of("orders", topology, conf).packed().build().stormTopology();
    }
    try (SimulatedWorker simulated =
        new SimulatedWorker(topology, conf, interval, random.nextLong())) {
      worker = simulated;
      for (SimulatedWorker.Executor executor : worker.executors()) {
        boolean work = executor.task.component.equals("work");
        Actors.cast(this, executor, work ? role : Actors.works(() -> 0.05));
        // Storm starts tasks a little apart, so their samples do not come together.
        long start = (long) ((work ? startSeconds : 0) * SECOND) + random.nextInt(200_000_000);
        worker.at(start, () -> executor.start(work ? tickSeconds : 0));
      }
      return worker.runUntil(nanos);
    }
  }

  private StormTopology topology() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", new Actors.Spout());
    BoltDeclarer work = builder.setBolt("work", bolt, advisedTasks == 0 ? size : advisedTasks);
    grouping.accept(work);
    if (tickSeconds > 0) {
      work.addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, tickSeconds);
    }
    if (audited) {
      builder.setBolt("audit", new Actors.Bolt()).shuffleGrouping("source");
    }
    builder.setBolt("out", new Actors.Bolt()).shuffleGrouping("work");
    more.accept(builder);
    return builder.createTopology();
  }
}
