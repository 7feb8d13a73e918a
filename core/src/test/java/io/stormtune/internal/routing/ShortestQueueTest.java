package io.stormtune.internal.routing;

import static io.stormtune.internal.ledger.Ledgers.anchored;
import static io.stormtune.internal.ledger.Ledgers.executor;
import static io.stormtune.internal.ledger.Ledgers.open;
import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.internal.ledger.Ledger;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.storm.task.TopologyContext;
import org.junit.jupiter.api.Test;

class ShortestQueueTest {
  @Property(seed = "1")
  void noTupleWaitsWhileATaskIsIdle(
      @ForAll @Size(max = 63) List<@IntRange(min = 0, max = 1) Integer> loads,
      @ForAll @IntRange(max = 100) int start) {
    Ledger[] ledgers = ledgers(loads.size() + 1);
    IntStream.range(0, loads.size())
        .filter(i -> loads.get(i) > 0)
        .forEach(i -> ledgers[i].enqueue(1));

    assertThat(new ShortestQueue(ledgers, start).pick().load()).isZero();
  }

  @Property(seed = "2", tries = 30)
  void queuesThatNeverDrainGrowEvenly(@ForAll @IntRange(min = 1, max = 2_000) int tasks) {
    Ledger[] ledgers = ledgers(tasks);
    ShortestQueue queue = new ShortestQueue(ledgers, 0);

    IntStream.range(0, 50 * tasks).forEach(i -> queue.pick().enqueue(1));

    assertThat(ledgers).allSatisfy(ledger -> assertThat(ledger.load()).isBetween(47L, 53L));
  }

  @Test
  void idleTasksTakeTurns() {
    Ledger[] ledgers = ledgers(3);
    ShortestQueue queue = new ShortestQueue(ledgers, 0);

    assertThat(List.of(queue.pick(), queue.pick(), queue.pick())).containsExactly(ledgers);
  }

  @Test
  void aTaskIsPassedOverWhileItsExecutorWorksOrItIsNotPrepared() {
    TopologyContext shared = executor();
    Ledger[] ledgers = {new Ledger(0), new Ledger(1), new Ledger(2), ledgers(1)[0]};
    open(ledgers[0], shared);
    open(ledgers[1], shared);
    ledgers[0].begin(1, false);

    assertThat(new ShortestQueue(ledgers, 0).pick()).isSameAs(ledgers[3]);
  }

  @Test
  void aTaskThatFailsFastGetsOnlyAnEvenShareUntilItRecovers() {
    Ledger[] ledgers = ledgers(10);
    IntStream.range(1, 10).forEach(i -> ledgers[i].enqueue(1));
    ShortestQueue queue = new ShortestQueue(ledgers, 0);

    IntStream.range(0, 100).forEach(i -> ledgers[0].settled(anchored(0), false));
    assertThat(IntStream.range(0, 1_000).filter(i -> queue.pick() == ledgers[0])).hasSize(100);

    IntStream.range(0, 10).forEach(i -> ledgers[0].settled(anchored(0), true));
    assertThat(IntStream.range(0, 1_000).filter(i -> queue.pick() == ledgers[0])).hasSize(1_000);
  }

  @Test
  void tasksThatAllFailTakeTurns() {
    Ledger[] ledgers = ledgers(3);
    IntStream.range(0, 300).forEach(i -> ledgers[i % 3].settled(anchored(0), false));
    ShortestQueue queue = new ShortestQueue(ledgers, 0);

    assertThat(List.of(queue.pick(), queue.pick(), queue.pick())).containsExactly(ledgers);
  }

  @Test
  void aTupleThatNoSenderCountedLeavesTheCountAsItWas() {
    Ledger ledger = ledgers(1)[0];

    ledger.begin(1, false);
    ledger.end(1);
    ledger.enqueue(1);

    assertThat(ledger.load()).isOne();
  }

  @Test
  void tasksOfOneExecutorCountEachOthersTuplesEvenFromBeforeTheyWerePrepared() {
    TopologyContext shared = executor();
    Ledger[] ledgers = {new Ledger(0), new Ledger(1)};
    ledgers[0].enqueue(1);
    open(ledgers[0], shared);
    open(ledgers[1], shared);
    ledgers[1].enqueue(1);

    assertThat(ledgers).allSatisfy(ledger -> assertThat(ledger.load()).isEqualTo(2));
  }

  private static Ledger[] ledgers(int count) {
    Ledger[] ledgers = IntStream.range(0, count).mapToObj(Ledger::new).toArray(Ledger[]::new);
    for (Ledger ledger : ledgers) {
      open(ledger, executor());
    }
    return ledgers;
  }
}
