package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.sink.PipelineBolt.TupleCommands;
import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/** What exact counters cost, in speed and in Redis's memory. */
final class ExactCases {
  /** The usual recipe for exact counts: a key for each id. */
  private static final String SET_NX_SCRIPT =
      "if redis.call('SET', KEYS[1], 1, 'NX', 'EX', 600) then redis.call('INCR', KEYS[2]) end";

  /** Matches no key that starts with {@link Workload#KEY_PREFIX}. */
  private static final String NOT_DATA = "[^k]*";

  /** Redis packs small hashes tightly, so a few ids would look cheaper than they are. */
  private static final int IDS = 1_000_000;

  private ExactCases() {}

  static void speed(Bench bench, Workload workload) throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      List<Contestant> contestants = exact(redis, workload);
      Contestant ours = contestants.remove(0);
      contestants.add(0, Contestant.atLeastOnce(Target.at(redis.port()), Write.COUNT));
      SpeedCases.compare(
          bench,
          "exact counters on Zipf 1.0 keys, with " + idsOf(workload),
          List.of(redis),
          workload,
          ours,
          contestants.toArray(Contestant[]::new));
    }
  }

  static void memory(Bench bench) throws Exception {
    Table table =
        new Table("Redis sink: Redis's memory for a million ids", "Ids", "Bolt", "Bytes an id");
    try (RedisServer redis = RedisServer.start()) {
      for (Workload workload : List.of(Workload.zipf(), Workload.zipf().withUuids())) {
        for (Contestant each : exact(redis, workload)) {
          if (Options.wantsRow(each.name())) {
            long ids = bench.pour(IDS, workload, each);
            table.row(idsOf(workload), each.name(), bytesInIds(redis) / ids);
            redis.call(Jedis::flushAll);
          }
        }
      }
    }
    if (Options.wantsRow("Cluster")) {
      try (RedisCluster cluster = RedisCluster.start()) {
        Contestant sink = Contestant.oncePerOffset(Target.of(cluster), Write.COUNT);
        long offsets = bench.pour(IDS, Workload.zipf(), sink);
        double bytes = cluster.nodes().stream().mapToDouble(ExactCases::bytesInIds).sum();
        table.row(
            "offsets, on a Cluster whose every slot is written", sink.name(), bytes / offsets);
      }
    }
    table.print();
  }

  private static String idsOf(Workload workload) {
    return workload.uuids() ? "UUIDs" : "partitions and offsets";
  }

  /** Returns our modes that can tell the workload's tuples apart, and then the peer. */
  private static List<Contestant> exact(RedisServer redis, Workload workload) {
    Target target = Target.at(redis.port());
    List<Contestant> contestants = new ArrayList<>();
    if (!workload.uuids()) {
      contestants.add(Contestant.oncePerOffset(target, Write.COUNT));
    }
    contestants.add(Contestant.oncePerId(target, workload.idFields(), Write.COUNT));
    contestants.add(peer(redis, workload));
    return contestants;
  }

  private static Contestant peer(RedisServer redis, Workload workload) {
    return Contestant.pipeline(
        "SET NX script a tuple, pipeline",
        Target.at(redis.port()),
        1_000,
        setNxScript(redis, workload.uuids()));
  }

  private static TupleCommands setNxScript(RedisServer redis, boolean uuids) {
    String sha = redis.call(client -> client.scriptLoad(SET_NX_SCRIPT));
    return (tuple, pipeline) -> {
      String id =
          uuids
              ? "id:" + tuple.getValueByField("uuid")
              : "id:" + tuple.getValueByField("partition") + ":" + tuple.getValueByField("offset");
      pipeline.evalsha(sha, 2, id, Write.key(tuple));
    };
  }

  /** Deletes all but the counters, and returns the bytes that this frees. */
  private static double bytesInIds(RedisServer redis) {
    // Redis allocates statistics for a command when it first runs.
    deleteAll(redis, "");
    double before = Bench.info(redis, "used_memory");
    deleteAll(redis, NOT_DATA);
    return before - Bench.info(redis, "used_memory");
  }

  private static void deleteAll(RedisServer redis, String pattern) {
    try (Jedis client = redis.client()) {
      Set<String> keys = client.keys(pattern);
      try (Pipeline pipeline = client.pipelined()) {
        pipeline.del("absent");
        keys.forEach(pipeline::del);
      }
    }
  }
}
