package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;

/** Runs a spout into a bolt in a {@code LocalCluster}, with acking on, and measures it. */
final class Bench {
  /**
   * What one turn of one contestant measured.
   *
   * @param redisMicros the servers' CPU time for each tuple
   */
  record Speed(double perSecond, double redisMicros) {}

  private static final Duration WARM_UP = Duration.ofMillis(Long.getLong("warmUpMillis", 300));
  private static final Duration WINDOW = Duration.ofMillis(Long.getLong("windowMillis", 700));

  /** The length of an unmeasured turn for each contestant that this JVM has yet to compile. */
  private static final Duration FIRST_TURN =
      Duration.ofMillis(Long.getLong("compileMillis", 3_000));

  private final Options options;
  private final Set<String> compiled = new HashSet<>();
  private @Nullable LocalStorm storm;
  private @Nullable Arena arena;
  private LocalStorm.@Nullable Running arenaTopology;
  private int topologies;

  Bench(Options options) {
    this.options = options;
  }

  boolean quick() {
    return options.quick();
  }

  /** Submits a topology, in place of the arena if that is open. */
  synchronized LocalStorm.Running submit(
      IRichSpout spout, IRichBolt bolt, int tasks, Map<String, Object> settings) throws Exception {
    closeArena();
    if (storm == null) {
      storm = LocalStorm.start();
    }
    TopologyBuilder topology = new TopologyBuilder();
    topology.setSpout("source", spout);
    topology.setBolt("sink", bolt, tasks).shuffleGrouping("source");
    return storm.submit("sink" + ++topologies, new HashMap<>(settings), topology.createTopology());
  }

  /** Measures the contestants in turns, each time on empty servers. */
  Rounds<Speed> race(
      int rounds, List<RedisServer> servers, Workload workload, List<Contestant> contestants)
      throws Exception {
    Arena venue = start(workload);
    Map<String, Callable<Speed>> turns = new LinkedHashMap<>();
    for (Contestant each : contestants) {
      if (compiled.add(each.name())) {
        turn(venue, servers, each, FIRST_TURN.minus(WINDOW));
      }
      turns.put(each.name(), () -> turn(venue, servers, each, WARM_UP));
    }
    Rounds<Speed> results = Rounds.run(options.rounds(rounds), turns);
    venue.load().pause(true);
    return results;
  }

  /** Gives a contestant at least {@code tuples} tuples, and returns how many it got. */
  long pour(long tuples, Workload workload, Contestant contestant) throws Exception {
    Arena venue = start(workload);
    venue.startTurn(contestant.bolt());
    long enough = venue.load().acked() + workload.pending() + tuples;
    Waiting.until(contestant.name() + " has had enough", () -> venue.load().acked() >= enough);
    long given = venue.endTurn();
    venue.load().pause(true);
    return given;
  }

  private Arena start(Workload workload) throws Exception {
    Arena venue = arenaFor(workload);
    venue.load().pause(false);
    venue.feed(workload);
    return venue;
  }

  private Arena arenaFor(Workload workload) throws Exception {
    if (arena != null && arena.suits(workload)) {
      return arena;
    }
    Arena next = Arena.of(workload);
    arenaTopology = submit(next.load().spout(), next.bolt(), workload.tasks(), workload.config());
    arena = next;
    if (compiled.add("Storm")) {
      next.load().ackedPerSecond(FIRST_TURN, Duration.ZERO);
    }
    return next;
  }

  void closeArena() throws Exception {
    if (arena != null && arenaTopology != null) {
      arena.load().close();
      arenaTopology.close();
      arena = null;
    }
  }

  private static Speed turn(
      Arena arena, List<RedisServer> servers, Contestant contestant, Duration warmUp)
      throws InterruptedException {
    Load load = arena.load();
    servers.forEach(server -> server.call(Jedis::flushAll));
    arena.startTurn(contestant.bolt());
    Thread.sleep(Math.max(0, warmUp.toMillis()));
    double cpuBefore = cpuSeconds(servers);
    long ackedBefore = load.acked();
    double perSecond = load.ackedPerSecond(Duration.ZERO, WINDOW);
    double redisMicros = (cpuSeconds(servers) - cpuBefore) * 1e6 / (load.acked() - ackedBefore);
    arena.endTurn();
    if (load.failed() > 0) {
      throw new IllegalStateException(contestant.name() + " failed " + load.failed() + " tuples");
    }
    return new Speed(perSecond, redisMicros);
  }

  private static double cpuSeconds(List<RedisServer> servers) {
    return servers.stream()
        .mapToDouble(server -> info(server, "used_cpu_sys") + info(server, "used_cpu_user"))
        .sum();
  }

  /** Returns one number from a server's {@code INFO}. */
  static double info(RedisServer server, String name) {
    return server
        .call(Jedis::info)
        .lines()
        .filter(line -> line.startsWith(name + ":"))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length() + 1)))
        .findFirst()
        .orElseThrow();
  }
}
