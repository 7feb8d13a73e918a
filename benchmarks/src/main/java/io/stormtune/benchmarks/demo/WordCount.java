package io.stormtune.benchmarks.demo;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.StoreMapper;
import io.stormtune.grouping.SkewAwareGrouping;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.Ports;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.Waiting;
import io.stormtune.topology.TunedTopology;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.storm.Config;
import org.apache.storm.redis.bolt.RedisStoreBolt;
import org.apache.storm.redis.common.config.JedisPoolConfig;
import org.apache.storm.redis.common.mapper.RedisDataTypeDescription.RedisDataType;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.Jedis;

/** The demo's topologies: words into Redis with this library, and with storm-redis. */
record WordCount(RedisServer redis, LocalStorm storm) {
  static final String HASH = "words";

  private static final int SINK_TASKS = 4;
  private static final int PEER_PENDING = 8_000;

  /** Counts the file into Redis, and returns what Redis then holds. */
  Map<String, Long> count(Path file, LongConsumer wordsSoFar) throws Exception {
    WordSpout spout = WordSpout.reading(file);
    try (var _ = submit("count", spout)) {
      while (!WordSpout.isDone()) {
        long acked = WordSpout.acked();
        Waiting.until("Storm counts more", () -> WordSpout.acked() > acked || WordSpout.isDone());
        wordsSoFar.accept(WordSpout.acked());
        Thread.sleep(50);
      }
    }
    Map<String, Long> counts = new HashMap<>();
    redis
        .call(client -> client.hgetAll(HASH))
        .forEach((word, count) -> counts.put(word, Long.parseLong(count)));
    return counts;
  }

  /** Returns words a second. A short text is over before the JVM has warmed up, so it loops. */
  double ourSpeed(List<String> words, Duration time) throws Exception {
    try (Load load = loop(words)) {
      return measure(load, submit("ours", load.spout()), time);
    }
  }

  /** The same for storm-redis. It cannot increment, so it sets a key for each word. */
  double stormRedisSpeed(List<String> words, Duration time) throws Exception {
    redis.call(Jedis::flushAll);
    JedisPoolConfig pool =
        new JedisPoolConfig.Builder().setHost(Ports.LOOPBACK).setPort(redis.port()).build();
    StoreMapper mapper = new StoreMapper(RedisDataType.STRING, t -> t.getString(0), t -> "1");
    try (Load load = loop(words)) {
      TopologyBuilder topology = new TopologyBuilder();
      topology.setSpout("words", load.spout());
      topology
          .setBolt("store", new RedisStoreBolt(pool, mapper), SINK_TASKS)
          .shuffleGrouping("words");
      Config config = new Config();
      config.setMaxSpoutPending(PEER_PENDING);
      return measure(load, storm.submit("theirs", config, topology.createTopology()), time);
    }
  }

  private LocalStorm.Running submit(String name, IRichSpout words) throws Exception {
    RedisSinkBolt sink =
        RedisSinkBolt.oncePerId(
                redis.uri(),
                new Fields("position"),
                (tuple, writes) -> writes.hincrBy(HASH, tuple.getStringByField("word"), 1))
            .build();
    TunedTopology topology =
        TunedTopology.named(name)
            .spout("words", words, 1)
            .bolt("count", sink, SINK_TASKS)
            .from("words", SkewAwareGrouping.on("word"))
            .build();
    return storm.submit(name, topology.config(), topology.stormTopology());
  }

  private static Load loop(List<String> words) {
    return Load.of(WordSpout.FIELDS, n -> new Values(words.get((int) (n % words.size())), n));
  }

  /** The first two thirds of the time are for warming up. */
  private static double measure(Load load, LocalStorm.Running topology, Duration time)
      throws Exception {
    try (topology) {
      Duration window = time.dividedBy(3);
      double perSecond = load.ackedPerSecond(time.minus(window), window);
      load.pause(true);
      return perSecond;
    }
  }
}
