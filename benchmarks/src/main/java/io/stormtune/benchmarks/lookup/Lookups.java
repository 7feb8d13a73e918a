package io.stormtune.benchmarks.lookup;

import static io.stormtune.testbed.Ports.LOOPBACK;

import io.stormtune.redis.RedisLookupBolt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.storm.redis.common.config.JedisPoolConfig;
import org.apache.storm.redis.common.mapper.RedisDataTypeDescription;
import org.apache.storm.redis.common.mapper.RedisLookupMapper;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.ITuple;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import redis.clients.jedis.Jedis;

/**
 * Three bolts that do the same: get the string at a tuple's key, and emit the key and the value.
 */
final class Lookups {
  private static final Fields OUTPUT = new Fields("key", "value");
  private static final int PEER_TIMEOUT_MILLIS = 30_000;

  private Lookups() {}

  static IRichBolt ours(int port) {
    return RedisLookupBolt.reading(
            "redis://" + LOOPBACK + ":" + port, (tuple, redis) -> redis.get(tuple.getString(0)))
        .emitting(OUTPUT, (tuple, value, out) -> out.emit(new Values(tuple.getValue(0), value)))
        .build();
  }

  static IRichBolt stormRedis(int port) {
    return new org.apache.storm.redis.bolt.RedisLookupBolt(
        new JedisPoolConfig.Builder()
            .setHost(LOOPBACK)
            .setPort(port)
            .setTimeout(PEER_TIMEOUT_MILLIS)
            .build(),
        new Mapper());
  }

  static IRichBolt byHand(int port, int batchSize) {
    return new ByHand(port, batchSize);
  }

  private static final class Mapper implements RedisLookupMapper {
    private static final long serialVersionUID = 1;

    @Override
    public List<Values> toTuple(ITuple input, Object value) {
      return List.of(new Values(input.getValue(0), value));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(OUTPUT);
    }

    @Override
    public RedisDataTypeDescription getDataTypeDescription() {
      return new RedisDataTypeDescription(RedisDataTypeDescription.RedisDataType.STRING);
    }

    @Override
    public String getKeyFromTuple(ITuple tuple) {
      return tuple.getString(0);
    }

    @Override
    public String getValueFromTuple(ITuple tuple) {
      return "";
    }
  }

  /** Gathers tuples until it has enough or a tick comes, and reads them with one {@code MGET}. */
  private static final class ByHand extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    private final int port;
    private final int size;
    private transient List<Tuple> batch;
    private transient OutputCollector collector;
    private transient Jedis redis;

    ByHand(int port, int size) {
      this.port = port;
      this.size = size;
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
      batch = new ArrayList<>(size);
      collector = out;
      redis = new Jedis(LOOPBACK, port, PEER_TIMEOUT_MILLIS);
    }

    @Override
    public void execute(Tuple tuple) {
      boolean tick = TupleUtils.isTick(tuple);
      if (!tick) {
        batch.add(tuple);
      }
      if (batch.size() < (tick ? 1 : size)) {
        return;
      }
      String[] keys = new String[batch.size()];
      Arrays.setAll(keys, i -> batch.get(i).getString(0));
      List<String> values = redis.mget(keys);
      for (int i = 0; i < keys.length; i++) {
        collector.emit(batch.get(i), new Values(keys[i], values.get(i)));
        collector.ack(batch.get(i));
      }
      batch.clear();
    }

    @Override
    public void cleanup() {
      redis.close();
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return TupleUtils.putTickFrequencyIntoComponentConfig(null, 1);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(OUTPUT);
    }
  }
}
