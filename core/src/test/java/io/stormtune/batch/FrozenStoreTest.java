package io.stormtune.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testing.BoltHarness;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the tasks of one worker hold, and how they end, while their store does not answer. */
@Tag("slow")
class FrozenStoreTest {
  /** Every tuple holds this one, so that the test itself needs no heap. */
  private static final byte[] BODY = new byte[100_000];

  private static final BatchWriter FROZEN = batch -> new CountDownLatch(1).await();

  record Page(String url, byte[] body) {}

  @Test
  void aTaskHoldsTwoBatchesOfBytesThoughTheyHideInRecords() throws InterruptedException {
    List<BoltHarness> task = start(1, BatchingBolt.of(FROZEN).maxBatchBytes(1_000_000));

    assertThat(heldBytes(task, () -> new Page("/", BODY))).isBetween(1_000_000L, 2_200_000L);
  }

  @Test
  void manyTasksTogetherHoldAQuarterOfTheHeap() throws InterruptedException {
    long heap = Runtime.getRuntime().maxMemory();
    List<BoltHarness> tasks = start(8, BatchingBolt.of(FROZEN).maxBatchBytes(heap / 8));

    assertThat(heldBytes(tasks, () -> BODY)).isBetween(heap / 9, heap / 4 + 24L * BODY.length);
  }

  @Test
  void frozenTasksShareTwoSecondsAndAHealthyOneStillWritesItsLastBatch() {
    List<BoltHarness> frozen = start(8, BatchingBolt.of(FROZEN));
    BoltHarness healthy = start(1, BatchingBolt.of(batch -> Thread.sleep(500))).get(0);
    frozen.forEach(task -> task.send(1));
    healthy.send(1);

    long start = System.nanoTime();
    frozen.forEach(BoltHarness::close);
    healthy.close();

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(3));
    assertThat(healthy.acked()).hasSize(1);
  }

  private static List<BoltHarness> start(int tasks, BatchingBolt.Builder bolt) {
    return Stream.generate(BoltHarness.of(bolt.build()).input("value")::start)
        .limit(tasks)
        .toList();
  }

  /** Feeds the tasks until all of them block, and closes them. */
  private static long heldBytes(List<BoltHarness> tasks, Supplier<Object> value)
      throws InterruptedException {
    List<Thread> feeders = tasks.stream().map(task -> feeder(task, value)).toList();
    feeders.forEach(Thread::start);
    await()
        .atMost(Duration.ofSeconds(30))
        .during(Duration.ofMillis(200))
        .until(() -> feeders.stream().allMatch(each -> each.getState() == Thread.State.WAITING));
    long tuples = tasks.stream().mapToLong(task -> task.pending().size()).sum();
    for (Thread feeder : feeders) {
      feeder.interrupt();
      feeder.join();
    }
    tasks.forEach(BoltHarness::close);
    return tuples * BODY.length;
  }

  private static Thread feeder(BoltHarness task, Supplier<Object> value) {
    return new Thread(() -> {
      while (!Thread.currentThread().isInterrupted()) {
        task.send(value.get());
      }
    });
  }
}
