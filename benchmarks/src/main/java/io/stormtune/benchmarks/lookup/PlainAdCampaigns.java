package io.stormtune.benchmarks.lookup;

import io.stormtune.examples.AdCampaigns;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/**
 * {@link AdCampaigns} as it is usually written: the join keeps every answer in a map, and the count
 * adds up in memory, acks at once, and flushes to Redis every second.
 */
final class PlainAdCampaigns {
  private PlainAdCampaigns() {}

  static TopologyBuilder topology(IRichSpout spout, String uri) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("events", spout);
    builder.setBolt("parse", new AdCampaigns.Parse()).shuffleGrouping("events");
    builder.setBolt("views", new AdCampaigns.KeepViews()).shuffleGrouping("parse");
    builder.setBolt("join", new Join(uri)).shuffleGrouping("views");
    builder.setBolt("count", new Count(uri)).fieldsGrouping("join", new Fields("campaign"));
    return builder;
  }

  private abstract static class WithRedis extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    private final String uri;
    transient Jedis redis;

    WithRedis(String uri) {
      this.uri = uri;
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context) {
      redis = new Jedis(URI.create(uri));
    }

    @Override
    public void cleanup() {
      redis.close();
    }
  }

  private static final class Join extends WithRedis {
    private static final long serialVersionUID = 1;

    private final Map<String, String> campaignOfAd = new HashMap<>();

    Join(String uri) {
      super(uri);
    }

    @Override
    public void execute(Tuple view, BasicOutputCollector collector) {
      String campaign =
          campaignOfAd.computeIfAbsent(view.getStringByField("ad"), ad -> redis.get("ad:" + ad));
      if (campaign != null) {
        collector.emit(new Values(campaign, view.getValueByField("time")));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("campaign", "time"));
    }
  }

  private static final class Count extends WithRedis {
    private static final long serialVersionUID = 1;

    private final Map<Window, Long> counts = new HashMap<>();

    private record Window(String campaign, long start) {}

    Count(String uri) {
      super(uri);
    }

    @Override
    public void execute(Tuple view, BasicOutputCollector collector) {
      if (!TupleUtils.isTick(view)) {
        counts.merge(
            new Window(view.getString(0), AdCampaigns.windowOf(view.getLong(1))), 1L, Long::sum);
        return;
      }
      try (Pipeline pipeline = redis.pipelined()) {
        counts.forEach((window, count) ->
            pipeline.hincrBy("views:" + window.campaign(), Long.toString(window.start()), count));
      }
      counts.clear();
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return TupleUtils.putTickFrequencyIntoComponentConfig(null, 1);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
