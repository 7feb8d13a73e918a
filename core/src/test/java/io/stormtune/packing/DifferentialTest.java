package io.stormtune.packing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.stormtune.packing.Graph.Node;
import io.stormtune.packing.Journal.Topic;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs generated topologies on plain Storm and packed, and compares all that their spouts and bolts
 * observe. {@code -Dseeds=N} runs more of them, and {@code -DfirstSeed=N} others.
 */
class DifferentialTest extends WithStorm {
  private enum Acking {
    ON,
    OFF,
    WITH_TIMEOUTS
  }

  private static final int GRAPHS_A_TOPOLOGY = 6;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  static Stream<Arguments> seedsAndWorkers() {
    long first = Long.getLong("firstSeed", 1);
    return LongStream.range(first, first + Long.getLong("seeds", 1))
        .boxed()
        .flatMap(seed -> Stream.of(arguments(seed, 1), arguments(seed, 2)));
  }

  @Test
  void packingChangesNothingThatASpoutOrBoltCanSee() throws Exception {
    compare(0, 2, Acking.ON);
  }

  @Tag("slow")
  @ParameterizedTest(name = "seed {0} on {1} workers")
  @MethodSource("seedsAndWorkers")
  void norInOtherTopologies(long seed, int workers) throws Exception {
    compare(seed, workers, Acking.ON);
  }

  @Tag("slow")
  @ParameterizedTest(name = "seed {0} on {1} workers")
  @MethodSource("seedsAndWorkers")
  void norWithAckingOff(long seed, int workers) throws Exception {
    compare(seed, workers, Acking.OFF);
  }

  @Tag("slow")
  @ParameterizedTest(name = "seed {0} on {1} workers")
  @MethodSource("seedsAndWorkers")
  void norWhenMessagesTimeOut(long seed, int workers) throws Exception {
    compare(seed, workers, Acking.WITH_TIMEOUTS);
  }

  /** As after a rebalance, or with a number of workers from the command line. */
  @Tag("slow")
  @ParameterizedTest(name = "built for {0} workers, run on {1}")
  @CsvSource({"1, 2", "2, 1"})
  void norOnAnotherNumberOfWorkers(int planned, int workers) throws Exception {
    compare(1_000, planned, workers, Acking.ON);
  }

  private void compare(long seed, int workers, Acking acking) throws Exception {
    compare(seed, workers, workers, acking);
  }

  private void compare(long seed, int planned, int workers, Acking acking) throws Exception {
    long first = ((seed * 2 + workers - 1) * 3 + acking.ordinal()) * GRAPHS_A_TOPOLOGY;
    // A busy machine must be able to finish all else long before the timeout.
    int size = acking == Acking.WITH_TIMEOUTS ? GRAPHS_A_TOPOLOGY / 2 : GRAPHS_A_TOPOLOGY;
    List<Graph> graphs =
        LongStream.range(first, first + size)
            .mapToObj(each -> Graph.generate(each, acking == Acking.WITH_TIMEOUTS))
            .toList();
    TopologyBuilder builder = new TopologyBuilder();
    graphs.forEach(graph -> graph.addTo(builder));
    int tasks = graphs.stream().flatMap(g -> g.nodes().stream()).mapToInt(Node::tasks).sum();
    String plainName = newName();
    String packedName = newName();
    try (Journal plain = new Journal(plainName, tasks, acking != Acking.OFF);
        Journal packed = new Journal(packedName, tasks, acking != Acking.OFF)) {
      Config calm = config(workers, acking);
      calm.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 0);
      calm.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 10);
      submit(plainName, calm, builder.createTopology());
      TunedTopology tuned =
          TunedTopology.of(packedName, builder.createTopology(), config(planned, acking))
              .packed()
              .build();
      Config placed = tuned.config();
      placed.setNumWorkers(workers);
      submit(packedName, placed, tuned.stormTopology());

      waitAtMost(PATIENCE, () -> plain.advance() & packed.advance());
      // Hooks, and windows with acking off, are called after the work that the journals count.
      waitAtMost(
          Duration.ofSeconds(3), () -> packed.differences(Topic.HOOK_CALLS, plain).isEmpty());

      assertThat(sample("plain Storm", plain.faults())).as("the test itself").isEmpty();
      assertThat(plain.deliveries()).isGreaterThan(size * GeneratedSpout.MESSAGES);
      List<String> findings = new ArrayList<>(sample("faults", packed.faults()));
      for (Topic topic : Topic.values()) {
        findings.addAll(sample(topic.toString(), packed.differences(topic, plain)));
      }
      assertThat(findings)
          .withFailMessage(() -> String.join("\n", findings) + describe(graphs, findings))
          .isEmpty();
      assertThat(StormCounts.executed(plainName))
          .isCloseTo(plain.deliveries(), withinPercentage(1));
      if (planned >= workers) {
        assertThat(StormCounts.executed(packedName))
            .as("Storm tuples, which are fewer if packing happened")
            .isLessThan(packed.deliveries() * 9 / 10);
      }
    }
  }

  private static Config config(int workers, Acking acking) {
    Config config = config(workers);
    config.setNumAckers(acking == Acking.OFF ? 0 : workers);
    config.setMessageTimeoutSecs(acking == Acking.WITH_TIMEOUTS ? 10 : 120);
    return config;
  }

  private static void waitAtMost(Duration patience, BooleanSupplier done) throws Exception {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!done.getAsBoolean() && System.nanoTime() - deadline < 0) {
      Thread.sleep(20);
    }
  }

  private static List<String> sample(String title, List<String> findings) {
    int step = Math.max(1, findings.size() / 6);
    return Stream.iterate(0, at -> at < findings.size(), at -> at + step)
        .map(at -> "%s, %d of %d: %s".formatted(title, at + 1, findings.size(), findings.get(at)))
        .toList();
  }

  private static String describe(List<Graph> graphs, List<String> findings) {
    return graphs.stream()
        .filter(graph -> findings.stream().anyMatch(it -> it.contains("g" + graph.seed() + "-")))
        .map(graph -> "\n" + graph)
        .collect(joining());
  }
}
