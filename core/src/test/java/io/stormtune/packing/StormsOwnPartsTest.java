package io.stormtune.packing;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.storm.Config;
import org.apache.storm.Testing;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FixedTuple;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.testing.MockedSources;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Multilang, checkpointed state and Storm's test helpers all work on a packed topology. */
@Tag("slow")
class StormsOwnPartsTest extends WithStorm {
  private static final int MESSAGES = 2_000;
  private static final List<Long> ALL = LongStream.range(0, MESSAGES).boxed().toList();

  @ParameterizedTest(name = "packed: {0}, mocked sources: {1}")
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void completeTopologyCapturesEachTuple(boolean packed, boolean mocked) throws Exception {
    List<Values> input = List.of(new Values("a"), new Values("b"), new Values("c"));
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "source",
        mocked
            ? Scripted.spout(new Scripted.Numbers(1))
            : new FixedTupleSpout(input, Scripted.FIELDS));
    builder.setBolt("first", Scripted.forwarding(), 2).shuffleGrouping("source");
    builder.setBolt("second", Scripted.forwarding(), 2).fieldsGrouping("first", Scripted.FIELDS);
    TunedTopologyBuilder tuning = TunedTopology.of("complete", builder.createTopology(), config(2));
    TunedTopology tuned = (packed ? tuning.packed() : tuning).build();
    CompleteTopologyParam run = new CompleteTopologyParam();
    run.setStormConf(tuned.config());
    run.setTimeoutMs(60_000);
    if (mocked) {
      MockedSources sources = new MockedSources();
      sources.addMockData("source", input.toArray(Values[]::new));
      run.setMockedSources(sources);
    }

    Map<String, List<FixedTuple>> captured =
        Testing.completeTopology(storm.cluster(), tuned.stormTopology(), run);

    assertThat(captured).containsOnlyKeys("source", "first", "second");
    assertThat(captured.values())
        .allSatisfy(tuples ->
            assertThat(tuples)
                .map(tuple -> tuple.stream + tuple.values)
                .containsExactlyInAnyOrder("default[a]", "default[b]", "default[c]"));
  }

  @Test
  void aPythonBoltAcksAndFailsEachTupleAndLearnsWhereItsEmitsWent() throws Exception {
    Scripted.Numbers source = new Scripted.Numbers(MESSAGES);
    Queue<Long> arrived = new ConcurrentLinkedQueue<>();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", Scripted.spout(source));
    builder.setBolt("python", new FailsEveryTenth(), 2).shuffleGrouping("source");
    Scripted.Execute failsEverySeventh =
        (input, collector) -> {
          long n = ((Number) input.getValue(0)).longValue();
          arrived.add(n);
          if (n % 7 == 0) {
            collector.fail(input);
          } else {
            collector.ack(input);
          }
        };
    builder.setBolt("last", Scripted.bolt(failsEverySeventh), 2).shuffleGrouping("python");

    TunedTopology packed = submitPacked(config(2), builder);

    eventually().until(() -> source.acked.get() + source.fails.size() == MESSAGES);
    assertThat(source.fails.keySet())
        .containsExactlyInAnyOrderElementsOf(
            ALL.stream().filter(n -> n % 10 == 0 || n % 7 == 0).toList());
    assertThat(arrived)
        .containsExactlyInAnyOrderElementsOf(ALL.stream().filter(n -> n % 10 != 0).toList());
    assertThat(packed.explain()).doesNotContain("is not packed");
  }

  /** The checkpoints pass through the packed branch too, and acks wait for them. */
  @Test
  void aStatefulBoltIsLeftAloneBesideAPackedBranch() throws Exception {
    Scripted.Numbers toState = new Scripted.Numbers(MESSAGES);
    Scripted.Numbers toBranch = new Scripted.Numbers(MESSAGES);
    AtomicLong arrived = new AtomicLong();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("to-state", Scripted.spout(toState));
    builder.setSpout("to-branch", Scripted.spout(toBranch));
    builder.setBolt("state", new Remembers(), 2).shuffleGrouping("to-state");
    builder
        .setBolt("merge", Scripted.forwarding(), 2)
        .shuffleGrouping("state")
        .shuffleGrouping("to-branch");
    Scripted.Execute failsOne =
        (input, collector) -> {
          arrived.incrementAndGet();
          if (input.getLong(0) == 7) {
            collector.fail(input);
          } else {
            collector.ack(input);
          }
        };
    builder.setBolt("last", Scripted.bolt(failsOne), 2).shuffleGrouping("merge");
    Config config = config(2);
    config.setMessageTimeoutSecs(300);
    config.registerSerialization(CheckPointState.Action.class); // Storm does not do this itself.

    TunedTopology packed = submitPacked(config, builder);

    for (Scripted.Numbers source : List.of(toState, toBranch)) {
      eventually().untilAsserted(() -> assertThat(source.acked).hasValue(MESSAGES - 1));
      eventually().untilAsserted(() -> assertThat(source.fails).containsOnlyKeys(7L));
    }
    assertThat(arrived).hasValue(2 * MESSAGES);
    assertThat(packed.explain())
        .contains("from 'to-state' to 'state' is not packed")
        .contains("from 'merge' to 'last' is packed");
  }

  private static final class Remembers extends BaseStatefulBolt<KeyValueState<String, Long>> {
    private transient KeyValueState<String, Long> state;
    private transient OutputCollector collector;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void initState(KeyValueState<String, Long> state) {
      this.state = state;
    }

    @Override
    public void execute(Tuple input) {
      state.put("latest", input.getLong(0));
      collector.emit(input, input.getValues());
      collector.ack(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(Scripted.FIELDS);
    }
  }

  /** Acks a tuple only once Storm has answered that its child went to one task of "last". */
  private static final class FailsEveryTenth extends ShellBolt implements IRichBolt {
    private static final String PROGRAM =
        """
        import collections, json, os, sys
        def send(**message):
            print(json.dumps(message), "end", sep="\\n", flush=True)
        unanswered = collections.deque()
        for line in sys.stdin:
            if line == "end\\n":
                continue
            message = json.loads(line)
            if isinstance(message, list):
                right = [components[str(task)] for task in message] == ["last"]
                send(command="ack" if right else "fail", id=unanswered.popleft())
            elif "pidDir" in message:
                components = message["context"]["task->component"]
                send(pid=os.getpid())
            elif message["stream"] == "__heartbeat":
                send(command="sync")
            elif message["tuple"][0] % 10 == 0:
                send(command="fail", id=message["id"])
            else:
                unanswered.append(message["id"])
                send(command="emit", anchors=[message["id"]], tuple=message["tuple"])
        """;

    FailsEveryTenth() {
      super("python3", "-c", PROGRAM);
      changeChildCWD(false);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(Scripted.FIELDS);
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of();
    }
  }
}
