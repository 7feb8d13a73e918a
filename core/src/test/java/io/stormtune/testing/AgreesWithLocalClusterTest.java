package io.stormtune.testing;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.stormtune.batch.BatchingBolt;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testing.ScriptedBolt.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.OutputFieldsGetter;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.windowing.TupleWindow;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the same bolts on the same input in a harness and in Storm, and compares all they do. */
@Tag("slow")
class AgreesWithLocalClusterTest {
  private static final int TUPLES = 6;
  private static final String DIRECT = "direct";
  private static final Map<String, Object> CONFIG =
      Map.of(Config.TOPOLOGY_NAME, "both", Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 300, "long", 1L);
  private static final Queue<String> IN_CLUSTER = new ConcurrentLinkedQueue<>();

  @AutoClose private static LocalStorm storm;

  @BeforeAll
  static void startStorm() throws Exception {
    storm = LocalStorm.start();
  }

  @Test
  void emitsAnchorsAcksAndFailsAreTheSame() throws Exception {
    Map<String, IRichBolt> bolts =
        Map.of(
            "basic", new BasicBoltExecutor(new FailsOddNumbers()),
            "observer", observer(),
            "ticking", acksOnTicks(),
            "batching", rejectsThree());
    List<String> inHarness = new ArrayList<>();
    TopologyBuilder topology = new TopologyBuilder();
    bolts.forEach((id, bolt) -> {
      inHarness.addAll(runInHarness(id, BoltHarness.of(bolt), bolt, BoltHarness::awaitSettled));
      declare(topology, id, bolt);
    });
    assertThat(inHarness).contains("basic failed 1", "ticking acked 0", "batching acked 3");

    assertSameInCluster(topology, CONFIG, inHarness);
  }

  @Test
  void windowsHoldTheSameTuplesAndAckTheSame() throws Exception {
    Map<String, BaseWindowedBolt> bolts =
        Map.of(
            "tumbling-count", new ShowsWindows().withTumblingWindow(Count.of(2)),
            "sliding-count", new ShowsWindows().withWindow(Count.of(3), Count.of(2)),
            "event-time", byEventTime().withTumblingWindow(millis(2_000)),
            "event-slide",
                byEventTime().withWindow(millis(3_000), millis(1_000)).withLag(millis(900)),
            "event-count", byEventTime().withWindow(Count.of(3), Count.of(2)),
            "arrival-time", new ShowsNewTuples().withWindow(millis(2_000), millis(500)));
    List<String> inHarness = new ArrayList<>();
    TopologyBuilder topology = new TopologyBuilder();
    bolts.forEach((id, bolt) -> {
      IRichBolt storms = new WindowedBoltExecutor(bolt);
      inHarness.addAll(
          runInHarness(id, BoltHarness.of(bolt), storms, it -> it.advance(ofSeconds(9))));
      declare(topology, id, storms);
    });
    assertThat(inHarness)
        .contains(
            "sliding-count emitted [[1, 2, 3]] to default with 3 anchors",
            "event-time emitted [[1, 2]] to default with 2 anchors",
            "arrival-time acked 5")
        .doesNotContain("tumbling-count acked 5");

    assertSameInCluster(topology, CONFIG, inHarness);
  }

  @Test
  void theSameCallsAreRefused() throws Exception {
    Map<String, Object> config = new HashMap<>(CONFIG);
    config.put(Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE, true);
    List<String> inHarness = new ArrayList<>();
    TopologyBuilder topology = new TopologyBuilder();
    calls()
        .forEach((id, call) -> {
          ScriptedBolt bolt = new ScriptedBolt(call).withDirectStream(DIRECT);
          BoltHarness harness =
              BoltHarness.of(bolt).config(config).input("n").subscribe(DIRECT).start();
          inHarness.add(id + outcome(() -> harness.send(0)));
          Script tries =
              (self, input) -> {
                if (input.getInteger(0) == 0) {
                  IN_CLUSTER.add(id + outcome(() -> call.run(self, input)));
                }
              };
          topology.setSpout(id + "-source", new Numbers(id));
          topology
              .setBolt(id, new ScriptedBolt(tries).withDirectStream(DIRECT))
              .shuffleGrouping(id + "-source");
          topology
              .setBolt(id + "-reader", new ScriptedBolt((self, input) -> {}))
              .shuffleGrouping(id)
              .directGrouping(id, DIRECT);
        });
    assertThat(inHarness).filteredOn(it -> it.endsWith("accepted")).hasSize(2);

    assertSameInCluster(topology, config, inHarness);
  }

  private static Map<String, Script> calls() {
    Map<String, Script> calls = new HashMap<>();
    calls.put("emit", (bolt, in) -> bolt.out.emit(new Values(1)));
    calls.put("direct", (bolt, in) -> bolt.out.emitDirect(reader(bolt), DIRECT, new Values(1)));
    calls.put("direct-on-plain", (bolt, in) -> bolt.out.emitDirect(reader(bolt), new Values(1)));
    calls.put("plain-on-direct", (bolt, in) -> bolt.out.emit(DIRECT, new Values(1)));
    calls.put("undeclared", (bolt, in) -> bolt.out.emit("other", new Values(1)));
    calls.put("too-many-values", (bolt, in) -> bolt.out.emit(new Values(1, 2)));
    calls.put("no-values", (bolt, in) -> bolt.out.emit(null));
    calls.put("null-anchor", (bolt, in) -> bolt.out.emit((Tuple) null, new Values(1)));
    calls.put("unregistered", (bolt, in) -> bolt.out.emit(new Values(new AtomicInteger())));
    calls.put("null-ack", (bolt, in) -> bolt.out.ack(null));
    calls.put("null-error", (bolt, in) -> bolt.out.reportError(null));
    calls.put("changed-input", (bolt, in) -> in.getValues().set(0, 1));
    calls.put("unknown-field", (bolt, in) -> in.getValueByField("other"));
    return calls;
  }

  private static int reader(ScriptedBolt bolt) {
    String id = bolt.context.getThisTargets().get(DIRECT).keySet().iterator().next();
    return bolt.context.getComponentTasks(id).get(0);
  }

  private static String outcome(ThrowingCallable call) {
    return catchThrowable(call) == null ? " is accepted" : " is refused";
  }

  private static void assertSameInCluster(
      TopologyBuilder topology, Map<String, Object> config, List<String> inHarness)
      throws Exception {
    IN_CLUSTER.clear();
    try (var _ = storm.submit("both", new HashMap<>(config), topology.createTopology())) {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> assertThat(IN_CLUSTER).containsExactlyInAnyOrderElementsOf(inHarness));
    }
  }

  private static List<String> runInHarness(
      String id, BoltHarness.Builder builder, IRichBolt bolt, Consumer<BoltHarness> finish) {
    builder.componentId(id).config(CONFIG).input(id + "-source", "default", new Fields("n"));
    streamsOf(bolt).forEach(builder::subscribe);
    try (BoltHarness harness = builder.start()) {
      for (int n = 0; n < TUPLES; n++) {
        harness.send(n);
      }
      harness.advance(ofSeconds(1));
      finish.accept(harness);
      List<String> events = new ArrayList<>();
      harness.acked().forEach(tuple -> events.add(id + " acked " + tuple.getValue(0)));
      harness.failed().forEach(tuple -> events.add(id + " failed " + tuple.getValue(0)));
      for (Emit emit : harness.emitted()) {
        events.add(emitted(id, emit.stream(), emit.values(), emit.anchors().size()));
      }
      return events;
    }
  }

  private static void declare(TopologyBuilder topology, String id, IRichBolt bolt) {
    ScriptedBolt recorder =
        new ScriptedBolt((self, in) -> {
          int roots = in.getMessageId().getAnchors().size();
          IN_CLUSTER.add(emitted(id, in.getSourceStreamId(), in.getValues(), roots));
          self.out.ack(in);
        });
    topology.setSpout(id + "-source", new Numbers(id));
    topology.setBolt(id, bolt).shuffleGrouping(id + "-source");
    var declarer = topology.setBolt(id + "-recorder", recorder);
    streamsOf(bolt).forEach(stream -> declarer.shuffleGrouping(id, stream));
  }

  private static String emitted(String id, String stream, List<Object> values, int anchors) {
    return "%s emitted %s to %s with %d anchors".formatted(id, values, stream, anchors);
  }

  private static Iterable<String> streamsOf(IRichBolt bolt) {
    OutputFieldsGetter declared = new OutputFieldsGetter();
    bolt.declareOutputFields(declared);
    return declared.getFieldsDeclaration().keySet();
  }

  /** Emits what it can see of its surroundings. Storm drops one of its own two settings. */
  private static IRichBolt observer() {
    return new ScriptedBolt(
            (bolt, input) -> {
              List<Object> seen =
                  List.of(
                      input.getSourceGlobalStreamId(),
                      input.getFields(),
                      bolt.config.get(Config.TOPOLOGY_NAME),
                      bolt.config.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS),
                      bolt.config.get(Config.TOPOLOGY_PRODUCER_BATCH_SIZE),
                      bolt.config.get("own"),
                      bolt.config.get("long").getClass(),
                      bolt.context.getThisTaskIndex(),
                      bolt.context.getThisSources().keySet(),
                      bolt.context.getThisTargets().keySet().stream().sorted().toList(),
                      bolt.out.emit("side", new Values(0)).size());
              bolt.out.emit(input, new Values(seen.toString()));
              bolt.out.ack(input);
            })
        .with("own", "kept")
        .with(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 7);
  }

  private static IRichBolt acksOnTicks() {
    ArrayList<Tuple> held = new ArrayList<>();
    return new ScriptedBolt(
            (bolt, input) -> {
              if (!TupleUtils.isTick(input)) {
                held.add(input);
              } else if (held.size() == TUPLES) {
                bolt.out.emit(held, new Values(input.getFields() + "=" + input.getValues()));
                held.forEach(bolt.out::ack);
                held.clear();
              }
            })
        .with(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
  }

  private static IRichBolt rejectsThree() {
    return BatchingBolt.of(
            batch -> {
              if (batch.stream().anyMatch(tuple -> tuple.getInteger(0) == 3)) {
                throw new IllegalArgumentException("three");
              }
            })
        .build();
  }

  private static BaseWindowedBolt byEventTime() {
    return new ShowsWindows()
        .withTimestampExtractor(tuple -> 10_000 + 1_000L * tuple.getInteger(0));
  }

  private static BaseWindowedBolt.Duration millis(int millis) {
    return BaseWindowedBolt.Duration.of(millis);
  }

  private static class ShowsWindows extends BaseWindowedBolt {
    transient OutputCollector collector;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void execute(TupleWindow window) {
      collector.emit(
          new Values(window.get().stream().map(it -> it.getValue(0)).toList().toString()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("window"));
    }
  }

  /** In Storm, chance decides where a window of time ends, but each tuple is new only once. */
  private static final class ShowsNewTuples extends ShowsWindows {
    @Override
    public void execute(TupleWindow window) {
      window.getNew().forEach(tuple -> collector.emit(tuple, tuple.getValues()));
    }
  }

  private static final class FailsOddNumbers extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      if (input.getInteger(0) % 2 == 1) {
        throw new FailedException();
      }
      collector.emit(new Values(input.getInteger(0) / 2));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("half"));
    }
  }

  private static final class Numbers extends BaseRichSpout {
    private final String boltId;
    private transient SpoutOutputCollector collector;
    private int next;

    Numbers(String boltId) {
      this.boltId = boltId;
    }

    @Override
    public void open(
        Map<String, Object> config, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
    }

    @Override
    public void nextTuple() {
      if (next < TUPLES) {
        collector.emit(new Values(next), next);
        next++;
      }
    }

    @Override
    public void ack(Object id) {
      IN_CLUSTER.add(boltId + " acked " + id);
    }

    @Override
    public void fail(Object id) {
      IN_CLUSTER.add(boltId + " failed " + id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }
}
