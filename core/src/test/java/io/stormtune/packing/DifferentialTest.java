package io.stormtune.packing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.stormtune.packing.Graph.Node;
import io.stormtune.packing.Journal.Topic;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs generated topologies on plain Storm and packed, and compares all that their spouts and bolts
 * observe. {@code -Dseeds=N} runs more of them, {@code -DfirstSeed=N} others, and {@code
 * -Dconditions=REGEX} only some of the {@link Conditions}.
 */
class DifferentialTest extends WithStorm {
  enum Conditions {
    ONE_WORKER(1, 1),
    TWO_WORKERS(2, 2),
    ONE_WORKER_WITHOUT_ACKERS(1, 1),
    TWO_WORKERS_WITHOUT_ACKERS(2, 2),
    ONE_WORKER_WITH_TIMEOUTS(1, 1),
    TWO_WORKERS_WITH_TIMEOUTS(2, 2),
    /** Packed senders wait for their receivers all the time, and Storm's queues overflow. */
    TINY_QUEUES(1, 1),
    /** As after a rebalance, or with a number of workers from the command line. */
    MORE_WORKERS_THAN_PLANNED(1, 2),
    FEWER_WORKERS_THAN_PLANNED(2, 1);

    final int plannedWorkers;
    final int workers;

    Conditions(int plannedWorkers, int workers) {
      this.plannedWorkers = plannedWorkers;
      this.workers = workers;
    }

    boolean acking() {
      return this != ONE_WORKER_WITHOUT_ACKERS && this != TWO_WORKERS_WITHOUT_ACKERS;
    }

    boolean timeouts() {
      return this == ONE_WORKER_WITH_TIMEOUTS || this == TWO_WORKERS_WITH_TIMEOUTS;
    }
  }

  private static final int GRAPHS_A_TOPOLOGY = 6;
  private static final int GRAPH_SEEDS_A_TOPOLOGY = 100;

  static Stream<Arguments> seedsAndConditions() {
    long first = Long.getLong("firstSeed", 1);
    Pattern wanted = Pattern.compile(System.getProperty("conditions", ""));
    return LongStream.range(first, first + Long.getLong("seeds", 1))
        .boxed()
        .flatMap(seed ->
            Arrays.stream(Conditions.values())
                .filter(conditions -> wanted.matcher(conditions.name()).find())
                .map(conditions -> Arguments.of(seed, conditions)));
  }

  @Test
  void packingChangesNothingThatASpoutOrBoltCanSee() throws Exception {
    norUnderOtherConditions(0, Conditions.TWO_WORKERS);
  }

  @Tag("slow")
  @ParameterizedTest(name = "seed {0}, {1}")
  @MethodSource("seedsAndConditions")
  void norUnderOtherConditions(long seed, Conditions conditions) throws Exception {
    List<Graph> graphs = generate(seed, conditions);
    TopologyBuilder builder = new TopologyBuilder();
    graphs.forEach(graph -> graph.addTo(builder));
    int tasks = graphs.stream().flatMap(g -> g.nodes().stream()).mapToInt(Node::tasks).sum();
    String plainName = newName();
    String packedName = newName();
    try (Journal plain = new Journal(plainName, tasks, conditions.acking());
        Journal packed = new Journal(packedName, tasks, conditions.acking())) {
      startPlain(plainName, builder, conditions);
      startPacked(packedName, builder, conditions);

      waitUntil(
          () -> plain.advance() & packed.advance(),
          () -> plain.progress() + packed.progress(),
          Duration.ofSeconds(45));
      // Hooks are called after the work that the journals count.
      LongSupplier unequalHookCalls = () -> packed.differences(Topic.HOOK_CALLS, plain).size();
      waitUntil(() -> unequalHookCalls.getAsLong() == 0, unequalHookCalls, Duration.ofSeconds(5));

      assertThat(sample("plain Storm", plain.faults())).as("the test itself").isEmpty();
      assertThat(plain.deliveries()).isGreaterThan(graphs.size() * GeneratedSpout.MESSAGES / 2);
      List<String> findings = new ArrayList<>(sample("faults", packed.faults()));
      for (Topic topic : Topic.values()) {
        findings.addAll(sample(topic.toString(), packed.differences(topic, plain)));
      }
      assertThat(findings)
          .withFailMessage(() -> String.join("\n", findings) + describe(graphs, findings))
          .isEmpty();
      assertThat(StormCounts.executed(plainName))
          .isCloseTo(plain.deliveries(), withinPercentage(1));
      if (conditions != Conditions.MORE_WORKERS_THAN_PLANNED) {
        assertThat(StormCounts.executed(packedName))
            .as("Storm tuples, which are fewer if packing happened")
            .isLessThan(packed.deliveries() * 9 / 10);
      }
    }
  }

  private static List<Graph> generate(long seed, Conditions conditions) {
    long topology = seed * Conditions.values().length + conditions.ordinal();
    return LongStream.iterate(topology * GRAPH_SEEDS_A_TOPOLOGY, each -> each + 1)
        .mapToObj(each -> Graph.generate(each, conditions.timeouts()))
        // A cycle of full queues stops Storm for good.
        .filter(graph -> conditions != Conditions.TINY_QUEUES || !graph.hasCycle())
        // A busy machine must be able to finish all else long before the timeout.
        .limit(conditions.timeouts() ? GRAPHS_A_TOPOLOGY / 2 : GRAPHS_A_TOPOLOGY)
        .toList();
  }

  private void startPlain(String name, TopologyBuilder builder, Conditions conditions)
      throws Exception {
    Config config = config(conditions.workers, conditions);
    // Idle bolts would take the cores.
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 0);
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 10);
    submit(name, config, builder.createTopology());
  }

  private void startPacked(String name, TopologyBuilder builder, Conditions conditions)
      throws Exception {
    Config planned = config(conditions.plannedWorkers, conditions);
    if (conditions == Conditions.TINY_QUEUES) {
      planned.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 8);
    }
    TunedTopology tuned =
        TunedTopology.of(name, builder.createTopology(), planned).packed().build();
    Config placed = tuned.config();
    placed.setNumWorkers(conditions.workers);
    submit(name, placed, tuned.stormTopology());
  }

  private static Config config(int workers, Conditions conditions) {
    Config config = config(workers);
    config.setNumAckers(conditions.acking() ? workers : 0);
    config.setMessageTimeoutSecs(conditions.timeouts() ? 10 : 600);
    return config;
  }

  /** Gives up once {@code progress} has stood still for that long. */
  private static void waitUntil(BooleanSupplier done, LongSupplier progress, Duration patience)
      throws InterruptedException {
    long seen = progress.getAsLong();
    long since = System.nanoTime();
    while (!done.getAsBoolean() && System.nanoTime() - since < patience.toNanos()) {
      Thread.sleep(20);
      long now = progress.getAsLong();
      if (now != seen) {
        seen = now;
        since = System.nanoTime();
      }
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
