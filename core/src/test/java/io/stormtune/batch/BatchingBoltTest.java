package io.stormtune.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.stormtune.internal.ledger.StoreStatus;
import io.stormtune.testing.BoltHarness;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BatchingBoltTest {
  private static final List<List<Integer>> STORED = new CopyOnWriteArrayList<>();
  private static volatile boolean storeIsDown;
  private static volatile TopologyContext prepared;

  @BeforeEach
  void resetStore() {
    STORED.clear();
    storeIsDown = false;
  }

  @Test
  void aBatchIsWrittenBySizeAndTheRestByTime() {
    try (BoltHarness harness = harness(bolt().flushSize(2).maxBatchSize(2)).start()) {
      List.of(1, 2, 3).forEach(harness::send);
      harness.awaitAcked(2);
      harness.advance(Duration.ofMillis(9));
      assertThat(harness.pending()).hasSize(1);

      harness.advance(Duration.ofMillis(1));

      harness.awaitAcked(3);
      assertThat(STORED).containsExactly(List.of(1, 2), List.of(3));
    }
  }

  @Test
  void aBatchIsWrittenEvenIfItsIntervalOutlastsTheMessageTimeout() {
    try (BoltHarness harness = harness(bolt().flushInterval(Duration.ofMinutes(1))).start()) {
      harness.send(1);
      harness.advance(Duration.ofMinutes(5));

      harness.awaitAcked(1);
    }
  }

  @Test
  void anIntervalThatOutlastsTheMessageTimeoutIsCutToHalfOfIt() {
    try (BoltHarness harness = harness(bolt().flushInterval(Duration.ofMinutes(1))).start()) {
      harness.send(1);
      harness.advance(Duration.ofSeconds(14));
      assertThat(harness.pending()).hasSize(1);

      harness.advance(Duration.ofSeconds(1));

      harness.awaitAcked(1);
    }
  }

  @Test
  void largeValuesEndABatchEarlyAlsoInsideCollections() {
    BatchingBolt.Builder bolt = BatchingBolt.of(batch -> STORED.add(List.of(batch.size())));
    try (BoltHarness harness = harness(bolt.maxBatchBytes(10_000)).start()) {
      harness.send(new byte[6_000]);
      harness.send(List.of(Map.of("text", "x".repeat(6_000))));

      harness.awaitAcked(2);
      assertThat(STORED).containsExactly(List.of(2));
    }
  }

  @Test
  void aStoreThatIsDownIsWaitedFor() {
    storeIsDown = true;
    try (BoltHarness harness = harness(bolt().flushSize(1)).start()) {
      harness.send(1);
      assertThat(harness.awaitErrors(2).get(0)).hasMessage("the store is down");
      assertThat(harness.acked()).isEmpty();

      storeIsDown = false;

      harness.awaitAcked(1);
      assertThat(STORED).containsExactly(List.of(1));
    }
  }

  @Test
  void aBadTupleIsFoundByHalvingAndGoesAloneToTheDeadLetters() {
    try (BoltHarness harness =
        harness(bolt().flushSize(5)).subscribe(BatchingBolt.DEAD_LETTER_STREAM).start()) {
      List.of(1, 2, 3, "four", 5).forEach(harness::send);

      harness.awaitAcked(5);
      assertThat(STORED.stream().flatMap(List::stream)).containsExactly(1, 2, 3, 5);
      assertThat(harness.emitted())
          .singleElement()
          .satisfies(letter -> assertThat(letter.values().get(0)).isEqualTo(List.of("four")));
    }
  }

  @Test
  void aDeadLetterSaysWhereItCameFromAndWhatLayBehindTheFailure() {
    BatchWriter writer =
        batch -> {
          throw new IllegalStateException("insert failed", new SQLException("duplicate", "23505"));
        };
    try (BoltHarness harness =
        BoltHarness.of(BatchingBolt.of(writer).flushSize(1).build())
            .input("shop", "orders", new Fields("id", "note"))
            .subscribe(BatchingBolt.DEAD_LETTER_STREAM)
            .start()) {
      harness.send(7, null);

      assertThat(harness.awaitEmitted(1).get(0).values())
          .containsExactly(
              Arrays.asList(7, null),
              "java.lang.IllegalStateException: insert failed, caused by java.sql.SQLException: duplicate",
              "shop",
              "orders",
              List.of("id", "note"));
    }
  }

  @Test
  void theDeathOfTheWriterThreadIsReportedWithNoFurtherTuple() {
    BatchWriter writer =
        batch -> {
          throw new NoSuchMethodError("an older driver");
        };
    try (BoltHarness harness = harness(BatchingBolt.of(writer).flushSize(1)).start()) {
      harness.send(1);

      assertThat(harness.awaitErrors(1).get(0)).hasMessageContainingAll("stopped", "older driver");
      assertThatIllegalStateException().isThrownBy(() -> harness.send(2));
    }
  }

  @Test
  void aWriterThatInterruptsItselfLosesNoBatch() {
    BatchWriter writer =
        batch -> {
          if (storeIsDown) {
            storeIsDown = false;
            Thread.currentThread().interrupt();
            throw new InterruptedException("the pool was busy");
          }
          store(batch);
        };
    storeIsDown = true;
    try (BoltHarness harness = harness(BatchingBolt.of(writer).flushSize(1)).start()) {
      harness.sendUnanchored(1);

      harness.awaitAcked(1);
      assertThat(STORED).containsExactly(List.of(1));
    }
  }

  @Test
  void theStatusTellsAStoreThatFailsFromOneThatIsIdle() {
    BatchWriter writer = new WriterThatShowsItsContext();
    storeIsDown = true;
    try (BoltHarness harness =
        harness(BatchingBolt.of(writer).flushSize(2))
            .subscribe(BatchingBolt.DEAD_LETTER_STREAM)
            .start()) {
      Supplier<StoreStatus> status = StoreStatus.publishedIn(prepared);
      harness.send(1);
      assertThat(status.get())
          .isEqualTo(new StoreStatus("the store", 0, 0, false, 0, 0, 0, 0, null));

      harness.send("two");
      harness.awaitErrors(2);
      harness.advance(Duration.ofNanos(700));
      String down = "java.io.IOException: the store is down";
      assertThat(status.get())
          .isEqualTo(new StoreStatus("the store", 700, 700, true, 0, 0, 0, 0, down));

      storeIsDown = false;
      harness.awaitAcked(2);
      String bad = status.get().lastError();
      assertThat(bad).contains("ClassCastException");
      assertThat(status.get())
          .isEqualTo(new StoreStatus("the store", 0, 700, false, 1, 0, 1, 1, bad));
    }
  }

  @Test
  void ticksAreNotWritten() {
    try (BoltHarness harness =
        harness(bolt()).config(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1).start()) {
      harness.advance(Duration.ofSeconds(3));
    }
    assertThat(STORED).isEmpty();
  }

  @Test
  void aWriterThatCannotBeSerializedFailsTheBuild() {
    Object captured = new Object();

    assertThatIllegalArgumentException()
        .isThrownBy(BatchingBolt.of(batch -> captured.notify())::build)
        .withMessageContaining("java.lang.Object");
  }

  private static BatchingBolt.Builder bolt() {
    return BatchingBolt.of(BatchingBoltTest::store);
  }

  private static BoltHarness.Builder harness(BatchingBolt.Builder bolt) {
    return BoltHarness.of(bolt.build()).input("value");
  }

  private static void store(List<Tuple> batch) throws IOException {
    if (storeIsDown) {
      throw new IOException("the store is down");
    }
    STORED.add(batch.stream().map(tuple -> tuple.getInteger(0)).toList());
  }

  private static final class WriterThatShowsItsContext implements BatchWriter {
    @Override
    public void prepare(Map<String, Object> config, TopologyContext context) {
      prepared = context;
    }

    @Override
    public void write(List<Tuple> batch) throws IOException {
      store(batch);
    }
  }
}
