package io.stormtune.testing;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.apache.storm.topology.base.BaseWindowedBolt.Duration.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Time;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.Test;

class SteppedWindowsTest {
  @Test
  void aTumblingWindowClosesAtItsEndAndIsAckedAtTheNext() {
    try (BoltHarness harness = start(new ListsWindows().withTumblingWindow(seconds(10)))) {
      Tuple first = harness.send(1L);
      harness.advance(ofMillis(9_999));
      Tuple last = harness.send(2L);
      assertThat(windows(harness)).isEmpty();

      harness.advance(ofMillis(1));
      harness.send(3L);
      assertThat(windows(harness)).containsExactly(List.of(1L, 2L));
      assertThat(harness.emitted().get(0).anchors()).containsExactly(first, last);
      assertThat(harness.acked()).isEmpty();

      harness.advance(ofSeconds(10));
      assertThat(windows(harness)).containsExactly(List.of(1L, 2L), List.of(3L));
      assertThat(harness.acked()).containsExactly(first, last);
    }
  }

  @Test
  void oneLongAdvanceClosesEachSlideOnTheWay() {
    try (BoltHarness harness = start(new ListsWindows().withWindow(seconds(10), seconds(5)))) {
      harness.send(1L);
      harness.advance(ofSeconds(5));
      harness.send(2L);

      harness.advance(ofSeconds(3_600));

      assertThat(windows(harness)).containsExactly(List.of(1L), List.of(1L, 2L), List.of(2L));
      harness.assertSettled();
    }
  }

  @Test
  void aWindowThatSlidesByCountStillAgesOnTheHarnessClock() {
    try (BoltHarness harness = start(new ListsWindows().withWindow(seconds(10), Count.of(1)))) {
      harness.send(1L);
      harness.advance(ofSeconds(9));
      harness.send(2L);
      harness.advance(ofSeconds(1));
      harness.send(3L);

      assertThat(windows(harness)).containsExactly(List.of(1L), List.of(1L, 2L), List.of(2L, 3L));
    }
  }

  /** Storm's simulated time starts in 1970, and it looks for old tuples after each hundred. */
  @Test
  void theSystemsTimeExpiresNothing() {
    List<Long> all = LongStream.range(0, 250).boxed().toList();
    try (Time.SimulatedTime unused = new Time.SimulatedTime();
        BoltHarness harness = start(new ListsWindows().withTumblingWindow(seconds(1)))) {
      all.forEach(harness::send);

      harness.advance(ofSeconds(1));

      assertThat(windows(harness)).containsExactly(all);
    }
  }

  @Test
  void aTupleBehindTheWatermarkGoesToTheLateStream() {
    IWindowedBolt bolt =
        new ListsWindows()
            .withTumblingWindow(seconds(5))
            .withTimestampField("n")
            .withLateTupleStream("late");
    try (BoltHarness harness = start(bolt)) {
      harness.send(1_000L);
      harness.send(6_000L);
      assertThat(windows(harness)).isEmpty();
      harness.advance(ofSeconds(1));

      Tuple late = harness.send(2_000L);

      assertThat(windows(harness)).containsExactly(List.of(1_000L));
      assertThat(harness.emitted("late")).flatExtracting(Emit::values).containsExactly(late);
      assertThat(harness.acked()).containsExactly(late);
    }
  }

  @Test
  void aWindowLongerThanTheMessageTimeoutIsRefusedAsInStorm() {
    assertThatThrownBy(() -> start(new ListsWindows().withTumblingWindow(seconds(60))))
        .hasMessageContaining("topology.message.timeout.secs");
  }

  @Test
  void aStatefulWindowIsRefused() {
    assertThatThrownBy(() -> start(new Stateful())).hasMessageContaining("LocalCluster");
  }

  private static BoltHarness start(IWindowedBolt bolt) {
    return BoltHarness.of(bolt).input("n").start();
  }

  private static List<Object> windows(BoltHarness harness) {
    return harness.emitted("default").stream().map(emit -> emit.values().get(0)).toList();
  }

  private static final class ListsWindows extends BaseWindowedBolt {
    private transient OutputCollector collector;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void execute(TupleWindow window) {
      collector.emit(new Values(window.get().stream().map(it -> it.getValue(0)).toList()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("window"));
    }
  }

  private static final class Stateful extends BaseStatefulWindowedBolt<KeyValueState<Long, Long>> {
    @Override
    public void initState(KeyValueState<Long, Long> state) {}

    @Override
    public void execute(TupleWindow window) {}
  }
}
