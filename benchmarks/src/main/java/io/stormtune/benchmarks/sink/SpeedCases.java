package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.sink.Bench.Speed;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One workload against every peer: acked tuples a second, and Redis's CPU time for each. */
final class SpeedCases {
  private static final int ROUNDS = 3;

  private final Bench bench;

  SpeedCases(Bench bench) {
    this.bench = bench;
  }

  void onLoopback(String title, Workload workload, Write write) throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      compare(title + ", on loopback", List.of(redis), Target.at(redis.port()), workload, write);
    }
  }

  void oneMillisecondAway(String title, Workload workload, Write write) throws Exception {
    try (RedisServer redis = RedisServer.start();
        LoopbackProxy proxy = LoopbackProxy.to(redis.port()).delay(Duration.ofMillis(1))) {
      compare(title + ", 1 ms away", List.of(redis), Target.at(proxy.port()), workload, write);
    }
  }

  void onCluster(String title, Workload workload, Write write) throws Exception {
    try (RedisCluster cluster = RedisCluster.start()) {
      compare(
          title + ", on three Cluster nodes", cluster.nodes(), Target.of(cluster), workload, write);
    }
  }

  /** Counts what stands between white space in a UTF-8 file: words, or one key a line. */
  void countFile(Path file) throws Exception {
    List<String> keys;
    try (Stream<String> lines = Files.lines(file)) {
      keys =
          lines
              .flatMap(Pattern.compile("\\s+")::splitAsStream)
              .filter(key -> !key.isEmpty())
              .limit(Workload.DRAWS)
              .toList();
    }
    if (keys.isEmpty()) {
      throw new IllegalArgumentException(file + " holds no keys");
    }
    onLoopback("Counters on " + file.getFileName(), Workload.cycling(keys), Write.COUNT);
  }

  private void compare(
      String title, List<RedisServer> servers, Target target, Workload workload, Write write)
      throws Exception {
    compare(
        bench,
        title,
        servers,
        workload,
        Contestant.atLeastOnce(target, write),
        Contestant.stormRedis(target),
        Contestant.pipeline(target, 10, write),
        Contestant.pipeline(target, 100, write),
        Contestant.pipeline(target, 1_000, write),
        Contestant.ackOnly());
  }

  static void compare(
      Bench bench,
      String title,
      List<RedisServer> servers,
      Workload workload,
      Contestant ours,
      Contestant... peers)
      throws Exception {
    List<Contestant> contestants = new ArrayList<>(List.of(ours));
    Stream.of(peers).filter(peer -> Options.wantsRow(peer.name())).forEach(contestants::add);
    Rounds<Speed> rounds = bench.race(ROUNDS, servers, workload, contestants);
    double ourSpeed = rounds.median(ours.name(), Speed::perSecond);
    Table table =
        new Table(
            "Redis sink: " + title,
            "Bolt",
            "Tuples a second",
            ours.name() + " is",
            "Redis CPU us a tuple");
    for (String name : rounds.names()) {
      double speed = rounds.median(name, Speed::perSecond);
      table.row(
          name, speed, Table.times(ourSpeed / speed), rounds.median(name, Speed::redisMicros));
    }
    table.print();
  }
}
