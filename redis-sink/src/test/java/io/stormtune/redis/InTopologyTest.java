package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.LocalStorm;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The sink in a running topology. */
@Tag("slow")
class InTopologyTest extends WithRedis {
  private static final AtomicInteger ACKED = new AtomicInteger();
  private static final RedisWriter COUNT = (tuple, redis) -> redis.incrBy("n", 1);
  private static LocalStorm storm;

  @BeforeAll
  static void startStorm() throws Exception {
    storm = LocalStorm.start();
  }

  @AfterAll
  static void stopStorm() throws Exception {
    storm.close();
  }

  @Test
  void aPendingLimitFarBelowTheFlushSizeKeepsFlowing() throws Exception {
    run(
        Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 10),
        RedisSinkBolt.atLeastOnce(server.uri(), COUNT).flushSize(1_000),
        new Numbers(500, false));

    assertThat(redis.get("n")).isEqualTo("500");
  }

  @Test
  void acksLeaveTheSinksThreadWhenStormBatchesItsQueues() throws Exception {
    run(
        Map.of(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 100),
        RedisSinkBolt.atLeastOnce(server.uri(), COUNT),
        new Numbers(37, false));

    assertThat(redis.get("n")).isEqualTo("37");
  }

  @Test
  void eventsThatComeTwiceAreCountedOnceAcrossTwoWorkers() throws Exception {
    run(
        Map.of(Config.TOPOLOGY_WORKERS, 2),
        RedisSinkBolt.oncePerId(server.uri(), new Fields("id"), COUNT),
        new Numbers(5_000, true));

    assertThat(redis.get("n")).isEqualTo("5000");
  }

  @InExactModes
  void tuplesOfOneMessageThatShareTheirMarkAreNeverAckedUnwritten(Mode mode) throws Exception {
    ACKED.set(0);
    RedisWriter keepCause = (letter, to) -> to.rpush("causes", letter.getStringByField("cause"));
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Numbers(1_000, false));
    builder.setBolt("split", new FiveTuplesEach()).shuffleGrouping("numbers");
    builder
        .setBolt("sink", mode.to(RedisEndpoint.standalone(server.uri()).build(), COUNT).build())
        .shuffleGrouping("split");
    builder
        .setBolt("dead-letters", RedisSinkBolt.atLeastOnce(server.uri(), keepCause).build())
        .shuffleGrouping("sink", RedisSinkBolt.DEAD_LETTER_STREAM);
    try (var _ = storm.submit("split", Map.of(), builder.createTopology())) {
      await().atMost(Duration.ofMinutes(2)).until(() -> ACKED.get() == 1_000);
    }

    assertThat(redis.get("n")).isEqualTo("1000");
    assertThat(redis.llen("causes")).isEqualTo(4_000);
    assertThat(redis.lindex("causes", 0))
        .contains(mode == Mode.ONCE_PER_ID ? "[id]" : "[topic, partition] and offset", "index");
  }

  private static void run(Map<String, Object> config, RedisSinkBolt.Builder sink, Numbers spout)
      throws Exception {
    ACKED.set(0);
    int emits = spout.queue.size();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", spout);
    builder.setBolt("sink", sink.build(), 4).shuffleGrouping("numbers");
    StormTopology topology = builder.createTopology();
    try (LocalStorm.Running running = storm.submit("numbers", config, topology)) {
      await().atMost(Duration.ofMinutes(2)).until(() -> ACKED.get() == emits);
    }
  }

  private static final class FiveTuplesEach extends BaseBasicBolt {
    @Override
    public void execute(Tuple number, BasicOutputCollector collector) {
      int id = number.getInteger(0);
      IntStream.range(0, 5).forEach(i -> collector.emit(new Values(id, "t", 0, id, 0L, i)));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id", "topic", "partition", "offset", "timestamp", "index"));
    }
  }

  /** Emits each number once or twice, and replays none: a stranded tuple fails the test. */
  private static final class Numbers extends BaseRichSpout {
    private final Queue<Integer> queue = new ArrayDeque<>();
    private transient SpoutOutputCollector collector;

    Numbers(int count, boolean twice) {
      IntStream.range(0, twice ? 2 * count : count).forEach(i -> queue.add(i % count));
    }

    @Override
    public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector to) {
      collector = to;
    }

    @Override
    public void nextTuple() {
      Integer number = queue.poll();
      if (number != null) {
        collector.emit(new Values(number), number);
      }
    }

    @Override
    public void ack(Object id) {
      ACKED.incrementAndGet();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id"));
    }
  }
}
