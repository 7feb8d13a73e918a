package io.stormtune.benchmarks.builder;

import static io.stormtune.benchmarks.builder.Contestant.BUILDER;
import static io.stormtune.benchmarks.builder.Contestant.DEFAULTS;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.WorkBolt;
import io.stormtune.benchmarks.builder.Flood.Flow;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.storm.Config;
import org.apache.storm.policy.WaitStrategyProgressive;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.openjdk.jmh.infra.Blackhole;

/** An endless spout into fast bolts: the chain, and workloads picked to make the builder lose. */
final class ThroughputCases {
  private record Workload(
      String title,
      int spoutTasks,
      Map<String, Object> config,
      BiConsumer<Contestant, TopologyBuilder> bolts) {}

  private final LocalStorm storm;
  private final boolean quick;
  private final int roundCount;

  ThroughputCases(LocalStorm storm, Options options) {
    this.storm = storm;
    this.quick = options.quick();
    this.roundCount = options.rounds(1);
  }

  Map<String, Options.Case> cases() {
    Map<String, Options.Case> cases = new LinkedHashMap<>();
    Workload chain = new Workload("Three trivial bolts", 1, Map.of(), ThroughputCases::chain);
    cases.put("chain", () -> compare(chain, quick ? List.of(DEFAULTS, BUILDER) : Contestant.ALL));
    cases.put("parts", this::parts);
    cases.put("full-sink", this::sink);
    awkward()
        .forEach((name, each) ->
            cases.put(name, () -> compare(each, List.of(DEFAULTS, BUILDER, Contestant.PACKED))));
    return cases;
  }

  private static Map<String, Workload> awkward() {
    Map<String, Workload> all = new LinkedHashMap<>();
    all.put(
        "unacked",
        new Workload(
            "Three trivial bolts, no ackers",
            1,
            Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0),
            ThroughputCases::chain));
    all.put(
        "lockstep",
        new Workload(
            "Three trivial bolts, one tuple at a time",
            1,
            Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 1),
            ThroughputCases::chain));
    all.put(
        "remote",
        new Workload(
            "Three trivial bolts on two workers, from eight spout tasks",
            8,
            Map.of(Config.TOPOLOGY_WORKERS, 2),
            ThroughputCases::chain));
    WorkBolt call = new WorkBolt(tuple -> WorkBolt.callRemote(tuple, 0.5));
    all.put(
        "keyed",
        new Workload(
            "Keyed calls of 0.5 ms in 16 tasks",
            1,
            Map.of(),
            (each, b) -> b.setBolt("call", call, 16).fieldsGrouping(Flood.SPOUT, WorkBolt.FIELDS)));
    all.put(
        "compute",
        oneBolt("Four tasks that compute", new WorkBolt(t -> Blackhole.consumeCPU(20_000)), 4));
    all.put(
        "batches",
        oneBolt("Two tasks that ack every 1,000 tuples", new WorkBolt(t -> {}, 1_000), 2));
    all.put(
        "lopsided",
        new Workload(
            "Calls of 0.5 ms in 16 tasks on two workers, all from one of two senders",
            1,
            Map.of(Config.TOPOLOGY_WORKERS, 2),
            (each, builder) -> {
              builder.setBolt("sender", WorkBolt.trivial(), 2).globalGrouping(Flood.SPOUT);
              each.bolt(builder, "call", call, 16, "sender");
            }));
    all.put(
        "many-tasks",
        new Workload(
            "A trivial bolt with 2,000 tasks in four executors",
            1,
            Map.of(),
            (each, b) ->
                each.bolt(b, "bolt", WorkBolt.trivial(), 4, Flood.SPOUT).setNumTasks(2_000)));
    return all;
  }

  private static Workload oneBolt(String title, IRichBolt bolt, int tasks) {
    return new Workload(
        title,
        1,
        Map.of(),
        (each, builder) -> each.bolt(builder, "bolt", bolt, tasks, Flood.SPOUT));
  }

  private static void chain(Contestant contestant, TopologyBuilder builder) {
    contestant.bolt(builder, "first", WorkBolt.trivial(), 2, Flood.SPOUT);
    contestant.bolt(builder, "second", WorkBolt.trivial(), 2, "first");
    contestant.bolt(builder, "third", WorkBolt.trivial(), 2, "second");
  }

  /** Shows what each default adds, by going back to Storm's for one at a time. */
  private void parts() throws Exception {
    Map<String, Callable<Flow>> runs = new LinkedHashMap<>();
    runs.put(BUILDER.label(), chainWith(Map.of()));
    runs.put(
        "with Storm's sample rate", chainWith(Map.of(Config.TOPOLOGY_STATS_SAMPLE_RATE, 0.05)));
    runs.put(
        "with Storm's waiting",
        chainWith(
            Map.of(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, WaitStrategyProgressive.class.getName())));
    runs.put(
        "with no pending limit",
        chainWith(Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, Integer.MAX_VALUE)));
    print("Three trivial bolts, without one default", Rounds.run(roundCount, runs));
  }

  private Callable<Flow> chainWith(Map<String, Object> config) {
    return () -> run(BUILDER, new Workload("", 1, config, ThroughputCases::chain));
  }

  private void sink() throws Exception {
    try (RedisServer redis = RedisServer.start();
        LoopbackProxy proxy = LoopbackProxy.to(redis.port()).delay(Duration.ofMillis(1))) {
      compare(oneBolt("The sink, 1 ms from Redis", WaitCases.sink(proxy), 1), Contestant.ALL);
    }
  }

  private void compare(Workload workload, List<Contestant> contestants) throws Exception {
    print(
        workload.title(), Contestant.compare(roundCount, contestants, each -> run(each, workload)));
  }

  private static void print(String title, Rounds<Flow> rounds) {
    Table table =
        new Table(title, "", "acked a second", "in flight", "complete ms", "ours over this");
    double ours = rounds.median(BUILDER.label(), Flow::perSecond);
    for (String name : rounds.names()) {
      table.row(
          name,
          rounds.median(name, Flow::perSecond),
          rounds.median(name, Flow::inFlight),
          rounds.median(name, Flow::latencyMillis),
          Table.times(ours / rounds.median(name, Flow::perSecond)));
    }
    table.print();
  }

  private Flow run(Contestant contestant, Workload workload) throws Exception {
    try (Flood flood = new Flood()) {
      TopologyBuilder builder = flood.topology(workload.spoutTasks());
      workload.bolts().accept(contestant, builder);
      Map<String, Object> config = new HashMap<>(workload.config());
      if (config.containsKey(Config.TOPOLOGY_WORKERS)) {
        // A full queue between two workers of a LocalCluster ends the JVM.
        config.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 1 << 20);
        if (contestant == DEFAULTS) {
          config.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, 1_000);
        }
      }
      try (var _ = contestant.submit(storm, builder, config)) {
        flood.awaitFirstAck();
        Thread.sleep(3_000);
        return flood.measure(Duration.ofSeconds(3));
      }
    }
  }
}
