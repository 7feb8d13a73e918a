package io.stormtune.examples;

import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.redis.RedisWriter;
import java.time.Duration;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.RedisClient;

/**
 * The Redis sink in a plain topology: keeps each user's latest page for an hour, and each page's
 * visitors. These writes may be repeated, and in any order, so at least once is enough.
 */
public final class LastSeen {
  static final RedisWriter WRITER =
      (tuple, redis) -> {
        String user = tuple.getStringByField("user");
        String page = tuple.getStringByField("page");
        long time = tuple.getLongByField("time");
        redis.setIfNewer("last-page:" + user, page, time, Duration.ofHours(1));
        redis.sadd("visitors:" + page, user);
      };

  private LastSeen() {}

  /** Takes the URI of a Redis. */
  public static void main(String[] args) throws Exception {
    try (LocalCluster cluster = new LocalCluster();
        RedisClient redis = RedisClient.create(args[0])) {
      run(cluster, args[0]);
      System.out.println("ada was last on " + redis.get("last-page:ada"));
      System.out.println("/home was visited by " + redis.smembers("visitors:/home"));
    }
  }

  static void run(ILocalCluster cluster, String redisUri) throws Exception {
    // The first visit comes again at the end, as it would in a replay.
    FixedTupleSpout visits =
        new FixedTupleSpout(
            List.of(
                new Values("ada", "/home", 1L),
                new Values("bo", "/home", 2L),
                new Values("ada", "/docs", 3L),
                new Values("ada", "/home", 1L)),
            new Fields("user", "page", "time"));

    RedisSinkBolt sink = RedisSinkBolt.atLeastOnce(redisUri, WRITER).build();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("visits", visits);
    builder.setBolt("store", sink, 2).shuffleGrouping("visits");

    cluster.submitTopology("last-seen", new Config(), builder.createTopology());
    while (!visits.isExhausted()) {
      Thread.sleep(50);
    }
  }
}
