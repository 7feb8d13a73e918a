package io.stormtune.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ProducerBatchTest {
  private static final int BURSTS = 20;
  private static final int BURST_SIZE = 40;
  private static final AtomicInteger ACKED = new AtomicInteger();

  /** A burst starts only when the one before it is acked, so no later ack pushes a stranded one. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noAckIsStrandedInTheWriterThreadsBatch(boolean wrapped) throws Exception {
    ACKED.set(0);
    Config config = new Config();
    config.put(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 50);
    config.setNumAckers(4);
    config.setMessageTimeoutSecs(120);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("bursts", new BurstSpout());
    builder
        .setBolt("store", BatchingBolt.of(new SlowToAck()).flushSize(BURST_SIZE).build())
        .shuffleGrouping("bursts");

    StormTopology topology = builder.createTopology();
    if (wrapped) {
      TunedTopology tuned = TunedTopology.of("batched", topology, config).build();
      topology = tuned.stormTopology();
      config = tuned.config();
    }

    try (LocalStorm storm = LocalStorm.start()) {
      storm.submit("batched", config, topology);
      await()
          .atMost(Duration.ofSeconds(45))
          .untilAsserted(() -> assertThat(ACKED).hasValue(BURSTS * BURST_SIZE));
    }
  }

  /** Spreads a batch's acks over several of the executor's flushes, as a large batch would. */
  private static final class SlowToAck implements BatchWriter {
    @Override
    public void prepare(Map<String, Object> config, TopologyContext context) {
      context.addTaskHook(
          new BaseTaskHook() {
            @Override
            public void boltAck(BoltAckInfo info) {
              Utils.sleep(1);
            }
          });
    }

    @Override
    public void write(List<Tuple> batch) {}
  }

  private static final class BurstSpout extends BaseRichSpout {
    private transient SpoutOutputCollector collector;
    private int emitted;

    @Override
    public void open(
        Map<String, Object> config, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
    }

    @Override
    public void nextTuple() {
      if (ACKED.get() == emitted && emitted < BURSTS * BURST_SIZE) {
        for (int i = 0; i < BURST_SIZE; i++) {
          collector.emit(new Values(emitted), emitted++);
        }
      }
    }

    @Override
    public void ack(Object id) {
      ACKED.incrementAndGet();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }
}
