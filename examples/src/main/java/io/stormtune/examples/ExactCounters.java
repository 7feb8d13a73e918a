package io.stormtune.examples;

import io.stormtune.redis.RedisSinkBolt;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.RedisClient;

/** Counts page views exactly, although some arrive twice, as they do after Storm replays them. */
public final class ExactCounters {
  private ExactCounters() {}

  /** Takes the URI of a Redis. */
  public static void main(String[] args) throws Exception {
    try (LocalCluster cluster = new LocalCluster();
        RedisClient redis = RedisClient.create(args[0])) {
      run(cluster, args[0]);
      System.out.println("3 views came in 5 tuples, and count as " + redis.hgetAll("views"));
    }
  }

  static void run(ILocalCluster cluster, String redisUri) throws Exception {
    // Each view has its position in a log, as a KafkaSpout would give it.
    FixedTupleSpout views =
        new FixedTupleSpout(
            List.of(
                new Values("web", 0, 100L, 1_000L, "/home"),
                new Values("web", 0, 101L, 1_005L, "/docs"),
                new Values("app", 0, 100L, 1_002L, "/home"),
                new Values("web", 0, 100L, 1_000L, "/home"),
                new Values("web", 0, 101L, 1_005L, "/docs")),
            new Fields("topic", "partition", "offset", "timestamp", "page"));

    RedisSinkBolt sink =
        RedisSinkBolt.oncePerOffset(
                redisUri,
                "views",
                (tuple, redis) -> redis.hincrBy("views", tuple.getStringByField("page"), 1))
            .build();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("views", views);
    // The record of offsets is in Redis, so a replay may go to any task.
    builder.setBolt("count", sink, 2).shuffleGrouping("views");

    cluster.submitTopology("exact-counters", new Config(), builder.createTopology());
    while (!views.isExhausted()) {
      Thread.sleep(50);
    }
  }
}
