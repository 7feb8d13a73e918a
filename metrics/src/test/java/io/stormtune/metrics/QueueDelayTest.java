package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stormtune.internal.plan.Host;
import io.stormtune.metrics.internal.meter.MeasuringProbe;
import io.stormtune.metrics.internal.stamp.Stamps;
import io.stormtune.metrics.internal.stamp.UnstampedContext;
import io.stormtune.topology.TunedTopology;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.storm.Config;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.JavaObject;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.ThriftTopologyUtils;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class QueueDelayTest {
  private static final List<String> PLAIN = List.of("key");
  private static final List<String> STAMPED = List.of("key", Stamps.FIELD);

  private static TopologyBuilder chain() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Puppets.NumberSpout());
    builder
        .setBolt("first", new Puppets.ScriptedBolt(), 2)
        .setNumTasks(4)
        .shuffleGrouping("numbers");
    builder
        .setBolt("second", new Puppets.ScriptedBolt())
        .customGrouping("first", new Witnesses.Router());
    return builder;
  }

  @Test
  void stampsOnlyStreamsThatAreReceivedAndLeavesItsArgumentAlone() {
    StormTopology original = chain().createTopology();
    StormTopology untouched = original.deepCopy();

    StormTopology topology = QueueDelay.instrument(original);

    assertThat(original).isEqualTo(untouched);
    assertThat(fields(topology, "numbers")).isEqualTo(fields(topology, "first")).isEqualTo(STAMPED);
    assertThat(fields(topology, "second")).isEqualTo(PLAIN);
    assertThat(Utils.parseJson(topology.get_bolts().get("first").get_common().get_json_conf()))
        .containsEntry(Config.TOPOLOGY_TASKS, 4);
  }

  @Test
  void instrumentingTwiceChangesNothing() {
    StormTopology once = QueueDelay.instrument(chain().createTopology());

    StormTopology twice = QueueDelay.instrument(once);

    // A component that has been read and written again is the same, but its bytes are not.
    assertThat(twice)
        .usingRecursiveComparison()
        .withEqualsForType(
            (one, other) -> sameContents(contents(one), contents(other)), ComponentObject.class)
        .withEqualsForType(ComponentCommon::equals, ComponentCommon.class)
        .withEqualsForType(ByteBuffer::equals, ByteBuffer.class)
        .isEqualTo(once);
  }

  private static boolean sameContents(Host.Contents one, Host.Contents other) {
    return one.component().getClass() == other.component().getClass()
        && one.plugins().equals(other.plugins());
  }

  @Test
  void theBuilderAndMeasuringLeaveOneWrapperInAnyOrder() {
    UnaryOperator<StormTopology> tune =
        topology -> TunedTopology.of("orders", topology, new Config()).build().stormTopology();
    StormTopology plain = chain().createTopology();
    TopologyBuilder byHand = new TopologyBuilder();
    byHand.setSpout("numbers", LatencyStampingSpout.wrap(new Puppets.NumberSpout()));
    byHand
        .setBolt("first", LatencyStampingBolt.wrap(new Puppets.ScriptedBolt()))
        .shuffleGrouping("numbers");

    for (StormTopology topology :
        List.of(
            QueueDelay.instrument(plain),
            QueueDelay.instrument(tune.apply(plain)),
            tune.apply(QueueDelay.instrument(plain)),
            QueueDelay.instrument(tune.apply(byHand.createTopology())))) {
      Host.Contents spout = contents(topology.get_spouts().get("numbers").get_spout_object());
      Host.Contents bolt = contents(topology.get_bolts().get("first").get_bolt_object());

      assertThat(spout.component()).isExactlyInstanceOf(Puppets.NumberSpout.class);
      assertThat(bolt.component()).isExactlyInstanceOf(Puppets.ScriptedBolt.class);
      assertThat(bolt.plugins()).filteredOn(MeasuringProbe.class::isInstance).hasSize(1);
      assertThat(fields(topology, "numbers")).isEqualTo(STAMPED);
    }
  }

  private static Host.Contents contents(ComponentObject object) {
    return ((Host) Utils.getSetComponentObject(object)).contents();
  }

  @Test
  void aBoltThatOnlyAWorkerCanCreateIsLeftAloneAndGetsNoStamps() {
    StormTopology original = chain().createTopology();
    original
        .get_bolts()
        .get("second")
        .set_bolt_object(
            ComponentObject.java_object(new JavaObject("com.example.Remote", List.of())));

    StormTopology topology = QueueDelay.instrument(original);

    assertThat(topology.get_bolts().get("second")).isEqualTo(original.get_bolts().get("second"));
    assertThat(fields(topology, "first")).isEqualTo(PLAIN);
    assertThat(fields(topology, "numbers")).isEqualTo(STAMPED);
  }

  @Test
  void aGroupingThatOnlyAWorkerCanCreateGetsNoStamps() {
    StormTopology original = chain().createTopology();
    original
        .get_bolts()
        .get("second")
        .get_common()
        .get_inputs()
        .values()
        .forEach(grouping ->
            grouping.set_custom_object(new JavaObject("com.example.Router", List.of())));

    assertThat(fields(QueueDelay.instrument(original), "first")).isEqualTo(PLAIN);
  }

  @Test
  void anUnwrappedReceiverOfAStampedStreamIsRefusedUnlessInstrumented() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", LatencyStampingSpout.wrap(new Puppets.NumberSpout()));
    builder.setBolt("work", new Puppets.ScriptedBolt()).shuffleGrouping("numbers");
    StormTopology topology = builder.createTopology();

    assertThatThrownBy(() -> open(topology))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("stream 'default' from 'numbers' to 'work'", "Wrap 'work' too");
    assertThat(firstEmit(QueueDelay.instrument(topology))).hasSize(2);
  }

  @Test
  void aCustomGroupingThatWouldSeeAStampIsRefusedUnlessInstrumented() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", LatencyStampingSpout.wrap(new Puppets.NumberSpout()));
    builder
        .setBolt("work", LatencyStampingBolt.wrap(new Puppets.ScriptedBolt()))
        .customGrouping("numbers", new Witnesses.Router());
    StormTopology topology = builder.createTopology();

    assertThatThrownBy(() -> open(topology))
        .hasMessageContainingAll("custom grouping", "QueueDelay.instrument");
    assertThat(firstEmit(QueueDelay.instrument(topology))).hasSize(2);
  }

  @Test
  void aWrappedReceiverOfAnUnstampedStreamRecordsItsOwnTimesOnceHoweverOftenItIsWrapped() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Puppets.NumberSpout());
    builder
        .setBolt(
            "work", LatencyStampingBolt.wrap(LatencyStampingBolt.wrap(new Puppets.ScriptedBolt())))
        .shuffleGrouping("numbers");
    FakeWorker worker = new FakeWorker(builder.createTopology());
    FakeWorker.Task task = worker.task("work", 0);
    List<Object> seen = new ArrayList<>();
    Puppets.script(task, (tuple, collector) -> seen.addAll(tuple.getValues()));

    task.prepare(new LastCall()).execute(worker.task("numbers", 0).tuple(List.of(7L)));

    assertThat(seen).containsExactly(7L);
    assertThat(task.histograms())
        .containsOnlyKeys(
            "stormtune.execute-micros.numbers:default",
            "stormtune.time-to-ack-micros.numbers:default");
    assertThat(task.snapshot("execute-micros.numbers:default").size()).isEqualTo(1);
  }

  /** A method that a later Storm adds to the context would otherwise act on an empty copy. */
  @Test
  void theContextForWrappedCodeAnswersEveryGetterAsTheRealOneDoes() throws Exception {
    TopologyContext real = new FakeWorker(chain().createTopology()).task("first", 1).context;
    TopologyContext unstamped = UnstampedContext.of(real);

    for (Method method : TopologyContext.class.getMethods()) {
      if (method.getName().startsWith("get")
          && method.getParameterCount() == 0
          && method.getDeclaringClass() != Object.class) {
        assertThat(method.invoke(unstamped)).as(method.getName()).isEqualTo(method.invoke(real));
      } else if (method.getName().startsWith("register")
          && !method.toString().matches(".*I(Reducer|Combiner).*")) {
        assertThat(
                UnstampedContext.class
                    .getMethod(method.getName(), method.getParameterTypes())
                    .getDeclaringClass())
            .as(method.getName())
            .isEqualTo(UnstampedContext.class);
      }
    }
  }

  private static void open(StormTopology topology) {
    new FakeWorker(topology).task("numbers", 0).open(new LastCall());
  }

  private static List<Object> firstEmit(StormTopology topology) {
    LastCall collector = new LastCall();
    new FakeWorker(topology).task("numbers", 0).open(collector).nextTuple();
    return collector.values;
  }

  private static List<String> fields(StormTopology topology, String component) {
    return ThriftTopologyUtils.getComponentCommon(topology, component)
        .get_streams()
        .get("default")
        .get_output_fields();
  }
}
