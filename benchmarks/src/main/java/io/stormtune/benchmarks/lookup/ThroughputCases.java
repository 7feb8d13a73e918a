package io.stormtune.benchmarks.lookup;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.Zipf;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.Jedis;

/** Acked tuples a second through a spout, one lookup task with no cache, and a bolt that checks. */
final class ThroughputCases {
  /** The keys that tuples ask for. Each is in Redis, with its own name as its value. */
  enum Keys {
    REPEATING("10,000 keys, Zipf 1.0"),
    DISTINCT("no key twice in a million tuples");

    private final String label;

    Keys(String label) {
      this.label = label;
    }
  }

  private record Contestant(
      String name, IntFunction<IRichBolt> bolt, int pending, boolean packed) {}

  private static final int LENGTH = 1_000_000;
  private static final String STORM_REDIS = "storm-redis";
  private static final String BY_HAND = "MGET by hand";
  private static final Duration WINDOW = Duration.ofMillis(Long.getLong("windowMillis", 1_500));
  private static final List<Contestant> CONTESTANTS =
      List.of(
          new Contestant(STORM_REDIS, Lookups::stormRedis, 1_000, false),
          new Contestant(BY_HAND + ", 500", port -> Lookups.byHand(port, 500), 4_000, false),
          new Contestant(BY_HAND + ", 2,000", port -> Lookups.byHand(port, 2_000), 10_000, false),
          new Contestant("RedisLookupBolt", Lookups::ours, 10_000, false),
          new Contestant("RedisLookupBolt, packed", Lookups::ours, 0, true),
          new Contestant(
              BY_HAND + ", 2,000, packed", port -> Lookups.byHand(port, 2_000), 10_000, true));

  private final int rounds;
  private final Predicate<String> rows;
  private final Set<String> compiled = new HashSet<>();
  private int submitted;

  ThroughputCases(int rounds, boolean quick) {
    this.rounds = rounds;
    this.rows = Options.rows(quick ? "^storm|2,000$|^Redis.*d$" : "");
  }

  void compare(boolean far, Keys keys) throws Exception {
    // The step shares no factor with the length, so it visits every key once, far from the one
    // before it.
    int[] order =
        keys == Keys.REPEATING
            ? Zipf.draw(LENGTH, 10_000, 1, 1)
            : IntStream.range(0, LENGTH).map(i -> (int) (i * 618_031L % LENGTH)).toArray();
    Rounds<Double> speeds;
    try (RedisServer server = RedisServer.start();
        LoopbackProxy proxy = LoopbackProxy.to(server.port()).delay(Duration.ofMillis(1));
        LocalStorm storm = LocalStorm.start()) {
      fill(server, IntStream.of(order).max().orElseThrow() + 1);
      int port = far ? proxy.port() : server.port();
      Map<String, Callable<Double>> turns = new LinkedHashMap<>();
      CONTESTANTS.stream()
          .filter(each -> rows.test(each.name()))
          .forEach(each -> turns.put(each.name(), () -> speed(storm, each, port, order)));
      speeds = Rounds.run(rounds, turns);
    }
    print("Redis " + (far ? "1 ms away" : "on loopback") + ", " + keys.label, speeds);
  }

  private double speed(LocalStorm storm, Contestant contestant, int port, int[] order)
      throws Exception {
    String name = "lookup-" + submitted++;
    try (Load load =
        Load.of(new Fields("key"), n -> new Values("key:" + order[(int) (n % LENGTH)]))) {
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout("keys", load.spout());
      builder.setBolt("lookup", contestant.bolt().apply(port)).shuffleGrouping("keys");
      builder.setBolt("check", ThroughputCases::check).shuffleGrouping("lookup");
      submit(storm, name, builder.createTopology(), contestant);
      // A first turn also waits for the compiler, which storm-redis is too slow to need.
      boolean first = compiled.add(contestant.name()) && !contestant.name().equals(STORM_REDIS);
      double speed = load.ackedPerSecond(Duration.ofMillis(first ? 4_000 : 1_500), WINDOW);
      load.pause(true);
      if (load.failed() > 0) {
        throw new IllegalStateException(contestant.name() + " failed " + load.failed() + " tuples");
      }
      storm.kill(name);
      return speed;
    }
  }

  private static void submit(
      LocalStorm storm, String name, StormTopology topology, Contestant contestant)
      throws Exception {
    if (!contestant.packed()) {
      storm.submit(name, PlainStorm.tunedByHand(contestant.pending()), topology);
      return;
    }
    Config config = new Config();
    if (contestant.pending() > 0) {
      config.setMaxSpoutPending(contestant.pending());
    }
    TunedTopology tuned = TunedTopology.of(name, topology, config).packed().build();
    storm.submit(name, tuned.config(), tuned.stormTopology());
  }

  private static void check(Tuple found) {
    if (!found.getValue(0).equals(found.getValue(1))) {
      throw new FailedException();
    }
  }

  private static void fill(RedisServer server, int keys) {
    try (Jedis redis = server.client()) {
      for (int start = 0; start < keys; start += 1_000) {
        int first = start;
        redis.mset(
            IntStream.range(0, 2_000)
                .mapToObj(i -> "key:" + (first + i / 2))
                .toArray(String[]::new));
      }
    }
  }

  private static void print(String title, Rounds<Double> speeds) {
    Table table =
        new Table(
            title,
            "Lookup",
            "Tuples a second",
            "Over storm-redis",
            "Over the best by hand, unpacked");
    for (String name : speeds.names()) {
      double speed = speeds.median(name, each -> each);
      table.row(name, speed, over(speed, speeds, STORM_REDIS), over(speed, speeds, BY_HAND));
    }
    table.print();
  }

  private static String over(double speed, Rounds<Double> speeds, String peer) {
    return speeds.names().stream()
        .filter(name -> name.startsWith(peer) && !name.endsWith("packed"))
        .map(name -> speeds.median(name, each -> each))
        .max(Double::compare)
        .map(best -> Table.times(speed / best))
        .orElse("");
  }
}
