package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Snapshot;
import io.stormtune.batch.TaskClock;
import io.stormtune.metrics.internal.meter.SampleCourier;
import io.stormtune.metrics.internal.meter.TaskSample;
import io.stormtune.metrics.internal.stamp.UnstampedContext;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.spout.ISpout;
import org.apache.storm.task.IBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The arithmetic of the wrappers, on set clocks. */
class MeasurementTest {
  private static final String DELAY = "queue-delay-micros.local.numbers:default";
  private static final long MILLI = 1_000_000;

  private final LastCall emitted = new LastCall();
  private final LastCall settled = new LastCall();
  private FakeWorker.Task sender;
  private FakeWorker.Task receiver;
  private ISpout spout;
  private IBolt bolt;
  private SampleCourier courier;

  private static FakeWorker worker(IRichBolt bolt) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Puppets.NumberSpout());
    builder.setBolt("work", bolt).shuffleGrouping("numbers");
    return new FakeWorker(QueueDelay.instrument(builder.createTopology()));
  }

  @BeforeEach
  void start() {
    start(worker(new Puppets.ScriptedBolt()));
  }

  private void start(FakeWorker worker) {
    courier = SampleCourier.of(worker.start(() -> 0));
    sender = worker.task("numbers", 0);
    receiver = worker.task("work", 0);
    Puppets.script(receiver, (tuple, collector) -> collector.ack(tuple));
    spout = sender.open(emitted);
    bolt = receiver.prepare(settled);
  }

  /** Executes a tuple now that was emitted {@code nanos} ago. */
  private Tuple deliverAfter(long nanos) {
    sender.clock.set(receiver.clock.nanoTime() - nanos);
    spout.nextTuple();
    Tuple tuple = sender.tuple(emitted.values);
    bolt.execute(tuple);
    return tuple;
  }

  @Test
  void oneStallAmongTwentyThousandIsTheMaximumAndPercentilesAreThoseOfTheDelays() {
    Random random = new Random(1);
    long[] delays = new long[20_000];
    for (int i = 0; i < delays.length; i++) {
      delays[i] = i == 7_777 ? 700 * MILLI : (long) (300_000 * Math.exp(random.nextGaussian()));
      receiver.clock.advance(Duration.ofMillis(1));
      deliverAfter(delays[i]);
    }
    Arrays.sort(delays);

    Snapshot snapshot = receiver.snapshot(DELAY);
    assertThat(snapshot.size()).isEqualTo(20_000);
    assertThat(snapshot.getMax()).isCloseTo(700_000, withinPercentage(1));
    assertThat(snapshot.getMean())
        .isCloseTo(Arrays.stream(delays).average().orElseThrow() / 1e3, withinPercentage(1));
    for (int rank : new int[] {10_000, 15_000, 19_000, 19_800, 19_980}) {
      assertThat(snapshot.getValue(rank / 20_000.0))
          .isCloseTo(delays[rank - 1] / 1e3, withinPercentage(1));
    }
  }

  @Test
  void theMaximumShowsOneLongWaitAmongAMillion() {
    for (int i = 0; i < 1_000_000; i++) {
      deliverAfter(i == 123 ? 500 * MILLI : 20_000);
    }

    assertThat(receiver.snapshot(DELAY).getMax()).isCloseTo(500_000, withinPercentage(1));
    assertThat(receiver.snapshot(DELAY).get999thPercentile()).isEqualTo(20);
  }

  @Test
  void fiveTuplesAMinuteAreReportedWheneverTheyAreRead() {
    for (int i = 0; i < 25; i++) {
      deliverAfter(40 * MILLI);
      receiver.clock.advance(Duration.ofSeconds(12));

      assertThat(receiver.snapshot(DELAY).getMedian()).isCloseTo(40_000, withinPercentage(1));
      assertThat(receiver.snapshot(DELAY).size()).isGreaterThanOrEqualTo(Math.min(i + 1, 5));
    }
  }

  @Test
  void neitherTheReportNorAReaderTakesValuesFromOtherReaders() {
    deliverAfter(MILLI);
    receiver.snapshot(DELAY);

    assertThat(firstInput(receiver.sample()).localDelay().count()).isEqualTo(1);
    assertThat(firstInput(receiver.sample()).localDelay().count()).isZero();
    assertThat(receiver.snapshot(DELAY).size()).isEqualTo(1);
  }

  @Test
  void aBoltThatStormDoesNotAskInTimeSendsItsSampleUnasked() {
    List<TaskSample> samples = new ArrayList<>();
    settled.unaskedSamples =
        (task, sample) -> {
          if (task.srcComponentId.equals("work")) {
            samples.add(sample);
          }
        };

    for (int second = 1; second <= 50; second++) {
      receiver.clock.advance(Duration.ofSeconds(1));
      deliverAfter(MILLI);
      courier.patrol();
      if (second == 10) {
        receiver.sample();
      }
    }

    assertThat(samples)
        .extracting(sample -> firstInput(sample).localDelay().count())
        .containsExactly(13L, 13L, 13L);
  }

  @Test
  void anAckFromAnotherThreadIsTimedAndReachesStormAsItsOwnTuple() throws Exception {
    List<Runnable> acks = new ArrayList<>();
    Puppets.script(
        receiver,
        (tuple, collector) -> {
          receiver.clock.advance(Duration.ofMillis(3));
          acks.add(() -> collector.ack(tuple));
        });
    Tuple delivered = deliverAfter(MILLI);
    receiver.clock.advance(Duration.ofMillis(47));
    CompletableFuture.runAsync(acks.get(0)).get();

    assertThat(settled.acked).isSameAs(delivered);
    assertThat(receiver.snapshot("execute-micros.numbers:default").getMax())
        .isCloseTo(3_000, withinPercentage(1));
    assertThat(receiver.snapshot("time-to-ack-micros.numbers:default").getMax())
        .isCloseTo(50_000, withinPercentage(1));
  }

  @Test
  void emitsFromSeveralThreadsAreCountedExactly() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Puppets.NumberSpout());
    builder.setBolt("work", new Puppets.ScriptedBolt()).shuffleGrouping("numbers");
    builder.setBolt("next", new Puppets.ScriptedBolt()).shuffleGrouping("work");
    start(new FakeWorker(QueueDelay.instrument(builder.createTopology())));
    Puppets.script(
        receiver,
        (tuple, collector) -> {
          Runnable emits =
              () -> IntStream.range(0, 500_000).forEach(n -> collector.emit(new Values(n)));
          List<CompletableFuture<Void>> others =
              Stream.generate(
                      () -> CompletableFuture.runAsync(emits, task -> new Thread(task).start()))
                  .limit(3)
                  .toList();
          emits.run();
          others.forEach(CompletableFuture::join);
        });

    deliverAfter(MILLI);

    assertThat(receiver.sample().emitted()).isEqualTo(Map.of("default", 2_000_000L));
  }

  /** On the system's clock, where quick calls share their readings. */
  @Test
  void rareStallsAmongVeryQuickCallsAreTimed() {
    FakeWorker worker = worker(new Puppets.ScriptedBolt());
    sender = worker.task("numbers", 0);
    receiver = worker.task("work", 0);
    sender.context.setTaskData(TaskClock.TASK_DATA_KEY, TaskClock.SYSTEM);
    receiver.context.setTaskData(TaskClock.TASK_DATA_KEY, TaskClock.SYSTEM);
    Puppets.script(
        receiver,
        (tuple, collector) -> {
          if (tuple.getLong(0) % 30_001 == 30_000) {
            Utils.sleep(150);
          }
          collector.emit(new Values(0));
          collector.ack(tuple);
        });
    spout = sender.open(emitted);
    bolt = receiver.prepare(settled);
    List<Tuple> backlog = new ArrayList<>();
    for (int i = 0; i < 6 * 30_001; i++) {
      spout.nextTuple();
      backlog.add(sender.tuple(emitted.values));
    }

    backlog.forEach(bolt::execute);

    TaskSample.Input input = firstInput(receiver.sample());
    assertThat(input.execute().countAtLeast(145_000)).isGreaterThanOrEqualTo(6);
    assertThat(List.of(input.execute().count(), input.timeToAck().count(), input.delay().count()))
        .containsOnly(6 * 30_001L);
    assertThat(input.negativeDelays()).isZero();
  }

  @Test
  void aTupleThatIsNeverAckedIsNotRetained() {
    Puppets.script(receiver, (tuple, collector) -> {});
    WeakReference<Tuple> forgotten = new WeakReference<>(deliverAfter(MILLI));

    await()
        .until(() -> {
          System.gc();
          return forgotten.get() == null;
        });
    assertThat(receiver.snapshot(DELAY).size()).isEqualTo(1);
  }

  @Test
  void failuresAndTimeoutsAreCountedApartAndTheSpoutGetsItsOwnIds() {
    List<Object> ids = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      spout.nextTuple();
      ids.add(emitted.messageId);
    }
    sender.clock.advance(Duration.ofSeconds(2));
    spout.ack(ids.get(0));
    assertThat(Puppets.heard(sender)).isEqualTo("ack 0");
    spout.fail(ids.get(1));
    spout.fail(ids.get(2));
    sender.clock.advance(Duration.ofSeconds(30));
    spout.fail(ids.get(3));

    assertThat(Puppets.heard(sender)).isEqualTo("fail 3");
    assertThat(sender.count("failed")).isEqualTo(2);
    assertThat(sender.count("timed-out")).isEqualTo(1);
    assertThat(sender.snapshot("complete-latency-micros").getMax())
        .isCloseTo(2_000_000, withinPercentage(1));
  }

  @Test
  void delaysFromOtherWorkersAreKeptApartAndNegativeOnesAreCounted() {
    start(worker(new Puppets.ScriptedBolt()).without("numbers"));
    deliverAfter(5 * MILLI);
    deliverAfter(-2 * MILLI);

    assertThat(receiver.histograms()).doesNotContainKey("stormtune." + DELAY);
    assertThat(receiver.snapshot("queue-delay-micros.remote.numbers:default").size()).isEqualTo(2);
    assertThat(receiver.count("negative-delays.numbers:default")).isEqualTo(1);
  }

  @Test
  void aReadingFromBeforeTheEmitIsTakenAgainAndIsNoSignOfClocksThatDiffer() {
    deliverAfter(MILLI);
    spout.nextTuple();
    Tuple tuple = sender.tuple(emitted.values);
    receiver.clock.lagOnce(Duration.ofMillis(2));

    bolt.execute(tuple);

    assertThat(receiver.count("negative-delays.numbers:default")).isZero();
    assertThat(receiver.snapshot(DELAY).getMin()).isCloseTo(1_000, withinPercentage(1));
  }

  @Test
  void aMultilangBoltsWaitGoesOnUntilItsProcessIsFree() {
    start(worker(new Puppets.ScriptedShellBolt()));
    List<Runnable> acks = new ArrayList<>();
    Puppets.script(receiver, (tuple, collector) -> acks.add(() -> collector.ack(tuple)));
    for (int i = 0; i < 3; i++) {
      deliverAfter(MILLI);
    }
    for (Runnable ack : acks) {
      receiver.clock.advance(Duration.ofMillis(100));
      ack.run();
    }

    assertThat(receiver.snapshot(DELAY).getMax()).isCloseTo(1_000, withinPercentage(1));
    assertThat(receiver.snapshot("queue-delay-micros.multilang.numbers:default").getMax())
        .isCloseTo(201_000, withinPercentage(1));
    assertThat(receiver.snapshot("execute-micros.numbers:default").getMean())
        .isCloseTo(100_000, withinPercentage(1));
  }

  @Test
  void aBoltMayAddToItsValuesAsItCanOnACluster() {
    List<Object> seen = new ArrayList<>();
    Puppets.script(
        receiver,
        (tuple, collector) -> {
          tuple.getValues().add("mine");
          seen.add(tuple.getValues());
        });
    deliverAfter(MILLI);
    spout.nextTuple();
    bolt.execute(sender.tuple(new ArrayList<>(emitted.values))); // As Kryo delivers it.

    assertThat(seen).containsExactly(List.of(0L, "mine"), List.of(1L, "mine"));
  }

  @Test
  void aKafkaSpoutsPartitionsAreReadFromTheMetricsThatItRegisters() {
    UnstampedContext context = UnstampedContext.of(sender.context);
    Gauge<Long> gauge = () -> 0L;
    context.registerMetricSet(
        "kafkaOffset",
        () ->
            Map.of(
                "orders/partition_0/spoutLag",
                gauge,
                "orders/partition_0/latestTimeOffset",
                gauge,
                "orders/partition_12/spoutLag",
                gauge,
                "orders/totalSpoutLag",
                gauge));

    assertThat(context.kafkaPartitions()).isEqualTo(2);
  }

  private static TaskSample.Input firstInput(TaskSample sample) {
    return ((TaskSample.BoltWork) sample.work()).inputs().get(0);
  }
}
