package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.sink.Bench.Speed;
import io.stormtune.testbed.Certificates;
import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.TlsRedis;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;

/** Many workloads, a row each: two modes beside the largest pipeline that the input can fill. */
final class WideCases {
  private record Row(String name, Workload workload, Write write) {}

  private static final int ROUNDS = 1;

  /** The sink's default. */
  private static final int FLUSH_SIZE = 100;

  /** A longer pipeline of large values saves no time, and acks too seldom to be timed. */
  private static final int MOST_PIPELINE_BYTES = 4 << 20;

  private final Bench bench;

  WideCases(Bench bench) {
    this.bench = bench;
  }

  void commands() throws Exception {
    Workload zipf = Workload.zipf();
    onOneServer(
        "every command",
        Write.EVERY_COMMAND.stream().map(write -> new Row(write.name(), zipf, write)).toList());
  }

  void valueSizes() throws Exception {
    Workload zipf = Workload.zipf();
    // Fewer keys for large values, or Redis would need tens of gigabytes.
    onOneServer(
        "set, by the size of the value",
        List.of(
            sized(zipf, 8),
            sized(zipf, 128),
            sized(zipf, 1 << 10),
            sized(Workload.inTurn(20_000), 16 << 10),
            sized(Workload.inTurn(2_500), 128 << 10),
            sized(Workload.inTurn(500), 1 << 20)));
  }

  void shapes() throws Exception {
    Workload zipf = Workload.zipf();
    onOneServer(
        "writes a tuple, keys and tasks",
        List.of(
            new Row("1 write a tuple", zipf, Write.fieldIncrements(1)),
            new Row("20 writes a tuple", zipf, Write.fieldIncrements(20)),
            new Row("one counter", Workload.inTurn(1), Write.COUNT),
            new Row("ten million counters", Workload.inTurn(10_000_000), Write.COUNT),
            new Row("1 task", zipf, Write.SET),
            new Row("32 tasks", zipf.withTasks(32), Write.SET),
            new Row("32 tasks, calm waiting", zipf.withTasks(32).withCalmWaiting(), Write.SET)));
  }

  void tls() throws Exception {
    Certificates certificates = Certificates.createIn(Files.createTempDirectory("certificates"));
    try (TlsRedis redis = TlsRedis.start(certificates)) {
      Target target = new Target(List.of(redis.port()), certificates.ca().toString());
      compare("over TLS", List.of(redis.server()), target, setsAndCounters());
    }
  }

  void cluster() throws Exception {
    try (RedisCluster cluster = RedisCluster.start()) {
      compare("on three Cluster nodes", cluster.nodes(), Target.of(cluster), setsAndCounters());
    }
  }

  private static List<Row> setsAndCounters() {
    Workload zipf = Workload.zipf();
    return List.of(new Row("set", zipf, Write.SET), new Row("counters", zipf, Write.COUNT));
  }

  private static Row sized(Workload workload, int bytes) {
    return new Row(
        String.format(Locale.ROOT, "%,d bytes", bytes), workload.withValueBytes(bytes), Write.SET);
  }

  private void onOneServer(String title, List<Row> rows) throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      compare(title, List.of(redis), Target.at(redis.port()), rows);
    }
  }

  private void compare(String title, List<RedisServer> servers, Target target, List<Row> rows)
      throws Exception {
    Table table =
        new Table(
            "Redis sink: " + title + " (tuples a second)",
            "Workload",
            "Peer",
            "Its speed",
            "atLeastOnce",
            "Over the peer",
            "oncePerOffset",
            "Over atLeastOnce");
    for (Row row : rows) {
      if (!Options.wantsRow(row.name())) {
        continue;
      }
      Workload workload = row.workload();
      int size =
          Math.min(
              workload.pending() / workload.tasks() >= 2_000 ? 1_000 : 100,
              MOST_PIPELINE_BYTES / workload.valueBytes());
      Contestant peer = Contestant.pipeline(target, size, row.write());
      Contestant plain = Contestant.atLeastOnce(target, row.write(), FLUSH_SIZE);
      Contestant exact = Contestant.oncePerOffset(target, row.write(), FLUSH_SIZE);
      Rounds<Speed> rounds = bench.race(ROUNDS, servers, workload, List.of(peer, plain, exact));
      double peerSpeed = rounds.median(peer.name(), Speed::perSecond);
      double plainSpeed = rounds.median(plain.name(), Speed::perSecond);
      double exactSpeed = rounds.median(exact.name(), Speed::perSecond);
      table.row(
          row.name(),
          peer.name(),
          peerSpeed,
          plainSpeed,
          Table.times(plainSpeed / peerSpeed),
          exactSpeed,
          Table.times(exactSpeed / plainSpeed));
    }
    table.print();
  }
}
