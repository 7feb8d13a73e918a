package io.stormtune.examples;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.stormtune.redis.RedisLookupBolt;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.redis.RedisWrites;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Collections;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.RedisClient;

/**
 * The job of the Yahoo streaming benchmark: reads {@link AdEvents} from Kafka, parses them, keeps
 * the views, looks up each ad's campaign in Redis, and counts views by campaign in windows of ten
 * seconds. Each tuple starts with its place in Kafka, by which the sink counts it exactly once.
 */
public final class AdCampaigns {
  private static final long WINDOW_MILLIS = 10_000;

  private AdCampaigns() {}

  /** Takes a Redis URI and Kafka's bootstrap servers. */
  public static void main(String[] args) throws Exception {
    AdEvents input = AdEvents.send(args[1], "ad-events", 300_000);
    try (LocalCluster cluster = new LocalCluster()) {
      run(cluster, "ad-campaigns", input, args[0], System.out);
    }
  }

  /** Returns the spout's settings. */
  public static KafkaSpoutConfig.Builder<String, String> kafka(String group, AdEvents input) {
    return KafkaSpoutConfig.builder(input.kafka(), input.topic())
        .setProp(ConsumerConfig.GROUP_ID_CONFIG, group)
        // The spout keeps each offset in sorted sets until it commits, by default for 30 seconds.
        .setOffsetCommitPeriodMs(200)
        .setRecordTranslator(
            read ->
                new Values(
                    read.topic(), read.partition(), read.offset(), read.timestamp(), read.value()),
            new Fields("topic", "partition", "offset", "timestamp", "json"));
  }

  /** Returns the job. */
  public static TunedTopologyBuilder topology(String name, KafkaSpout<?, ?> spout, String uri) {
    RedisLookupBolt join =
        RedisLookupBolt.reading(
                uri, (view, redis) -> redis.get("ad:" + view.getStringByField("ad")))
            .emitting(
                new Fields("topic", "partition", "offset", "timestamp", "campaign", "time"),
                (view, campaign, out) -> {
                  if (campaign != null) {
                    out.emit(placed(view, campaign, view.getValueByField("time")));
                  }
                })
            .cache(100_000, Duration.ofMinutes(1))
            .build();
    return TunedTopology.named(name)
        .spout("events", spout, 1)
        .bolt("parse", new Parse(), 1)
        .from("events")
        .bolt("views", new KeepViews(), 1)
        .from("parse")
        .bolt("join", join, 1)
        .from("views")
        .bolt("count", RedisSinkBolt.oncePerOffset(uri, "ad-views", AdCampaigns::count).build(), 1)
        .from("join")
        .packed();
  }

  /** Returns the start of the window that a time is in. */
  public static long windowOf(long millis) {
    return millis - Math.floorMod(millis, WINDOW_MILLIS);
  }

  private static void count(Tuple view, RedisWrites redis) {
    String window = Long.toString(windowOf(view.getLongByField("time")));
    redis.hincrBy("views:" + view.getStringByField("campaign"), window, 1);
  }

  /** Returns the input's place in Kafka, followed by more values. */
  private static Values placed(Tuple input, Object... more) {
    Values values = new Values();
    for (int i = 0; i < 4; i++) {
      values.add(input.getValue(i));
    }
    Collections.addAll(values, more);
    return values;
  }

  /** Runs the job until it has counted all of its input, and checks every count. */
  static void run(ILocalCluster cluster, String name, AdEvents input, String uri, PrintStream out)
      throws Exception {
    try (RedisClient redis = RedisClient.create(uri)) {
      input.storeCampaigns(redis);
      TunedTopology job = topology(name, new KafkaSpout<>(kafka(name, input).build()), uri).build();
      cluster.submitTopology(name, job.config(), job.stormTopology());
      long views = AdEvents.total(input.views());
      for (long counted = 0; counted < views; ) {
        Thread.sleep(1_000);
        counted = AdEvents.total(input.countedIn(redis));
        out.printf("%,d of %,d views counted%n", counted, views);
      }
      if (!input.countedIn(redis).equals(input.views())) {
        throw new IllegalStateException("the counts in Redis differ from those of the input");
      }
      out.printf("Every window of all %d campaigns has the right count%n", input.views().size());
    }
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Event(
      @JsonProperty(value = "ad_id", required = true) String ad,
      @JsonProperty(value = "event_type", required = true) String type,
      @JsonProperty(value = "event_time", required = true) long time) {}

  /** Reads an event's JSON. A message that is no event is reported and skipped. */
  public static final class Parse extends BaseBasicBolt {
    private static final long serialVersionUID = 1;
    private static final ObjectReader EVENTS = new ObjectMapper().readerFor(Event.class);

    @Override
    public void execute(Tuple message, BasicOutputCollector collector) {
      try {
        // Kafka's tombstones have no value, and "null" is valid JSON.
        Event event = EVENTS.readValue(String.valueOf(message.getStringByField("json")));
        if (event != null) {
          collector.emit(placed(message, event.ad(), event.type(), event.time()));
        }
      } catch (JsonProcessingException e) {
        collector.reportError(e);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(
          new Fields("topic", "partition", "offset", "timestamp", "ad", "type", "time"));
    }
  }

  /** Drops clicks and purchases. */
  public static final class KeepViews extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    @Override
    public void execute(Tuple event, BasicOutputCollector collector) {
      if ("view".equals(event.getStringByField("type"))) {
        collector.emit(placed(event, event.getValueByField("ad"), event.getValueByField("time")));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("topic", "partition", "offset", "timestamp", "ad", "time"));
    }
  }
}
