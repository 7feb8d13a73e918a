package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Table;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.testbed.RedisServer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.storm.Config;

/** What happens when there is little or no input. */
final class QuietCases {
  private static final int PER_SECOND = 10;
  private static final int WARM_UP_TUPLES = 2_000;

  /** Far more than a flush interval and a round trip, and far less than a timeout. */
  private static final Duration STRANDED_AFTER = Duration.ofMillis(500);

  private final Bench bench;

  QuietCases(Bench bench) {
    this.bench = bench;
  }

  void latency() throws Exception {
    Table table =
        new Table(
            "Redis sink: ms from execute to ack, at 10 tuples a second and a flush interval of 10 ms",
            "Bolt",
            "Tuples",
            "Median",
            "p99",
            "Longest");
    try (RedisServer redis = RedisServer.start()) {
      Target target = Target.at(redis.port());
      for (Contestant contestant :
          List.of(
              Contestant.atLeastOnce(target, Write.SET),
              Contestant.oncePerId(target, Workload.inTurn(1).idFields(), Write.SET),
              Contestant.stormRedis(target),
              Contestant.pipeline(target, 100, Write.SET))) {
        if (Options.wantsRow(contestant.name())) {
          // Only the sink has a bound to meet; the peers are there for scale.
          int count = contestant.bolt() instanceof RedisSinkBolt && !bench.quick() ? 200 : 40;
          double[] millis = sortedAckMillis(contestant, count);
          table.row(
              contestant.name(),
              count,
              millis[count / 2],
              millis[(count * 99 - 1) / 100],
              millis[count - 1]);
        }
      }
    }
    table.print();
  }

  private double[] sortedAckMillis(Contestant contestant, int count) throws Exception {
    Events events = Events.of(Workload.inTurn(1_000).tuples());
    try (var _ = bench.submit(events.spout(), events.watch(contestant.bolt()), 1, Map.of())) {
      warmUp(events);
      events.sendPaced(count, PER_SECOND, event -> {});
      events.requireAllAcked();
    }
    return events.ackNanos().stream()
        .skip(WARM_UP_TUPLES)
        .mapToDouble(nanos -> nanos / 1e6)
        .sorted()
        .toArray();
  }

  void idle() throws Exception {
    Duration time = Duration.ofSeconds(bench.quick() ? 2 : 4);
    Table table =
        new Table(
            "Redis sink: idle for " + time.toSeconds() + " s",
            "Bolt",
            "CPU ms in the sink's own threads",
            "CPU ms in the whole JVM",
            "Commands sent");
    try (RedisServer redis = RedisServer.start()) {
      Target target = Target.at(redis.port());
      for (Contestant contestant :
          List.of(
              Contestant.ackOnly(),
              Contestant.atLeastOnce(target, Write.SET),
              Contestant.oncePerId(target, Workload.inTurn(1).idFields(), Write.SET))) {
        Events events = Events.of(Workload.inTurn(1_000).tuples());
        try (var _ = bench.submit(events.spout(), contestant.bolt(), 1, Map.of())) {
          warmUp(events);
          // The compiler's threads finish what the warm-up gave them.
          Thread.sleep(time.toMillis() / 2);
          double commands = commandsSeen(redis);
          double commandsToAsk = commandsSeen(redis) - commands;
          double own = sinkCpuMillis();
          long all = jvmCpuMillis();
          Thread.sleep(time.toMillis());
          table.row(
              contestant.name(),
              sinkCpuMillis() - own,
              jvmCpuMillis() - all,
              Math.round(commandsSeen(redis) - commands - 2 * commandsToAsk));
        }
      }
    }
    table.print();
  }

  /** Sends a few tuples, and then nothing more until they are acked or taken for stranded. */
  void bursts() throws Exception {
    int bursts = bench.quick() ? 200 : 1_000;
    Table table =
        new Table(
            "Redis sink: bursts of 1 to 20 tuples that are left waiting for an ack",
            "Bolt",
            Config.TOPOLOGY_PRODUCER_BATCH_SIZE,
            "Bursts",
            "Left waiting");
    try (RedisServer redis = RedisServer.start()) {
      Contestant ours =
          new Contestant(
              "atLeastOnce, flush interval 1 ms",
              RedisSinkBolt.atLeastOnce(redis.uri(), Write.SET.ours())
                  .flushSize(10)
                  .flushInterval(Duration.ofMillis(1))
                  .build());
      for (int producerBatch : new int[] {1, 100}) {
        for (Contestant contestant : List.of(ours, Contestant.ackOnly())) {
          if (Options.wantsRow(contestant.name())) {
            int stranded = countStranded(contestant, producerBatch, bursts);
            table.row(contestant.name(), producerBatch, bursts, stranded);
          }
        }
      }
    }
    table.print();
  }

  private int countStranded(Contestant contestant, int producerBatch, int bursts) throws Exception {
    Events events = Events.of(Workload.inTurn(1_000).tuples());
    Map<String, Object> config = Map.of(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, producerBatch);
    SplittableRandom random = new SplittableRandom(1);
    int stranded = 0;
    try (var _ = bench.submit(events.spout(), contestant.bolt(), 1, config)) {
      events.awaitStart();
      events.send(WARM_UP_TUPLES);
      events.awaitAcked(WARM_UP_TUPLES, Duration.ofSeconds(5));
      for (int burst = 0; burst < bursts; burst++) {
        events.send(random.nextInt(1, 21));
        stranded += events.awaitAcked(events.sent(), STRANDED_AFTER) ? 0 : 1;
      }
    }
    return stranded;
  }

  private static void warmUp(Events events) throws InterruptedException {
    events.awaitStart();
    events.sendPaced(WARM_UP_TUPLES, WARM_UP_TUPLES, event -> {});
    events.requireAllAcked();
  }

  private static double commandsSeen(RedisServer redis) {
    return Bench.info(redis, "total_commands_processed");
  }

  private static double sinkCpuMillis() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("stormtune-"))
        .mapToDouble(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
        .map(nanos -> nanos / 1e6)
        .sum();
  }

  private static long jvmCpuMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
  }
}
