package io.stormtune.examples;

import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.redis.RedisWriter;
import io.stormtune.redis.RedisWrites;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.resps.StreamEntry;

/**
 * Stores dead letters, and feeds them back after a fix.
 *
 * <p>The first topology cannot read amounts such as {@code 1,250}. It keeps those orders in a Redis
 * stream, with their source and cause. The second has the fixed writer, and reads that stream. Both
 * use one record of ids, so a letter that was stored twice, or fed back twice, counts once.
 */
public final class ReplayDeadLetters {
  static final String LETTERS = "dead-letters";
  private static final Fields ORDER = new Fields("order", "shop", "cents");
  private static final List<Values> ORDERS =
      List.of(
          new Values("a-1", "north", "300"),
          new Values("a-2", "north", "1,250"),
          new Values("a-3", "south", "80"),
          new Values("a-4", "south", "2,000"));

  private ReplayDeadLetters() {}

  /** Takes the URI of a Redis. */
  public static void main(String[] args) throws Exception {
    try (LocalCluster cluster = new LocalCluster();
        RedisClient redis = RedisClient.create(args[0])) {
      runWithTheBug(cluster, args[0]);
      System.out.println("Revenue with the bug: " + redis.hgetAll("revenue"));
      redis.xrange(LETTERS, "-", "+").forEach(letter -> System.out.println("  " + letter));
      feedBack(cluster, args[0]);
      System.out.println("Revenue after the fix: " + redis.hgetAll("revenue"));
    }
  }

  static void runWithTheBug(ILocalCluster cluster, String uri) throws Exception {
    run(cluster, uri, "buggy", ORDERS, (order, redis) -> add(order, order.getString(2), redis));
  }

  static void feedBack(ILocalCluster cluster, String uri) throws Exception {
    try (RedisClient client = RedisClient.create(uri)) {
      List<StreamEntry> letters = client.xrange(LETTERS, "-", "+");
      RedisWriter fixed = (order, redis) -> add(order, order.getString(2).replace(",", ""), redis);
      run(cluster, uri, "fixed", letters.stream().map(ReplayDeadLetters::orderIn).toList(), fixed);
      // Last, so that a run that is cut short can be repeated. What failed again is a new letter.
      letters.forEach(letter -> client.xdel(LETTERS, letter.getID()));
    }
  }

  private static void add(Tuple order, String cents, RedisWrites redis) {
    redis.hincrBy("revenue", order.getStringByField("shop"), Long.parseLong(cents));
  }

  /** These values are all text. Store others in a form that keeps their types, such as JSON. */
  private static void keep(Tuple letter, RedisWrites redis) {
    List<?> fields = (List<?>) letter.getValueByField("fields");
    List<?> values = (List<?>) letter.getValueByField("values");
    Map<String, String> entry = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      entry.put("field:" + fields.get(i), String.valueOf(values.get(i)));
    }
    entry.put("source", letter.getStringByField("source"));
    entry.put("cause", letter.getStringByField("cause"));
    redis.xadd(LETTERS, entry);
  }

  private static Values orderIn(StreamEntry letter) {
    Values order = new Values();
    ORDER.forEach(field -> order.add(letter.getFields().get("field:" + field)));
    return order;
  }

  private static void run(
      ILocalCluster cluster, String uri, String name, List<Values> orders, RedisWriter writer)
      throws Exception {
    FixedTupleSpout spout = new FixedTupleSpout(orders, ORDER);
    RedisSinkBolt sink =
        RedisSinkBolt.oncePerId(uri, new Fields("order"), writer).namespace("revenue").build();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("orders", spout);
    builder.setBolt("store", sink).shuffleGrouping("orders");
    builder
        .setBolt("keep", RedisSinkBolt.atLeastOnce(uri, ReplayDeadLetters::keep).build())
        .shuffleGrouping("store", RedisSinkBolt.DEAD_LETTER_STREAM);

    cluster.submitTopology(name, new Config(), builder.createTopology());
    while (!spout.isExhausted()) {
      Thread.sleep(50);
    }
    cluster.killTopology(name);
  }
}
