package io.stormtune.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.internal.waiting.CalmBackPressure;
import io.stormtune.internal.waiting.CalmWait;
import io.stormtune.topology.Parts.Numbers;
import io.stormtune.topology.Parts.Relay;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.scheduler.resource.ResourceAwareScheduler;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;

class TunedTopologyTest {
  private final Tally tally = new Tally();
  private final Numbers eventSpout = new Numbers(tally, 0);
  private final Relay parseBolt = new Relay(tally, 1);
  private final Relay countBolt = new Relay(tally, 1);

  @Test
  void nimbusAcceptsWhatIsDeclared() throws Exception {
    TunedTopology topology =
        TunedTopology.named("views")
            .workers(2)
            .spout("events", eventSpout, 20)
            .bolt("parse", parseBolt, 40)
            .from("events")
            .bolt("count", countBolt, 4)
            .from("parse", new Fields("n"))
            .build();

    StormTopology asRun =
        StormCommon.systemTopology(
            StormDefaults.under(topology.config()), topology.stormTopology());
    assertThat(asRun.get_bolts().get("parse").get_common().get_parallelism_hint()).isEqualTo(40);
    assertThat(input(asRun, "count", "parse").get_fields()).containsExactly("n");
    assertThat(topology.config()).containsEntry(Config.TOPOLOGY_WORKERS, 2);
  }

  @Test
  void anExistingTopologyKeepsAllButItsShufflesAndIsNotChanged() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("events", eventSpout);
    builder.setBolt("shuffled", parseBolt).shuffleGrouping("events");
    builder.setBolt("local", parseBolt).localOrShuffleGrouping("events");
    builder.setBolt("keyed", parseBolt).fieldsGrouping("events", new Fields("n"));
    builder.setBolt("partial", parseBolt).partialKeyGrouping("events", new Fields("n"));
    builder.setBolt("all", parseBolt).allGrouping("events");
    builder.setBolt("global", parseBolt).globalGrouping("events");
    StormTopology existing = builder.createTopology();
    StormTopology untouched = existing.deepCopy();
    Config config = new Config();
    config.setNumWorkers(3);

    TunedTopology topology = TunedTopology.of("views", existing, config).build();

    StormTopology tuned = topology.stormTopology();
    assertThat(List.of("shuffled", "local"))
        .allMatch(bolt -> input(tuned, bolt, "events").is_set_custom_serialized());
    assertThat(List.of("keyed", "partial", "all", "global"))
        .allMatch(bolt -> input(tuned, bolt, "events").equals(input(existing, bolt, "events")));
    assertThat(topology.config()).containsEntry(Config.TOPOLOGY_WORKERS, 3);
    assertThat(existing).isEqualTo(untouched);
    assertThat(config).hasSize(1);
  }

  @Test
  void tasksResourcesAndSettingsGoToTheComponentDeclaredLast() {
    StormTopology topology =
        simple()
            .tasks(8)
            .resources(50, 256)
            .componentSetting("my.key", "x")
            .build()
            .stormTopology();

    Bolt parse = topology.get_bolts().get("parse");
    assertThat(StormCommon.componentConf(parse))
        .containsEntry(Config.TOPOLOGY_TASKS, 8)
        .containsEntry("my.key", "x")
        .containsKeys(
            Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT,
            Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB);
    assertThat(StormCommon.componentConf(topology.get_spouts().get("events")))
        .doesNotContainKeys("my.key", Config.TOPOLOGY_TASKS);
  }

  @Test
  void theHeapIsSetWhereverStormReadsIt() {
    TunedTopology topology =
        simple().workerHeapMegabytes(2_048).set(Config.TOPOLOGY_WORKER_CHILDOPTS, "-ea").build();

    assertThat(topology.config())
        .containsEntry(Config.WORKER_HEAP_MEMORY_MB, 2_048)
        .containsEntry(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB, 2_048)
        .containsEntry(Config.TOPOLOGY_WORKER_CHILDOPTS, "-ea -Xmx2048m");
    assertThat(topology.explain()).contains("A worker takes 2112 MB");
  }

  @Test
  void underTheResourceAwareSchedulerAWorkerTakesNoHeapThatIsNotReserved() {
    TunedTopology topology =
        simple()
            .workerHeapMegabytes(2_048)
            .set(DaemonConfig.STORM_SCHEDULER, ResourceAwareScheduler.class.getName())
            .build();

    assertThat(topology.config())
        .containsEntry(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB, 2_048)
        .doesNotContainKey(Config.TOPOLOGY_WORKER_CHILDOPTS);
    assertThat(topology.explain()).contains("what its executors reserve");
  }

  @Test
  void theUsersSettingsWinOverOurs() {
    assertThat(simple().build().config())
        .containsEntry(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, CalmWait.class.getName());
    assertThat(simple().set(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 5).build().config())
        .doesNotContainKey(Config.TOPOLOGY_BOLT_WAIT_STRATEGY);
    assertThat(simple().build().config())
        .containsEntry(
            Config.TOPOLOGY_BACKPRESSURE_WAIT_STRATEGY, CalmBackPressure.class.getName());
    assertThat(simple().set(Config.TOPOLOGY_BACKPRESSURE_WAIT_PARK_MICROSEC, 5).build().config())
        .doesNotContainKey(Config.TOPOLOGY_BACKPRESSURE_WAIT_STRATEGY);
    assertThat(simple().set(Config.TOPOLOGY_STATS_SAMPLE_RATE, 1.0).build().config())
        .containsEntry(Config.TOPOLOGY_STATS_SAMPLE_RATE, 1.0);
  }

  @Test
  void explainGivesEachChangeWithItsReasonButNoSecret() {
    String text =
        simple()
            .workers(1)
            .messageTimeout(Duration.ofMinutes(1))
            .set("db.password", "hunter2")
            .set("store", "redis://user:hunter2@host")
            .build()
            .explain();

    assertThat(text)
        .contains("topology.message.timeout.secs = 60 (Storm: 30)\n    set by you")
        .contains("an idle bolt sleeps")
        .contains("bolt 'parse' gets shortest-queue routing from 'events'")
        .contains("spout 'events' has an adaptive pending limit")
        .contains("db.password = (hidden)")
        .doesNotContain("hunter2", Config.TOPOLOGY_WORKERS);
  }

  @Test
  void explainSaysWhyASpoutHasNoAdaptiveLimit() {
    String none = "spout 'events' has no adaptive pending limit: ";

    assertThat(simple().maxSpoutPending(9).build().explain()).contains(none + "you set a fixed");
    assertThat(simple().ackers(0).build().explain()).contains(none + "without ackers");
    assertThat(simple().bolt("state", new Parts.Stateful(), 1).from("parse").build().explain())
        .contains(none + "bolt 'state' is windowed or stateful");
    assertThat(
            simple()
                .bolt("window", new Parts.Windows(tally).withTumblingWindow(Count.of(5)), 1)
                .from("parse")
                .spout("unrelated", eventSpout, 1)
                .build()
                .explain())
        .contains(none + "bolt 'window'", "spout 'unrelated' has an adaptive pending limit");
  }

  @Test
  void whatIsHandedOutIsACopy() {
    TunedTopology topology = simple().configure(c -> c.registerSerialization(Map.class)).build();

    topology.stormTopology().get_bolts().clear();
    topology.config().registerSerialization(List.class);

    assertThat(topology.stormTopology().get_bolts()).containsKey("parse");
    assertThat(topology.config())
        .containsEntry(Config.TOPOLOGY_KRYO_REGISTER, List.of(Map.class.getName()));
  }

  private TunedTopologyBuilder simple() {
    return TunedTopology.named("views")
        .spout("events", eventSpout, 1)
        .bolt("parse", parseBolt, 2)
        .from("events");
  }

  private static Grouping input(StormTopology topology, String bolt, String source) {
    return topology
        .get_bolts()
        .get(bolt)
        .get_common()
        .get_inputs()
        .get(new GlobalStreamId(source, "default"));
  }
}
