package io.stormtune.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import io.stormtune.batch.TaskClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BatcherTest {
  private static final Duration NEVER = Duration.ofDays(1);
  private static final long PATIENCE = Duration.ofSeconds(30).toNanos();

  private final List<List<Integer>> batches = new CopyOnWriteArrayList<>();

  @Property(tries = 100, seed = "1")
  void everyItemArrivesOnceInOrderInBatchesWithinTheLimit(
      @ForAll @IntRange(min = 1, max = 50) int flushSize,
      @ForAll @IntRange(max = 50) int headroom,
      @ForAll @IntRange(max = 2_000) int items) {
    batches.clear();
    int most = flushSize + headroom;
    Batcher<Integer> batcher = start(flushSize, most, batches::add);
    IntStream.range(0, items).forEach(item -> batcher.add(item, 1));
    batcher.drain(PATIENCE);

    assertThat(batches.stream().flatMap(List::stream))
        .isEqualTo(IntStream.range(0, items).boxed().toList());
    assertThat(batches).allMatch(batch -> batch.size() <= most);
  }

  @Test
  void aBatchGrowsWhileTheHandlerIsBusyAndThenAddBlocks() throws InterruptedException {
    Semaphore permits = new Semaphore(0);
    Batcher<Integer> batcher =
        start(
            1,
            3,
            batch -> {
              batches.add(batch);
              permits.acquireUninterruptibly();
            });
    batcher.add(0, 1);
    await().until(() -> batches.size() == 1);
    Thread adder = new Thread(() -> IntStream.rangeClosed(1, 4).forEach(i -> batcher.add(i, 1)));
    adder.start();
    await().until(() -> adder.getState() == Thread.State.WAITING);
    assertThat(batcher.buffered()).isEqualTo(3);

    permits.release(3);
    adder.join();
    batcher.drain(PATIENCE);

    assertThat(batches).containsExactly(List.of(0), List.of(1, 2, 3), List.of(4));
  }

  @Test
  void drainingFlushesEvenOnAThreadThatIsInterrupted() {
    Batcher<Integer> batcher = start(10, 10, batches::add);
    batcher.add(1, 1);

    Thread.currentThread().interrupt();
    batcher.drain(PATIENCE);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(batches).containsExactly(List.of(1));
    assertThat(batcher.add(2, 1)).isFalse();
  }

  @Test
  void onceABatchIsAbandonedNoLaterOneIsHandled() {
    Semaphore permits = new Semaphore(0);
    Batcher<Integer> batcher =
        start(
            1,
            1,
            batch -> {
              batches.add(batch);
              permits.acquireUninterruptibly();
            });
    batcher.add(1, 1);
    batcher.add(2, 1);
    assertThat(batcher.drain(1_000)).isFalse();

    batcher.abandon();
    permits.release(2);

    assertThat(batcher.drain(PATIENCE)).isTrue();
    assertThat(batches).containsExactly(List.of(1));
  }

  @Test
  void aHandlerThatDiesIsNotHiddenFromTheCaller() {
    Batcher<Integer> batcher =
        start(
            1,
            1,
            batch -> {
              throw new OutOfMemoryError("pretended");
            });

    assertThatIllegalStateException()
        .isThrownBy(() -> IntStream.range(0, 3).forEach(item -> batcher.add(item, 1)))
        .withMessageContaining("pretended");
  }

  private static Batcher<Integer> start(int flushSize, int most, Batcher.Handler<Integer> handler) {
    Accumulator<Integer> filling = new Accumulator<>(flushSize, NEVER, most, () -> 1 << 20);
    Batcher<Integer> batcher = new Batcher<>("test", filling, TaskClock.SYSTEM, handler);
    batcher.start();
    return batcher;
  }
}
