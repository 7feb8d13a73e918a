package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Arrivals;
import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Shared;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.WorkBolt;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Tuple;

/** 1 → 20 → 100 tasks at half load: 1,000 tuples a second that take 50 ms on average. */
final class WaitCases {
  private static final int PER_SECOND = 1_000;

  private record Result(
      double p50, double p99, double worst, double completeP99, double served, double cores) {}

  private final LocalStorm storm;
  private final boolean quick;
  private final int roundCount;

  WaitCases(LocalStorm storm, Options options) {
    this.storm = storm;
    this.quick = options.quick();
    this.roundCount = options.rounds(1);
  }

  void plain() throws Exception {
    compare("1 → 20 → 100 tasks", 1, tuple -> WorkBolt.callRemote(tuple, 50), builder -> {});
  }

  void stalls() throws Exception {
    compare(
        "1 → 20 → 100 tasks, 1% of calls stall 1.5 s",
        1,
        tuple -> {
          WorkBolt.callRemote(tuple, 50);
          WorkBolt.sleep(tuple.getLong(0) % 100 == 0 ? 1_500 : 0);
        },
        builder -> {});
  }

  void twoWorkers() throws Exception {
    compare(
        "1 → 20 → 100 tasks on two workers, with 100 keyed tuples a second besides",
        2,
        tuple -> WorkBolt.callRemote(tuple, 50),
        builder -> {});
  }

  void withSink() throws Exception {
    try (RedisServer redis = RedisServer.start();
        LoopbackProxy proxy = LoopbackProxy.to(redis.port()).delay(Duration.ofMillis(1))) {
      compare(
          "1 → 20 → 100 tasks → the sink, 1 ms from Redis",
          1,
          tuple -> WorkBolt.callRemote(tuple, 50),
          builder -> builder.setBolt("store", sink(proxy), 2).shuffleGrouping("call"));
    }
  }

  static RedisSinkBolt sink(LoopbackProxy redis) {
    return RedisSinkBolt.atLeastOnce(
            redis.uri(), (tuple, writes) -> writes.incrBy("n:" + tuple.getLong(0) % 1_000, 1))
        .build();
  }

  private void compare(
      String title, int workers, WorkBolt.Work call, Consumer<TopologyBuilder> more)
      throws Exception {
    List<Contestant> contestants =
        quick ? List.of(Contestant.DEFAULTS, Contestant.BUILDER) : Contestant.ALL;
    Rounds<Result> rounds =
        Contestant.compare(roundCount, contestants, each -> run(each, workers, call, more));
    Table table =
        new Table(
            title + " (ms from arrival)",
            "",
            "wait p50",
            "wait p99",
            "longest",
            "complete p99",
            "served %",
            "cores",
            "p99 over ours");
    double ours = rounds.median(Contestant.BUILDER.label(), Result::p99);
    for (String name : rounds.names()) {
      table.row(
          name,
          rounds.median(name, Result::p50),
          rounds.median(name, Result::p99),
          rounds.median(name, Result::worst),
          rounds.median(name, Result::completeP99),
          100 * rounds.median(name, Result::served),
          rounds.median(name, Result::cores),
          Table.times(rounds.median(name, Result::p99) / ours));
    }
    table.print();
  }

  private Result run(
      Contestant contestant, int workers, WorkBolt.Work call, Consumer<TopologyBuilder> more)
      throws Exception {
    Arrivals arrivals = new Arrivals(PER_SECOND, 3, quick ? 3 : 5);
    try (Shared<Arrivals> shared = new Shared<>(arrivals);
        Shared<Arrivals> keyed = new Shared<>(new Arrivals(PER_SECOND / 10, 0, 0))) {
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout("arrivals", new Arrivals.Spout(shared));
      contestant.bolt(builder, "parse", WorkBolt.trivial(), 20, "arrivals");
      WorkBolt caller =
          new WorkBolt((Tuple tuple) -> {
            if (tuple.getSourceComponent().equals("parse")) {
              shared.get().recordWait(tuple.getLong(0));
            }
            call.on(tuple);
          });
      var declarer = contestant.bolt(builder, "call", caller, 100, "parse");
      if (workers > 1) {
        builder.setSpout("keyed", new Arrivals.Spout(keyed));
        declarer.fieldsGrouping("keyed", WorkBolt.FIELDS);
      }
      more.accept(builder);
      try (var _ = contestant.submit(storm, builder, Map.of(Config.TOPOLOGY_WORKERS, workers))) {
        arrivals.awaitWarmUp();
        CpuMeter cpu = new CpuMeter();
        double served = arrivals.awaitServed();
        double cores = cpu.cores();
        return new Result(
            arrivals.waitMillis(0.5),
            arrivals.waitMillis(0.99),
            arrivals.waitMillis(1),
            arrivals.completionMillis(0.99),
            served,
            cores);
      }
    }
  }
}
