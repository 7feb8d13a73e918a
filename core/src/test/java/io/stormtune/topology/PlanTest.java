package io.stormtune.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.internal.host.Hosts;
import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.Host;
import io.stormtune.internal.plan.TopologyPlan;
import io.stormtune.topology.Parts.Numbers;
import io.stormtune.topology.Parts.Relay;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.JavaObject;
import org.apache.storm.generated.ShellComponent;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Debug;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

/** What the plan makes of a topology, and what the packing pass decides from that. */
class PlanTest {
  private final Tally tally = new Tally();

  @Test
  void aKindIsSeenThroughStormsWrappersAndOurs() {
    StormTopology tuned = TunedTopology.of("t", everyKind(), Map.of()).build().stormTopology();

    for (StormTopology topology : List.of(everyKind(), tuned)) {
      assertThat(
              TopologyPlan.of(topology, Map.of()).components().stream()
                  .collect(Collectors.toMap(Component::id, Component::kind)))
          .containsEntry("relay", ComponentKind.PLAIN)
          .containsEntry("window", ComponentKind.WINDOWED)
          .containsEntry("state", ComponentKind.STATEFUL)
          .containsEntry("shell", ComponentKind.MULTILANG)
          .containsEntry("named", ComponentKind.OPAQUE);
    }
  }

  @Test
  void anyNumberOfPlansLeaveOneHostAndOneWorkerHook() {
    StormTopology topology = chain().build().stormTopology();

    Hosts.install(TopologyPlan.of(topology, Map.of()));

    Object host = Utils.getSetComponentObject(topology.get_bolts().get("last").get_bolt_object());
    assertThat(((Host) host).contents().component()).isInstanceOf(Relay.class);
    assertThat(topology.get_worker_hooks()).hasSize(1);
  }

  @Test
  void explainNamesEachEdgeThatIsLeftAloneAndWhy() {
    StormTopology existing = everyKind();
    Config config = new Config();

    TunedTopology topology = TunedTopology.of("views", existing, config).packed().build();

    assertThat(topology.explain())
        .contains("from 'free' to 'window' is packed", "from 'free' to 'shell' is packed")
        .contains(
            "from 'bound' to 'relay' is not packed: it leads to bolt 'state', which has state")
        .contains("from 'relay' to 'state' is not packed: it leads to bolt 'state'")
        .contains("from 'other' to 'named' is not packed: it leads to bolt 'named', which can only")
        .contains("from 'other' to 'beside' is not packed: it leads to bolt 'named'")
        .contains("from 'beside' to 'after' is not packed: no input of bolt 'beside' is packed");
  }

  @Test
  void tridentAndEventLoggersAreLeftAlone() {
    TridentTopology trident = new TridentTopology();
    trident
        .newStream("words", new FixedBatchSpout(new Fields("word"), 1))
        .shuffle()
        .each(new Fields("word"), new Debug());

    assertThat(TunedTopology.of("t", trident.build(), Map.of()).packed().build().explain())
        .contains("is part of Trident")
        .doesNotContain("' is packed");
    assertThat(chain().set(Config.TOPOLOGY_EVENTLOGGER_EXECUTORS, 1).packed().build().explain())
        .contains("no edge is packed: event loggers are on");
  }

  @Test
  void packingTurnsStormsOwnBatchesOffAndSaysSo() {
    TunedTopologyBuilder builder = chain().set(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 100);
    assertThat(builder.build().config()).containsEntry(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 100);

    TunedTopology packed = builder.packed().build();

    assertThat(packed.config()).containsEntry(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 1);
    assertThat(packed.explain()).contains("topology.producer.batch.size is set back to 1");
  }

  @Test
  void theChannelLeavesTheUsersTasksTheirNumbers() throws Exception {
    TunedTopology one = chain().ackers(1).packed().build();
    TunedTopology three = chain().ackers(1).workers(3).packed().build();

    assertThat(tasksOf(three)).containsAllEntriesOf(tasksOf(one)).hasSize(tasksOf(one).size() + 3);
  }

  private static Map<Integer, String> tasksOf(TunedTopology tuned) throws Exception {
    StormTopology topology = tuned.stormTopology();
    // Nimbus fills in the number of tasks.
    for (String id : List.of("numbers", "first", "last")) {
      StormCommon.getComponentCommon(StormCommon.allComponents(topology).get(id))
          .set_json_conf("{\"topology.tasks\": 2}");
    }
    return StormCommon.stormTaskInfo(topology, StormDefaults.under(tuned.config()));
  }

  private TunedTopologyBuilder chain() {
    return TunedTopology.named("t")
        .spout("numbers", new Numbers(tally, 0), 1)
        .bolt("first", new Relay(tally, 1), 1)
        .from("numbers")
        .bolt("last", new Relay(tally, 1), 1)
        .from("first");
  }

  private StormTopology everyKind() {
    TopologyBuilder builder = new TopologyBuilder();
    List.of("free", "bound", "other").forEach(id -> builder.setSpout(id, new Numbers(tally, 0)));
    builder
        .setBolt("window", new Parts.Windows(tally).withTumblingWindow(Count.of(5)))
        .shuffleGrouping("free");
    builder.setBolt("shell", new Relay(tally, 1)).shuffleGrouping("free");
    builder.setBolt("relay", new Relay(tally, 1)).shuffleGrouping("bound");
    builder.setBolt("state", new Parts.Stateful()).shuffleGrouping("relay");
    builder.setBolt("named", new Relay(tally, 1)).shuffleGrouping("other");
    builder.setBolt("beside", new Relay(tally, 1)).shuffleGrouping("other");
    builder.setBolt("after", new Relay(tally, 1)).shuffleGrouping("beside");
    StormTopology topology = builder.createTopology();
    topology
        .get_bolts()
        .get("shell")
        .set_bolt_object(ComponentObject.shell(new ShellComponent("python3", "bolt.py")));
    topology
        .get_bolts()
        .get("named")
        .set_bolt_object(ComponentObject.java_object(new JavaObject("a.B", List.of())));
    return topology;
  }
}
