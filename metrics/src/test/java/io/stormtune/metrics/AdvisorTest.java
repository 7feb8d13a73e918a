package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Advisor;
import io.stormtune.metrics.internal.advice.Cause;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.GroupingKind;
import io.stormtune.metrics.internal.aggregate.Observation;
import io.stormtune.metrics.internal.aggregate.ReportSchedule;
import io.stormtune.metrics.internal.aggregate.SampleWindow;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import io.stormtune.metrics.internal.meter.Distribution;
import io.stormtune.metrics.internal.meter.TaskSample;
import io.stormtune.metrics.internal.meter.WorkerReading;
import io.stormtune.metrics.internal.render.ReportPage;
import io.stormtune.metrics.internal.render.ReportText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.IntCountsHistogram;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.topology.SpoutDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Test;

/** Advice on figures that are given outright. */
class AdvisorTest {
  private static final Figures.Recurring NEVER = new Figures.Recurring(0, 0, 0, 0);
  private static final Figures.Worker CALM = worker(6700, 0.5, 0.01, 0.3);

  private Figures.Spout spout = spout(20_000, 0, 2, 0, List.of(0));
  private List<Figures.Bolt> bolts = List.of(bolt("parse", "events", 4, 4, 160, 160, 5_000));
  private List<Figures.Worker> workers = List.of(CALM);
  private double seconds = 60;
  private TopologyLayout.Resources resources;

  @Test
  void aBoltAfterTheBottleneckIsSizedForWhatWillReachItAndOneCommandChangesBoth() {
    bolts =
        List.of(
            bolt("parse", "events", 12, 2, 400, 200, 9_000_000),
            bolt("store", "parse", 16, 4, 200, 200, 5_000));

    Report report = report();

    assertThat(report.advice())
        .extracting(Advice::cause)
        .containsExactly(Cause.TOO_FEW_TASKS, Cause.NEXT_BOTTLENECK);
    assertThat(report.bottleneck()).isEqualTo("parse");
    assertThat(report.command()).isEqualTo("storm rebalance orders -e parse=6 -e store=8");
  }

  @Test
  void aRebalanceIsOfferedOnlyWhereThereAreTasksToSpread() {
    bolts = List.of(bolt("parse", "events", 6, 2, 400, 200, 9_000_000));
    assertThat(report().command()).isEqualTo("storm rebalance orders -e parse=6");

    bolts = List.of(bolt("parse", "events", 2, 2, 400, 200, 9_000_000));
    assertThat(report().command()).isNull();
    assertThat(only(Cause.TOO_FEW_TASKS).change())
        .startsWith("Submit it again with a parallelism of 6");
  }

  @Test
  void inputFarBeyondTheBoltMayBeABacklog() {
    bolts = List.of(bolt("parse", "events", 2, 2, 4_000, 200, 9_000_000));

    assertThat(only(Cause.TOO_FEW_TASKS).change()).contains("passing backlog");
  }

  @Test
  void aCycleDoesNotTrapTheSizingOrTheDrawing() {
    bolts = List.of(bolt("a", "b", 4, 4, 160, 160, 5_000), bolt("b", "a", 4, 4, 160, 160, 5_000));

    assertThat(ReportPage.of(report())).contains("No problem found", "from a", "from b");
  }

  @Test
  void aPendingLimitThrottlesIfItIsReachedWhileBoltsAreIdle() {
    spout = spout(20_000, 0, 3.8, 4, List.of(0));

    assertThat(only(Cause.PENDING_LIMIT).change()).contains("topology.max.spout.pending to 9");
  }

  @Test
  void aPendingLimitIsNotBlamedForABusyBolt() {
    spout = spout(2_000_000, 0, 990, 1_000, List.of(0));
    bolts = List.of(bolt("parse", "events", 4, 4, 400, 400, 2_000_000));

    assertThat(only(Cause.TOO_FEW_TASKS).change()).contains("held back");
  }

  @Test
  void noBoltIsToldToShrinkWhileAnotherSetsThePaceOfTheSpouts() {
    bolts =
        List.of(
            bolt("parse", "events", 4, 4, 400, 400, 2_000_000),
            bolt("store", "parse", 64, 64, 400, 400, 100));

    assertThat(only(Cause.TOO_FEW_TASKS).change()).contains("held back");
  }

  @Test
  void aTimeoutIsTooNearAtHalf() {
    spout = spout(20_000_000, 0, 3_200, 0, List.of(0));

    assertThat(only(Cause.TIMEOUT_NEAR).change())
        .containsPattern("topology.message.timeout.secs to 6\\d");
  }

  @Test
  void timeoutsAmongQuickAcksPointAtAMissingAck() {
    spout = spout(20_000, 12, 2, 0, List.of(0));

    assertThat(only(Cause.TIMEOUT_NEAR).change()).contains("does not ack");
  }

  @Test
  void kafkaTasksShouldDivideThePartitions() {
    spout = spout(20_000, 0, 2, 0, List.of(1, 1, 1, 0, 0));
    assertThat(only(Cause.KAFKA_PARTITIONS).parallelism()).isEqualTo(3);

    spout = spout(20_000, 0, 2, 0, List.of(2, 2, 1, 1));
    assertThat(only(Cause.KAFKA_PARTITIONS).parallelism()).isEqualTo(6);

    spout = spout(20_000, 0, 2, 0, List.of(3, 3));
    assertThat(report().advice()).isEmpty();
  }

  @Test
  void aWorkerShortOfHeapCallsForMoreWorkers() {
    workers = List.of(CALM, worker(6701, 0.5, 0.3, 0.92));

    assertThat(only(Cause.WORKER_HEAP).subject()).isEqualTo("host:6701");
    assertThat(report().command()).isEqualTo("storm rebalance orders -n 4");
  }

  @Test
  void workersShareTheirHostsCoresAndAreShortOnlyIfTuplesWait() {
    workers = List.of(worker(6700, 1.9, 0, 0.3), worker(6701, 2, 0, 0.3));
    assertThat(report().advice()).isEmpty();

    bolts = List.of(bolt("parse", "events", 4, 4, 160, 160, 300_000));
    assertThat(only(Cause.WORKER_CPU).workers()).isEqualTo(4);
  }

  @Test
  void heapAndCpuAgreeOnOneNumberOfWorkers() {
    workers = List.of(worker(6700, 1.9, 0, 0.3), worker(6701, 2, 0.2, 0.55));
    bolts = List.of(bolt("parse", "events", 4, 4, 160, 160, 300_000));

    assertThat(report().advice()).extracting(Advice::workers).containsExactly(4, 4);
  }

  @Test
  void theResourceAwareSchedulerIsToldToReserveMoreAndNeverANumberOfWorkers() {
    resources = new TopologyLayout.Resources(128, 10, 768, false);
    workers = List.of(worker(6700, 1.9, 0, 0.3), worker(6701, 2, 0.3, 0.9));
    bolts = List.of(bolt("parse", "events", 4, 4, 160, 160, 300_000));

    assertThat(report().command()).isNull();
    assertThat(report().advice())
        .extracting(Advice::settings)
        .containsExactly(
            Map.of(
                "topology.component.resources.onheap.memory.mb",
                231L,
                "topology.worker.max.heap.size.mb",
                1383L),
            Map.of("topology.component.cpu.pcore.percent", 130L));
  }

  @Test
  void theSchedulerIsKnownByItsSettingOrElseByDeclaredResources() {
    TopologyBuilder builder = new TopologyBuilder();
    SpoutDeclarer numbers = builder.setSpout("numbers", new Puppets.NumberSpout());
    String scheduler = "org.apache.storm.scheduler.";

    assertThat(resourcesOf(builder, null)).isNull();
    assertThat(resourcesOf(builder, scheduler + "resource.ResourceAwareScheduler"))
        .isEqualTo(new TopologyLayout.Resources(128, 10, 768, false));
    numbers.setMemoryLoad(256);
    assertThat(resourcesOf(builder, null).declared()).isTrue();
    assertThat(resourcesOf(builder, scheduler + "DefaultScheduler")).isNull();
  }

  private static TopologyLayout.Resources resourcesOf(TopologyBuilder builder, String scheduler) {
    FakeWorker worker = new FakeWorker(builder.createTopology());
    worker.conf.put("storm.scheduler", scheduler);
    return TopologyLayout.of(worker.conf, worker.task("numbers", 0).context).resources();
  }

  @Test
  void aFewSecondsAreTooLittleData() {
    bolts = List.of(bolt("parse", "events", 2, 2, 400, 200, 9_000_000));
    seconds = 3;

    assertThat(report().status()).isEqualTo(Report.Status.TOO_LITTLE_DATA);
    assertThat(report().advice()).isEmpty();
  }

  @Test
  void tasksThatSendNothingForAWholeWindowAreNamedAndHistoryIsBounded() {
    TopologyLayout layout =
        new TopologyLayout(
            "orders",
            List.of(member("work", false, List.of(3, 4))),
            List.of(
                new TopologyLayout.Subscription(
                    "events", "default", "work", GroupingKind.SHUFFLE, List.of())),
            30,
            32_768,
            null);
    Instant now = Instant.EPOCH;
    SampleWindow window =
        new ReportSchedule(Duration.ofSeconds(30)).open(layout, now.minusSeconds(5));
    assertThat(Advisor.report(window.observe(now), now).advice()).isEmpty();

    Distribution one = times(1_000, 1);
    TaskSample.Input input =
        new TaskSample.Input(
            "events", "default", one, Distribution.EMPTY, Distribution.EMPTY, 0, one, one);
    TaskSample.Runs none = new TaskSample.Runs(0, 0, 0);
    TaskSample sample =
        new TaskSample(
            3,
            10_000_000_000L,
            Map.of(),
            new TaskSample.BoltWork(
                1_000_000,
                new TaskSample.Outcomes(1, 0, 0, 0, null),
                none,
                none,
                null,
                null,
                List.of(input)),
            WorkerReading.now());
    for (int i = 0; i < 1_000; i++) {
      now = now.plusSeconds(10);
      window.add(new IMetricsConsumer.TaskInfo("host", 6700, "work", 3, 0, 10), sample, now);
    }

    Report report = Advisor.report(window.observe(now), now);
    assertThat(ReportText.of(report)).contains("Silent tasks: 'work'", "the first is task 4");
    assertThat(report.figures().bolts().get(0).delay().count()).isEqualTo(7);
    assertThat(report.figures().bolts().get(0).history()).hasSize(SampleWindow.HISTORY_POINTS + 1);
  }

  private Report report() {
    List<TopologyLayout.Member> members =
        new ArrayList<>(List.of(member("events", true, List.of())));
    bolts.forEach(bolt -> members.add(member(bolt.id(), false, List.of())));
    TopologyLayout layout = new TopologyLayout("orders", members, List.of(), 30, 32_768, resources);
    Figures figures = new Figures(seconds, List.of(spout), bolts, workers, List.of());
    return Advisor.report(new Observation(layout, figures, figures, figures), Instant.EPOCH);
  }

  private TopologyLayout.Member member(String id, boolean spout, List<Integer> tasks) {
    Set<String> all = bolts.stream().map(Figures.Bolt::id).collect(Collectors.toSet());
    return new TopologyLayout.Member(id, spout, ComponentKind.PLAIN, true, tasks, false, 0, all);
  }

  private Advice only(Cause cause) {
    assertThat(report().advice())
        .as(ReportText.of(report()))
        .extracting(Advice::cause)
        .containsExactly(cause);
    return report().advice().get(0);
  }

  private static Figures.Spout spout(
      long latencyMicros, long timedOut, double inFlight, int limit, List<Integer> partitions) {
    return new Figures.Spout(
        "events",
        partitions.size(),
        List.of(),
        160,
        times(latencyMicros, 1_000),
        0,
        timedOut,
        inFlight,
        (long) inFlight,
        limit,
        false,
        limit > 0 && inFlight >= 0.9 * limit ? 1 : 0,
        null,
        partitions);
  }

  /** Returns a bolt that takes 10 ms for each tuple. */
  private static Figures.Bolt bolt(
      String id,
      String source,
      int tasks,
      int executors,
      double offered,
      double rate,
      long delayMicros) {
    Distribution delay = times(delayMicros, 1_000);
    Distribution service = times(10_000, 1_000);
    Figures.Edge edge =
        new Figures.Edge(
            source,
            "default",
            GroupingKind.SHUFFLE,
            List.of(),
            offered,
            rate,
            delay,
            delay,
            Distribution.EMPTY,
            0,
            service,
            service);
    List<Figures.Task> each =
        IntStream.range(0, tasks)
            .mapToObj(task ->
                new Figures.Task(
                    task,
                    task % executors,
                    "host:6700",
                    60,
                    1_000,
                    rate / tasks,
                    rate / tasks / 100,
                    rate / executors / 100,
                    0,
                    10_000,
                    delayMicros))
            .toList();
    return new Figures.Bolt(
        id,
        ComponentKind.PLAIN,
        tasks,
        executors,
        List.of(),
        1_000,
        0,
        null,
        delay,
        service,
        service,
        new Figures.Held(0, 0, true, 10_000, 10_000),
        NEVER,
        NEVER,
        null,
        null,
        List.of(edge),
        each,
        List.of());
  }

  private static Figures.Worker worker(
      int port, double coresUsed, double gcShare, double liveHeapShare) {
    return new Figures.Worker("host", port, port, 4, coresUsed, gcShare, liveHeapShare, 768 << 20);
  }

  private static Distribution times(long micros, int count) {
    IntCountsHistogram histogram = new IntCountsHistogram(Distribution.DIGITS);
    histogram.recordValueWithCount(micros, count);
    return Distribution.of(histogram);
  }
}
