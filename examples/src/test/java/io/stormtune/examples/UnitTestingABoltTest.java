package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.Counter;
import io.stormtune.batch.BatchingBolt;
import io.stormtune.testing.BoltHarness;
import io.stormtune.testing.Emit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Time;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.Test;

/** Testing bolts with {@link BoltHarness}: no cluster, and no sleeping. */
class UnitTestingABoltTest {
  @Test
  void splitsALineIntoAnchoredWords() {
    try (BoltHarness harness = BoltHarness.of(new SplitBolt()).input("line").start()) {
      Tuple line = harness.send("to be");

      assertThat(harness.emitted()).flatExtracting(Emit::values).containsExactly("to", "be");
      assertThat(harness.emitted().get(0).anchors()).containsExactly(line);
      assertThat(harness.acked()).containsExactly(line);
    }
  }

  @Test
  void acksABatchOnceItsIntervalHasPassed() {
    BatchingBolt bolt = BatchingBolt.of(batch -> {}).flushInterval(Duration.ofSeconds(5)).build();
    try (BoltHarness harness = BoltHarness.of(bolt).input("id").start()) {
      Tuple order = harness.send(1L);
      assertThat(harness.pending()).containsExactly(order);

      harness.advance(Duration.ofSeconds(5));

      assertThat(harness.awaitAcked(1)).containsExactly(order);
    }
  }

  @Test
  void sendsABadTupleToTheDeadLetterStream() {
    BatchingBolt bolt = BatchingBolt.of(batch -> batch.get(0).getLong(0)).flushSize(1).build();
    try (BoltHarness harness =
        BoltHarness.of(bolt).input("id").subscribe(BatchingBolt.DEAD_LETTER_STREAM).start()) {
      harness.send("not a number");
      harness.awaitSettled();

      Emit letter = harness.emitted(BatchingBolt.DEAD_LETTER_STREAM).get(0);
      assertThat(letter.values().get(0)).isEqualTo(List.of("not a number"));
      assertThat(harness.metric("rejected", Counter.class).getCount()).isEqualTo(1);
    }
  }

  @Test
  void closesAWindowWhenItsTimeIsUp() {
    IWindowedBolt bolt = new CountBolt().withTumblingWindow(BaseWindowedBolt.Duration.seconds(10));
    try (BoltHarness harness = BoltHarness.of(bolt).input("page").start()) {
      harness.send("/home");
      harness.send("/docs");

      harness.advance(Duration.ofSeconds(10));

      assertThat(harness.emitted()).flatExtracting(Emit::values).containsExactly(2);
    }
  }

  @Test
  void movesStormsOwnClock() {
    try (Time.SimulatedTime unused = new Time.SimulatedTime();
        BoltHarness harness = BoltHarness.of(new StampBolt()).input("page").start()) {
      harness.advance(Duration.ofSeconds(3));
      harness.send("/home");

      assertThat(harness.emitted().get(0).values()).containsExactly("/home", 3_000L);
    }
  }

  static final class CountBolt extends BaseWindowedBolt {
    private transient OutputCollector collector;

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void execute(TupleWindow window) {
      collector.emit(new Values(window.get().size()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("views"));
    }
  }

  static final class StampBolt extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(new Values(input.getValue(0), Time.currentTimeMillis()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("page", "time"));
    }
  }

  static final class SplitBolt extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      for (String word : input.getStringByField("line").split(" ")) {
        collector.emit(new Values(word));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }
}
