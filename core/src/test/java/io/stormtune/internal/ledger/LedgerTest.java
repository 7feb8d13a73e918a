package io.stormtune.internal.ledger;

import static io.stormtune.internal.ledger.Ledgers.anchored;
import static io.stormtune.internal.ledger.Ledgers.executor;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.internal.plan.EffectiveSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final int TASK = 2;

  private long millis;
  private Ledger ledger;

  @BeforeEach
  void openPlainBolt() {
    open(false, false);
  }

  private void open(boolean multilang, boolean hasThreads) {
    Ledgers.prepareBolt(hasThreads);
    ledger = new Ledger(TASK, () -> MILLISECONDS.toNanos(millis));
    ledger.open(executor(), new EffectiveSettings(Map.of()), multilang, () -> {});
  }

  @Test
  void aQueueIsTimedOnlyWhileThereIsWork() {
    ledger.enqueue(3);
    for (int i = 0; i < 3; i++) {
      assertThat(ledger.read().queue().tuples()).isEqualTo(3 - i);
      Tuple tuple = anchored(i);
      ledger.begin(1, true);
      ledger.received(tuple);
      millis += 100;
      ledger.settled(tuple, i > 0);
      ledger.end(1);
    }
    millis += 5_000;

    LedgerReading reading = ledger.read();
    assertThat(reading.queue()).isEqualTo(new LedgerReading.Queue(0, 1e8, 0, 300_000_000, 1));
    assertThat(List.of(reading.received(), reading.acked(), reading.failed()))
        .containsExactly(3L, 2L, 1L);
  }

  @Test
  void ticksAndTuplesWithoutAnAnchorAreNotWaitedFor() {
    hold(Ledgers.tick());
    hold(Ledgers.unanchored());
    millis += 60_000;

    assertThat(ledger.read().held()).isEqualTo(new LedgerReading.Held(0, 0, 0, 0, false));
    assertThat(ledger.read().received()).isOne();
  }

  @Test
  void heldTuplesLeaveInAnyOrder() {
    List<Tuple> tuples = new ArrayList<>();
    IntStream.range(0, 200).forEach(i -> tuples.add(hold(anchored(i))));
    Collections.shuffle(tuples, new Random(1));
    millis += 40;

    for (int left = 200; left > 0; left--) {
      assertThat(ledger.read().held().tuples()).isEqualTo(left);
      assertThat(ledger.read().held().oldestNanos()).isEqualTo(40_000_000);
      ledger.settled(tuples.get(left - 1), true);
    }
    assertThat(ledger.read().held().tuples()).isZero();
  }

  @Test
  void aTupleThatAFilterDropsIsPassedOverAndThenOverdue() {
    hold(anchored(0));
    ackAtOnce(anchored(1));

    millis = 1_100;
    assertThat(ledger.read().held()).isEqualTo(new LedgerReading.Held(0, 0, 1, 0, false));
    millis = 30_000;
    assertThat(ledger.read().held().overdue()).isOne();
    millis = 60_000;
    assertThat(ledger.read().held()).isEqualTo(new LedgerReading.Held(0, 0, 0, 1, false));
  }

  @Test
  void aBoltWithThreadsMayAnswerSomeTuplesAtOnceAndOthersMuchLater() {
    open(false, true);
    hold(anchored(0));
    ackAtOnce(anchored(1));
    millis = 9_000;

    assertThat(ledger.read().held().tuples()).isOne();
    assertThat(ledger.read().held().worksElsewhere()).isTrue();
  }

  @Test
  void resettingTheTimeoutMakesATupleYoungAgain() {
    Tuple tuple = hold(anchored(0));
    millis = 29_000;
    ledger.timeoutReset(tuple);
    millis = 58_000;

    assertThat(ledger.read().held().overdue()).isZero();
    assertThat(ledger.read().held().tuples()).isOne();
  }

  @Test
  void aMultilangTasksLoadRecoversFromTuplesThatItNeverAcks() {
    open(true, true);
    hold(anchored(0));
    millis++;
    Tuple answered = hold(anchored(1));
    assertThat(ledger.load()).isEqualTo(2);

    ledger.settled(answered, true);
    millis += 100;
    assertThat(ledger.load()).as("once it has answered a later one").isZero();

    hold(anchored(2));
    millis += 30_000;
    assertThat(ledger.load()).as("or else with the timeout").isZero();
  }

  @Test
  void aPoolThatIsQuickerThanExecuteLeavesNothingHeld() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(3);
    for (int i = 0; i < 50_000; i++) {
      Tuple tuple = anchored(i);
      ledger.begin(1, false);
      ledger.received(tuple);
      var call = pool.submit(() -> ledger.settled(tuple, true));
      if (i % 100 == 0) {
        call.get();
      }
      ledger.end(1);
    }
    pool.shutdown();

    assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    assertThat(ledger.read().held().tuples()).isZero();
    assertThat(ledger.read().acked()).isEqualTo(50_000);
  }

  @Test
  void theQueueIncludesWhatOtherWorkersHaveSentAndNotWhatWasLost() {
    OtherWorkers others = new OtherWorkers(List.of(ledger), TASK + 1);
    UUID worker = UUID.randomUUID();
    others.hear(newsOf(worker, 1_000), 0);
    ledger.begin(1, false);
    ledger.received(anchored(0));
    others.hear(newsOf(worker, 1_010), 0);
    assertThat(ledger.read().queue().tuples()).isEqualTo(10);

    ledger.end(1);
    others.hear(newsOf(worker, 1_010), 0);
    ledger.begin(1, false);
    assertThat(ledger.read().queue().tuples()).isOne();
  }

  @Test
  void newsGoesStale() {
    OtherWorkers others = new OtherWorkers(List.of(), TASK + 1);
    others.hear(newsOf(UUID.randomUUID(), 0), 0);

    assertThat(others.readingOf(TASK, 7).ageNanos()).isEqualTo(7);
    assertThat(others.readingOf(TASK, TimeUnit.SECONDS.toNanos(4))).isNull();
    assertThat(others.freshNews(TimeUnit.SECONDS.toNanos(4))).isEmpty();
  }

  private WorkerNews newsOf(UUID worker, int sent) {
    int[] senders = {Ledgers.SENDER};
    return new WorkerNews(worker, senders, new int[] {0, 0, sent}, null, List.of(ledger.read()));
  }

  private Tuple hold(Tuple tuple) {
    ledger.begin(1, false);
    ledger.received(tuple);
    ledger.end(1);
    return tuple;
  }

  private void ackAtOnce(Tuple tuple) {
    ledger.begin(1, false);
    ledger.received(tuple);
    ledger.settled(tuple, true);
    ledger.end(1);
  }
}
