package io.stormtune.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.batch.BatchingBolt;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.Parts.Numbers;
import io.stormtune.topology.Parts.Relay;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.Property;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TunedClusterTest {
  private static LocalStorm storm;

  private final Tally tally = new Tally();

  @BeforeAll
  static void startStorm() throws Exception {
    storm = LocalStorm.start();
  }

  @AfterAll
  static void closeStorm() throws Exception {
    storm.close();
  }

  @Test
  void oneSpoutTaskFeedsTheBoltsOfThreeWorkersEvenly() throws Exception {
    runUntil(
        TunedTopology.named("three-workers")
            .workers(3)
            .spout("numbers", new Numbers(tally, 3_000), 1)
            .bolt("first", new Relay(tally, 1), 2)
            .from("numbers")
            .bolt("second", new Relay(tally, 1), 3)
            .from("first"),
        () -> tally.get("acked") == 3_000);

    Map<String, Long> counts = tally.startingWith("second:");
    assertThat(counts.keySet().stream().map(name -> name.split(":")[1]).distinct()).hasSize(3);
    assertThat(counts.values()).allSatisfy(count -> assertThat(count).isBetween(850L, 1_150L));
  }

  @Test
  void aRebalanceBringsNewExecutorsAndWorkersIntoUse() throws Exception {
    TunedTopology topology =
        TunedTopology.named("rebalanced")
            .spout("numbers", new Numbers(tally, 2_000), 1)
            .bolt("relay", new Relay(tally, 1), 1)
            .tasks(4)
            .from("numbers")
            .build();
    try (var running = submit(topology)) {
      await(() -> tally.get("acked") == 2_000);
      RebalanceOptions options = new RebalanceOptions();
      options.set_wait_secs(0);
      options.set_num_workers(2);
      options.put_to_num_executors("relay", 4);
      storm.cluster().rebalance(topology.name(), options);
      await(() -> tally.get("acked") >= 3_900);
    }

    assertThat(tally.startingWith("relay:").keySet().stream().map(n -> n.split(":")[1]).distinct())
        .hasSizeGreaterThan(1);
  }

  @Test
  void aSpoutFarFasterThanItsBoltCausesNoTimeout() throws Exception {
    runUntil(
        TunedTopology.named("slow-bolt")
            .spout("numbers", new Numbers(tally, Long.MAX_VALUE), 1)
            .bolt("slow", (Tuple tuple) -> Utils.sleep(50), 2)
            .from("numbers"),
        () -> tally.get("acked") >= 150);

    // 40 tuples a second, and 30 s until a timeout.
    assertThat(tally.get("peak")).isLessThan(40 * 30 / 2);
    assertThat(tally.get("failed")).isZero();
  }

  @Test
  void aBoltThatAcksOnlyEveryThousandTuplesKeepsFlowing() throws Exception {
    runUntil(
        TunedTopology.named("batches")
            .spout("numbers", new Numbers(tally, Long.MAX_VALUE), 1)
            .bolt("batch", new Relay(tally, 1_000), 2)
            .from("numbers"),
        () -> tally.get("acked") >= 100_000);

    assertThat(tally.get("failed")).isZero();
  }

  @Test
  void aBoltThatFlushesFromItsOwnThreadGetsFullBatchesAndTheLimitIsAMetric() throws Exception {
    Tally counts = tally;
    BatchingBolt store =
        BatchingBolt.of(
                batch -> {
                  counts.raise("batch", batch.size());
                  Thread.sleep(5);
                })
            .flushSize(1_000)
            .flushInterval(Duration.ofMillis(200))
            .build();
    runUntil(
        TunedTopology.named("store")
            .spout("numbers", new Numbers(tally, Long.MAX_VALUE), 1)
            .bolt("store", store, 2)
            .from("numbers"),
        () -> tally.get("acked") >= 100_000 && tally.get("batch") >= 1_000);

    assertThat(tally.get("limit")).isGreaterThanOrEqualTo(1_000);
    assertThat(tally.get("failed")).isZero();
  }

  @Test
  void everyGroupingAndKindOfBoltGetsItsTuples() throws Exception {
    Relay relay = new Relay(tally, 1);
    runUntil(
        TunedTopology.named("groupings")
            .workers(2)
            .workerHook(new Parts.Hook(tally))
            .spout("numbers", new Numbers(tally, 100), 1)
            .bolt("lambda", (tuple, out) -> out.emit(tuple.getValues()), 2, "n")
            .from("numbers")
            .bolt("split", new Parts.Splitter(), 2)
            .from("lambda")
            .bolt("two-inputs", relay, 2)
            .from("split", "named")
            .from("numbers", new Fields("n"))
            .bolt("custom", relay, 2)
            .from("split", "named", new PartialKeyGrouping(new Fields("n")))
            .bolt("direct", relay, 2)
            .inputs(in -> in.directGrouping("split", "chosen"))
            .bolt("all", relay, 2)
            .inputs(in -> in.allGrouping("numbers"))
            .bolt("global", relay, 2)
            .inputs(in -> in.globalGrouping("numbers")),
        () -> tally.get("acked") == 100);

    assertThat(tally.get("workers")).isEqualTo(2);
    assertThat(total("two-inputs:")).isEqualTo(200);
    assertThat(total("custom:")).isEqualTo(100);
    assertThat(tally.startingWith("direct:").values()).containsExactly(100L);
    assertThat(tally.startingWith("all:").values()).containsExactly(100L, 100L);
    assertThat(tally.startingWith("global:").values()).containsExactly(100L);
  }

  @Test
  void aTaskThatFailsFastGetsAnEvenShareAndIsReported() throws Exception {
    List<String> warnings = warningsOf("host.BoltCollector");
    runUntil(
        TunedTopology.named("broken")
            .maxSpoutPending(20)
            .spout("numbers", new Numbers(tally, 1_000), 1)
            .bolt("call", new Parts.OneBrokenTask(tally), 4)
            .from("numbers"),
        () -> tally.get("acked") + tally.get("failed") == 1_000);

    assertThat(tally.get("failed")).isBetween(10L, 300L);
    assertThat(tally.get("gauge")).isOne();
    assertThat(warnings).singleElement().asString().contains("Task call:");
  }

  @Test
  void aSpoutWithoutMessageIdsIsNotThrottledAndIsToldOnce() throws Exception {
    Tally counts = tally;
    List<String> warnings = warningsOf("pacing.Pacer");
    runUntil(
        TunedTopology.named("no-ids")
            .spout(
                "ones",
                () -> {
                  counts.add("emitted", 1);
                  return 1;
                },
                1)
            .bolt("stuck", (Tuple tuple) -> Utils.sleep(100), 1)
            .from("ones"),
        () -> tally.get("emitted") >= 20_000);

    assertThat(warnings).singleElement().asString().contains("'ones'", "without message ids");
  }

  @Test
  void windowedAndStatefulBoltsGetAllTheTuplesThatTheyHold() throws Exception {
    runUntil(
        TunedTopology.named("holding")
            .spout("numbers", new Numbers(tally, 4_000), 1)
            // One task keeps the order, so that both windowed bolts release the same tuples first.
            .bolt("relay", new Relay(tally, 1), 1)
            .from("numbers")
            .bolt("window", new Parts.Windows(tally).withTumblingWindow(Count.of(2_000)), 1)
            .from("relay")
            .bolt("state", new Parts.Stateful(), 2)
            .from("relay", new Fields("n"))
            .bolt(
                "both",
                new Parts.StatefulWindows(tally)
                    .withTumblingWindow(Count.of(1_000))
                    .withMessageIdField("n"),
                1)
            .from("numbers"),
        () ->
            tally.get("acked") >= 2_000
                && tally.get("windows") == 2
                && tally.get("stateful windows") >= 3);

    assertThat(tally.get("peak")).isGreaterThanOrEqualTo(2_000);
    assertThat(tally.get("failed")).isZero();
  }

  @Test
  void aMultilangTaskCountsAsBusyUntilItAcks() throws Exception {
    // Were it counted only during execute, the stuck task would soon hold all ten.
    runUntil(
        TunedTopology.named("multilang")
            .maxSpoutPending(10)
            .spout("numbers", new Numbers(tally, Long.MAX_VALUE), 1)
            .bolt("python", new Parts.PythonThatDropsTuples(Integer.MAX_VALUE), 2)
            .from("numbers"),
        () -> tally.get("acked") >= 500 || tally.get("failed") > 0);

    assertThat(tally.get("failed")).isZero();
  }

  @Test
  void aMultilangTaskThatDroppedATupleGetsItsShareAgain() throws Exception {
    runUntil(
        TunedTopology.named("forgetful")
            .maxSpoutPending(1)
            .messageTimeout(Duration.ofSeconds(2))
            .spout("numbers", new Numbers(tally, Long.MAX_VALUE), 1)
            .bolt("python", new Parts.PythonThatDropsTuples(1), 2)
            .from("numbers"),
        () -> tally.get("failed") > 0 && tally.get("acked") >= 500);

    assertThat(tally.startingWith("sent to").values()).hasSize(2).allMatch(sent -> sent > 100);
  }

  @Test
  void aHundredBoltsWithoutInputHardlyEverWake() throws Exception {
    TunedTopology topology =
        TunedTopology.named("idle")
            .spout("numbers", new Numbers(tally, 1), 1)
            .bolt("idle", new Relay(tally, 1), 100)
            .from("numbers")
            .build();
    try (var running = submit(topology)) {
      await(() -> tally.get("acked") == 1);
      // Under Storm's own strategy, each of them wakes nearly a thousand times a second.
      await(() -> {
        long before = sleepsOfIdleBolts();
        Thread.sleep(1_000);
        return sleepsOfIdleBolts() - before < 100 * 50;
      });
    }
  }

  private static long sleepsOfIdleBolts() {
    List<ThreadInfo> executors =
        Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, 0))
            .filter(thread -> thread.getThreadName().contains("-idle-executor["))
            .toList();
    assertThat(executors).hasSize(100);
    return executors.stream().mapToLong(ThreadInfo::getWaitedCount).sum();
  }

  private long total(String prefix) {
    return tally.startingWith(prefix).values().stream().mapToLong(Long::longValue).sum();
  }

  private static List<String> warningsOf(String internalClass) {
    List<String> warnings = new CopyOnWriteArrayList<>();
    Appender appender =
        new AbstractAppender(internalClass, null, null, true, Property.EMPTY_ARRAY) {
          @Override
          public void append(LogEvent event) {
            warnings.add(event.getMessage().getFormattedMessage());
          }
        };
    appender.start();
    String name = "io.stormtune.internal." + internalClass;
    Configurator.setLevel(name, Level.WARN);
    ((Logger) LogManager.getLogger(name)).addAppender(appender);
    return warnings;
  }

  private static void runUntil(TunedTopologyBuilder builder, Callable<Boolean> done)
      throws Exception {
    try (var running = submit(builder.build())) {
      await(done);
    }
  }

  private static LocalStorm.Running submit(TunedTopology topology) throws Exception {
    return storm.submit(topology.name(), topology.config(), topology.stormTopology());
  }

  private static void await(Callable<Boolean> done) {
    Awaitility.await().atMost(Duration.ofMinutes(2)).until(done);
  }
}
