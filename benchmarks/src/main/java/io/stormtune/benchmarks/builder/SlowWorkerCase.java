package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Arrivals;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Shared;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.WorkBolt;
import io.stormtune.testbed.LocalStorm;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/** Two workers have a sender and eight receivers each. Those of one are ten times slower. */
final class SlowWorkerCase {
  private static final int TASKS = 16;
  private static final double FAST_MILLIS = 5;
  private static final double SLOW_MILLIS = 50;
  private static final double CAPACITY = TASKS / 2.0 * (1_000 / FAST_MILLIS + 1_000 / SLOW_MILLIS);

  /** Waits in milliseconds, and the share of the input that was served. */
  record Result(double p50, double p99, double served) {}

  private SlowWorkerCase() {}

  static void compare(LocalStorm storm, int roundCount) throws Exception {
    Rounds<Result> rounds =
        Contestant.compare(
            roundCount,
            List.of(Contestant.DEFAULTS, Contestant.BUILDER, Contestant.PACKED),
            each -> run(storm, each));
    Table table =
        new Table(
            "One of two workers is ten times slower, at half load (ms from arrival)",
            "",
            "wait p50",
            "wait p99",
            "served %",
            "p99 over ours");
    double ours = rounds.median(Contestant.BUILDER.label(), Result::p99);
    for (String name : rounds.names()) {
      double p99 = rounds.median(name, Result::p99);
      double served = 100 * rounds.median(name, Result::served);
      table.row(name, rounds.median(name, Result::p50), p99, served, Table.times(p99 / ours));
    }
    table.print();
  }

  static Result run(LocalStorm storm, Contestant contestant) throws Exception {
    Arrivals arrivals = new Arrivals(CAPACITY / 2, 3, 5);
    try (Shared<Arrivals> shared = new Shared<>(arrivals)) {
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout("arrivals", new Arrivals.Spout(shared));
      builder.setBolt("sender", WorkBolt.trivial(), 2).fieldsGrouping("arrivals", WorkBolt.FIELDS);
      builder.setBolt("call", new Caller(shared), TASKS).shuffleGrouping("sender");
      try (var _ = contestant.submit(storm, builder, Map.of(Config.TOPOLOGY_WORKERS, 2))) {
        arrivals.awaitWarmUp();
        double served = arrivals.awaitServed();
        return new Result(arrivals.waitMillis(0.5), arrivals.waitMillis(0.99), served);
      }
    }
  }

  private static final class Caller extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    private final Shared<Arrivals> arrivals;
    private transient OutputCollector collector;
    private double millis;

    Caller(Shared<Arrivals> arrivals) {
      this.arrivals = arrivals;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
      int first = context.getComponentTasks(context.getThisComponentId()).get(0);
      millis = context.getThisWorkerTasks().contains(first) ? SLOW_MILLIS : FAST_MILLIS;
    }

    @Override
    public void execute(Tuple input) {
      arrivals.get().recordWait(input.getLong(0));
      WorkBolt.callRemote(input, millis);
      collector.ack(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
