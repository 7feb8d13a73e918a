package io.stormtune.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.stormtune.topology.Parts.Numbers;
import io.stormtune.topology.Parts.Relay;
import java.time.Duration;
import org.apache.storm.Config;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Test;

class MistakesTest {
  private final Tally tally = new Tally();
  private final Relay relay = new Relay(tally, 1);

  private static final class Connected extends Relay {
    final Thread connection = new Thread();

    Connected() {
      super(new Tally(), 1);
    }
  }

  @Test
  void anUnknownSourceStreamOrFieldIsNamedWithTheChoices() {
    refuses(bolt().from("numbres"), "bolt 'b'", "'numbres'", "[b, numbers]");
    refuses(bolt().from("numbers", "nope"), "bolt 'b'", "'nope'", "[default, direct, other]");
    refuses(bolt().from("numbers", "other", new Fields("n")), "bolt 'b'", "field 'n'", "[m]");
    refuses(
        bolt().from("numbers", new PartialKeyGrouping(new Fields("x"))), "bolt 'b'", "x", "[n]");
  }

  @Test
  void inputsMustMakeSense() {
    refuses(bolt(), "bolt 'b' has no input", "from(");
    refuses(spout().from("numbers"), "spout 'numbers' cannot have an input");
    refuses(bolt().from("numbers", "direct"), "bolt 'b'", "directGrouping");
    refuses(bolt().from("numbers").from("numbers", new Fields("n")), "bolt 'b'", "twice");
    refuses(TunedTopology.named("t"), "no spout");
    assertThatIllegalStateException().isThrownBy(() -> TunedTopology.named("t").from("numbers"));
  }

  @Test
  void idsMustBeUniqueAndAllowed() {
    refuses(spout().bolt("numbers", relay, 1).from("numbers"), "bolt 'numbers' repeats an id");
    refuses(spout().bolt("__b", relay, 1).from("numbers"), "bolt '__b'", "another id");
    refuses(TunedTopology.named("a/b"), "a/b");
  }

  @Test
  void anUnserializableComponentIsNamedWithItsField() {
    refuses(spout().bolt("b", new Connected(), 1).from("numbers"), "bolt 'b'", "'connection'");
  }

  @Test
  void aLambdaThatCapturesTooMuchIsNamed() {
    Thread connection = new Thread();

    refuses(
        spout().bolt("b", (Tuple tuple) -> connection.interrupt(), 1).from("numbers"),
        "bolt 'b'",
        "captures a java.lang.Thread");
  }

  @Test
  void anExistingTopologyIsCheckedTooAndTakesNoNewComponents() {
    TopologyBuilder plain = new TopologyBuilder();
    plain.setSpout("numbers", new Numbers(tally, 0));
    plain.setBolt("b", relay).fieldsGrouping("numbers", new Fields("x"));
    TunedTopologyBuilder existing = TunedTopology.of("t", plain.createTopology(), new Config());

    refuses(existing, "bolt 'b'", "field 'x'");
    assertThatIllegalStateException()
        .isThrownBy(() -> existing.bolt("c", relay, 1))
        .withMessageContaining("bolt 'c'");
  }

  @Test
  void aConflictDoesNotPrintASecret() {
    assertThatIllegalArgumentException()
        .isThrownBy(spout().set("db.password", "hunter2").set("db.password", "hunter3")::build)
        .withMessageContaining("db.password")
        .withMessageNotContaining("hunter");
  }

  @Test
  void sizesMustBePositive() {
    refuses(spout().bolt("b", relay, 0).from("numbers"), "bolt 'b'", "at least 1, but has 0");
    refuses(spout().bolt("b", relay, 3).tasks(2).from("numbers"), "bolt 'b'", "2 tasks");
    refuses(spout().workers(0), "TOPOLOGY_WORKERS");
    refuses(spout().ackers(-1), "TOPOLOGY_ACKER_EXECUTORS");
    refuses(spout().maxSpoutPending(0), "TOPOLOGY_MAX_SPOUT_PENDING");
    refuses(spout().messageTimeout(Duration.ofMillis(1_500)), "whole number of seconds");
  }

  @Test
  void settingsMustNotConflict() {
    refuses(spout().ackers(0).maxSpoutPending(5), "without ackers");
    refuses(spout().workers(2).set(Config.TOPOLOGY_WORKERS, 3), "set twice, to 2 and to 3");
    refuses(spout().workers(2).configure(config -> config.setNumWorkers(3)), "set twice");
    refuses(
        spout().workerHeapMegabytes(512).set(Config.TOPOLOGY_WORKER_CHILDOPTS, "-Xmx1g"), "-Xmx");
    refuses(spout().resources(10, 2_000), "spout 'numbers'", "raise workerHeapMegabytes");
    refuses(spout().workerHeapMegabytes(64), "spout 'numbers' asks for 128 MB");
  }

  @Test
  void aWindowMustFitTheTimeoutAndThePendingLimit() {
    BaseWindowedBolt minutes =
        new Parts.Windows(tally).withTumblingWindow(BaseWindowedBolt.Duration.minutes(1));
    BaseWindowedBolt hundreds =
        new Parts.Windows(tally).withTumblingWindow(BaseWindowedBolt.Count.of(100));

    refuses(spout().bolt("w", minutes, 1).from("numbers"), "bolt 'w'", "raise messageTimeout");
    refuses(
        spout().bolt("w", hundreds, 1).from("numbers").maxSpoutPending(50),
        "bolt 'w'",
        "maxSpoutPending");
  }

  @Test
  void settingsThatCouldNotTakeEffectAreRefused() {
    refuses(spout().componentSetting(Config.TOPOLOGY_WORKERS, 2), "spout 'numbers'", "ignores");
    refuses(spout().set("my.timeout", Duration.ZERO), "my.timeout", "JSON");
  }

  @Test
  void aKeyThatANewerStormAddedMayBeSetOnAComponent() {
    String added = "topology.tuple.compression.enable";

    assertThat(SettingChecks.isIgnoredOnAComponent(added, true)).isFalse();
    assertThat(SettingChecks.isIgnoredOnAComponent(Config.TOPOLOGY_TUPLE_SERIALIZER, true))
        .isTrue();
    assertThat(SettingChecks.isIgnoredOnAComponent("nimbus.newer.key", true)).isTrue();
  }

  @Test
  void aTopologyIsNotTunedTwice() {
    TunedTopology tuned = bolt().from("numbers").build();

    refuses(TunedTopology.of("t", tuned.stormTopology(), tuned.config()), "tuned already");
  }

  private TunedTopologyBuilder spout() {
    return TunedTopology.named("t").spout("numbers", new Numbers(tally, 0), 1);
  }

  private TunedTopologyBuilder bolt() {
    return spout().bolt("b", relay, 1);
  }

  private static void refuses(TunedTopologyBuilder builder, String... parts) {
    assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContainingAll(parts);
  }
}
