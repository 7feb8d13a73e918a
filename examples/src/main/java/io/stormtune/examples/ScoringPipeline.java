package io.stormtune.examples;

import static java.util.stream.Collectors.joining;

import io.stormtune.metrics.QueueDelay;
import io.stormtune.metrics.TuningReport;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.redis.RedisWrites;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.io.PrintStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Reads {@link Payments} from Kafka, decrypts them in Python, scores them, and keeps each account's
 * count and latest score in Redis. {@link #before} is plain Storm; {@link #after} uses stormtune.
 *
 * <p>A message that can never be handled ends in a dead-letter bolt. If it were failed instead,
 * {@code KafkaSpout} would retry it for ever and commit no offset after it.
 *
 * @param name the topology's name and its Kafka consumer group
 */
public record ScoringPipeline(String name, Payments input, String redisUri) {
  /** The hash from account to its number of payments. */
  public static final String COUNTS = "counts";

  /** The hash from account to the score, 0 to 1,000, of its latest payment. */
  public static final String SCORES = "scores";

  /** The hash from a bad message's {@code topic/partition/offset} to what is wrong with it. */
  public static final String DEAD_LETTERS = "dead-letters";

  /** The number of tasks that write to Redis. */
  public static final int STORE_TASKS = 4;

  private static final int TASKS = 2;
  private static final String REJECTED = "rejected";

  /**
   * A message's place in Kafka. Each bolt passes it on, so that the sink can recognize a replay.
   */
  private static final Fields POSITION = new Fields("topic", "partition", "offset", "timestamp");

  /** Takes a Redis URI and Kafka's bootstrap servers, and runs the tuned pipeline. */
  public static void main(String[] args) throws Exception {
    Payments input = Payments.send(args[1], "payments", 100_000, Files.createTempDirectory("key"));
    try (LocalCluster cluster = new LocalCluster()) {
      ScoringPipeline pipeline = new ScoringPipeline("scoring", input, args[0]);
      pipeline.show(cluster, Path.of("target", "reports"), System.out);
    }
  }

  /** Returns the pipeline on Storm's defaults. A replayed payment is counted again. */
  public StormTopology before() {
    return plain(new KafkaSpout<>(kafka().build()), pooledStore(), STORE_TASKS);
  }

  /** Returns the tuned pipeline, which counts each payment once and writes a tuning report. */
  public TunedTopologyBuilder after(Path reportFolder) {
    return measured(tuned(new KafkaSpout<>(kafka().build()), exactStore()), reportFolder);
  }

  /** Wires the pipeline with shuffle groupings. */
  public StormTopology plain(IRichSpout spout, IRichBolt store, int storeTasks) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("payments", spout, TASKS);
    builder.setBolt("decrypt", new DecryptBolt(input), TASKS).shuffleGrouping("payments");
    builder.setBolt("score", new ScoreBolt(), TASKS).shuffleGrouping("decrypt");
    builder.setBolt("store", store, storeTasks).shuffleGrouping("score");
    builder.setBolt("dead-letters", deadLetters(), 1).shuffleGrouping("decrypt", REJECTED);
    return builder.createTopology();
  }

  /** Wires the pipeline with the builder. */
  public TunedTopologyBuilder tuned(IRichSpout spout, IRichBolt store) {
    TunedTopologyBuilder topology =
        TunedTopology.named(name)
            .spout("payments", spout, TASKS)
            .bolt("decrypt", new DecryptBolt(input), TASKS)
            .from("payments")
            .bolt("score", new ScoreBolt(), TASKS)
            .from("decrypt")
            .bolt("store", store, STORE_TASKS)
            .from("score")
            .bolt("dead-letters", deadLetters(), 1)
            .from("decrypt", REJECTED);
    if (store instanceof RedisSinkBolt) {
      topology.from("store", RedisSinkBolt.DEAD_LETTER_STREAM);
    }
    return topology;
  }

  /** Measures every queue, and adds the report. */
  public static TunedTopologyBuilder measured(TunedTopologyBuilder topology, Path reportFolder) {
    return topology
        .with(QueueDelay::instrument)
        .configure(config -> TuningReport.register(config, reportFolder, Duration.ofSeconds(2)));
  }

  /** Returns the spout's settings. */
  public KafkaSpoutConfig.Builder<String, String> kafka() {
    return KafkaSpoutConfig.builder(input.kafka(), input.topic())
        .setProp(ConsumerConfig.GROUP_ID_CONFIG, name)
        .setOffsetCommitPeriodMs(2_000)
        .setRecordTranslator(
            read ->
                new Values(
                    read.topic(), read.partition(), read.offset(), read.timestamp(), read.value()),
            new Fields("topic", "partition", "offset", "timestamp", "message"));
  }

  /** Returns the store of {@link #after}. */
  public IRichBolt exactStore() {
    return RedisSinkBolt.oncePerOffset(redisUri, "scoring", ScoringPipeline::write).build();
  }

  /** Returns the sink without a record, which is cheaper, but counts a replayed payment again. */
  public IRichBolt atLeastOnceStore() {
    return RedisSinkBolt.atLeastOnce(redisUri, ScoringPipeline::write).build();
  }

  private static void write(Tuple scored, RedisWrites redis) {
    String account = scored.getStringByField("account");
    redis.hincrBy(COUNTS, account, 1);
    // An account's payments share a partition, so the latest has the highest offset.
    long offset = ((Number) scored.getValueByField("offset")).longValue();
    redis.hsetIfNewer(SCORES, Map.of(account, scored.getLongByField("score").toString()), offset);
  }

  /** Returns the store of {@link #before}. */
  public IRichBolt pooledStore() {
    return new PooledRedisBolt(
        redisUri,
        (scored, redis) -> {
          String account = scored.getStringByField("account");
          redis.hincrBy(COUNTS, account, 1);
          redis.hset(SCORES, account, scored.getLongByField("score").toString());
        });
  }

  /**
   * Runs the tuned pipeline until it has handled all of its input, and prints the report.
   *
   * <p>No signature here may name {@code LocalCluster}, which real workers lack: to deserialize a
   * lambda, Java loads every type in the method signatures of the class that holds it.
   */
  void show(ILocalCluster cluster, Path reportFolder, PrintStream out) throws Exception {
    TunedTopology topology = after(reportFolder).build();
    out.println(topology.explain());
    cluster.submitTopology(name, topology.config(), topology.stormTopology());
    try (RedisClient redis = RedisClient.create(redisUri)) {
      long counted = 0;
      long deadLetters = 0;
      while (counted + deadLetters < input.messages()) {
        Thread.sleep(1_000);
        counted = redis.hvals(COUNTS).stream().mapToLong(Long::parseLong).sum();
        deadLetters = redis.hlen(DEAD_LETTERS);
        out.printf("%,d payments counted, %,d dead letters%n", counted, deadLetters);
      }
    }
    out.print(ReportFile.await(reportFolder, name, _ -> true));
    out.println("The page is " + reportFolder.resolve(name + ".html").toUri());
  }

  /** Dead letters are few, so one call each will do. Their values start with the position. */
  private IRichBolt deadLetters() {
    return new PooledRedisBolt(
        redisUri,
        (letter, redis) -> {
          List<?> values =
              letter.getSourceStreamId().equals(REJECTED)
                  ? letter.getValues()
                  : (List<?>) letter.getValueByField("values");
          String id = values.stream().limit(3).map(String::valueOf).collect(joining("/"));
          redis.hset(DEAD_LETTERS, id, letter.getStringByField("cause"));
        });
  }

  private static final class DecryptBolt extends ShellBolt implements IRichBolt {
    private static final long serialVersionUID = 1;

    DecryptBolt(Payments input) {
      super("python3", "decrypt.py", input.keyFile().toString());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(
          new Fields("topic", "partition", "offset", "timestamp", "account", "cents", "abroad"));
      declarer.declareStream(REJECTED, new Fields("topic", "partition", "offset", "cause"));
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of();
    }
  }

  private static final class ScoreBolt extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    @Override
    public void execute(Tuple payment, BasicOutputCollector collector) {
      // Python's integers arrive as Integer or Long, by their size.
      double cents = ((Number) payment.getValueByField("cents")).doubleValue();
      double risk = 0.4 * Math.log1p(cents) + (payment.getBooleanByField("abroad") ? 2 : 0) - 6;
      List<Object> scored = new ArrayList<>(payment.select(POSITION));
      scored.add(payment.getValueByField("account"));
      scored.add(Math.round(1000 / (1 + Math.exp(-risk))));
      collector.emit(scored);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("topic", "partition", "offset", "timestamp", "account", "score"));
    }
  }

  private interface RedisCalls extends BiConsumer<Tuple, RedisClient>, Serializable {}

  /** The usual way to write to Redis: each call borrows a connection and waits for its reply. */
  private static final class PooledRedisBolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    private final String uri;
    private final RedisCalls calls;
    private transient RedisClient redis;
    private transient OutputCollector collector;

    PooledRedisBolt(String uri, RedisCalls calls) {
      this.uri = uri;
      this.calls = calls;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      redis = RedisClient.create(uri);
      collector = out;
    }

    @Override
    public void execute(Tuple tuple) {
      try {
        calls.accept(tuple, redis);
        collector.ack(tuple);
      } catch (JedisException e) {
        collector.reportError(e);
        collector.fail(tuple);
      }
    }

    @Override
    public void cleanup() {
      redis.close();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
