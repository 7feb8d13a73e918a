package io.stormtune.grouping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.stormtune.batch.DestinationBolt;
import io.stormtune.testbed.Edge;
import io.stormtune.testbed.Zipf;
import io.stormtune.testing.BoltHarness;
import io.stormtune.testing.Emit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.storm.generated.Bolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class TwoStageAggregationTest {
  private static final Fields INPUT = new Fields("key", "amount");

  @Property(tries = 25, seed = "4")
  void theTotalsEqualADirectSum(
      @ForAll @DoubleRange(max = 2.5) double exponent,
      @ForAll @IntRange(min = 1, max = 6) int tasks,
      @ForAll @IntRange(min = 1, max = 300) int flushSize,
      @ForAll long seed) {
    TwoStageAggregation sum = TwoStageAggregation.sum("amount").by("key").flushSize(flushSize);
    SkewAwareGrouping sender = new Edge(INPUT, 8, tasks).prepare(SkewAwareGrouping.on("key"));
    List<BoltHarness> partials = Stream.generate(() -> partial(sum).start()).limit(tasks).toList();
    Map<Object, Object> direct = new HashMap<>();
    int[] keys = Zipf.draw(1_500, 60, exponent, seed);
    for (int i = 0; i < keys.length; i++) {
      List<Object> tuple = List.of("key-" + keys[i], i - 500);
      partials.get(sender.chooseTasks(0, tuple).get(0)).send(tuple.toArray());
      direct.merge(tuple.get(0), i - 500L, (a, b) -> (Long) a + (Long) b);
    }

    Map<Object, Object> totals = new HashMap<>();
    try (BoltHarness merging = merging(sum).start()) {
      for (BoltHarness partial : partials) {
        try (partial) {
          flush(partial).forEach(result -> merging.send(result.toArray()));
        }
      }
      flush(merging).forEach(total -> totals.put(total.get(0), total.get(1)));
    }
    assertThat(totals).isEqualTo(direct);
  }

  @Test
  void aFullBatchGivesOneResultAKeyAnchoredToItsInputs() {
    try (BoltHarness partial =
        partial(TwoStageAggregation.count().by("key").flushSize(3)).start()) {
      Tuple first = partial.send("a", 0);
      Tuple second = partial.send("b", 0);
      assertThat(partial.pending()).hasSize(2);
      Tuple third = partial.send("a", 0);
      partial.awaitAcked(3);

      assertThat(partial.emitted())
          .extracting(emit -> emit.values().subList(0, 2))
          .containsExactly(List.of("a", 2L), List.of("b", 1L));
      assertThat(partial.emitted())
          .extracting(Emit::anchors)
          .containsExactly(List.of(first, third), List.of(second));
    }
  }

  @Test
  void aLoneTupleGoesOnAfterTheFlushInterval() {
    TwoStageAggregation count =
        TwoStageAggregation.count().by("key").flushInterval(Duration.ofMillis(50));
    try (BoltHarness partial = partial(count).start()) {
      partial.send("a", 0);
      partial.advance(Duration.ofMillis(49));
      assertThat(partial.emitted()).isEmpty();
      partial.advance(Duration.ofMillis(1));

      assertThat(partial.awaitEmitted(1).get(0).values()).startsWith("a", 1L);
    }
  }

  @Test
  void noBatchOfPartialResultsOutgrowsItsLimit() {
    try (BoltHarness partial =
        partial(TwoStageAggregation.count().by("key").maxBatchSize(10)).start()) {
      for (int i = 0; i < 2_000; i++) {
        partial.send("a", 0);
        assertThat(partial.pending()).hasSizeLessThanOrEqualTo(20);
      }

      assertThat(flush(partial)).extracting(result -> result.get(1)).containsOnly(10L);
    }
  }

  @Test
  void keysThatTheGroupingTakesForOneAreCountedAsOne() {
    try (BoltHarness partial = partial(TwoStageAggregation.count().by("key")).start()) {
      for (Object key : Arrays.asList(-1, new byte[] {1}, null, List.of(2), new int[] {3}, "-1")) {
        partial.send(key, 0);
      }
      for (Object key : Arrays.asList(-1L, new byte[] {1}, null, List.of(2L), new int[] {3})) {
        partial.send(key, 0);
      }

      assertThat(flush(partial))
          .extracting(result -> result.get(1))
          .containsExactly(2L, 2L, 2L, 2L, 2L, 1L);
    }
  }

  @Property(tries = 200, seed = "7")
  void oneKeyInTwoShapesHasOneOwnerAndOneTotalAndOtherKeysHaveTheirOwn(
      @ForAll @Size(max = 4) List<@IntRange(max = 6) Integer> wrappers, @ForAll boolean bytes) {
    Object key = wrap(bytes ? new byte[] {7} : (Object) 7, wrappers);
    Object same = wrap(bytes ? new byte[] {7} : (Object) 7L, wrappers);
    Object other = wrap(bytes ? new byte[] {8} : (Object) 8, wrappers);
    try (BoltHarness partial = partial(TwoStageAggregation.count().by("key")).start()) {
      Stream.of(key, other, same).forEach(each -> partial.send(each, 0));
      assertThat(flush(partial)).extracting(result -> result.get(1)).containsExactly(2L, 1L);

      partial.send(same, 0);
      List<List<Object>> results = flush(partial);
      assertThat(results.get(2).get(2)).as("the hash").isEqualTo(results.get(0).get(2));
    }
  }

  @Test
  void recordsOfTwoClassesAreTwoKeys() {
    record Other(Object content) {}
    try (BoltHarness partial = partial(TwoStageAggregation.count().by("key")).start()) {
      partial.send(new Box(1), 0);
      partial.send(new Other(1), 0);

      assertThat(flush(partial)).hasSize(2);
    }
  }

  @Test
  void aTotalIsNotAnchoredAndTheNewestIsRepeatedUntilAfterTheTimeout() {
    try (BoltHarness merging = merging(TwoStageAggregation.count().by("key")).start()) {
      merging.send("a", 3L, 0L);
      merging.awaitSettled();
      merging.send("a", 4L, 0L);
      merging.awaitSettled();
      int sent = 2;
      for (int seconds : new int[] {1, 3, 12, 45}) {
        merging.advance(Duration.ofSeconds(seconds));
        assertThat(merging.awaitEmitted(++sent)).hasSize(sent);
      }
      merging.advance(Duration.ofHours(1));
      merging.send("b", 1L, 0L);
      merging.awaitSettled();

      assertThat(merging.emitted())
          .allMatch(total -> total.anchors().isEmpty())
          .extracting(total -> total.values().get(1))
          .containsExactly(3L, 7L, 7L, 7L, 7L, 7L, 1L);
    }
  }

  @Test
  void aTotalThatChangesBetweenItsRepeatsStartsThemAgain() {
    try (BoltHarness merging = merging(TwoStageAggregation.count().by("key")).start()) {
      int sent = 0;
      for (int[] pauses : new int[][] {{1, 3}, {1, 3, 12, 45}}) {
        merging.send("a", 1L, 0L);
        merging.awaitSettled();
        sent++;
        for (int seconds : pauses) {
          merging.advance(Duration.ofSeconds(seconds));
          merging.awaitEmitted(++sent);
        }
      }

      assertThat(flush(merging))
          .extracting(total -> total.get(1))
          .containsExactly(1L, 1L, 1L, 2L, 2L, 2L, 2L, 2L);
    }
  }

  @Test
  void pastMaxKeysNewKeysAreRejectedAndKnownOnesStillCount() {
    try (BoltHarness merging =
        merging(TwoStageAggregation.count().by("key").maxKeys(2))
            .subscribe(DestinationBolt.DEAD_LETTER_STREAM)
            .start()) {
      for (String key : List.of("a", "b", "c", "a")) {
        merging.send(key, 1L, 0L);
        merging.awaitSettled();
      }

      assertThat(flush(merging))
          .containsExactly(List.of("a", 1L), List.of("b", 1L), List.of("a", 2L));
      assertThat(merging.errors()).singleElement().asString().contains("2 totals", "increments()");
    }
  }

  @Test
  void byDefaultTheTotalsOfAWorkerStayWithinAThirdOfItsHeap() {
    // Each key seems to take a hundredth of the heap, though they share their large part.
    String large = "x".repeat((int) (Runtime.getRuntime().maxMemory() / 100));
    for (int restart = 0; restart < 2; restart++) {
      try (BoltHarness merging =
          merging(TwoStageAggregation.count().by("key"))
              .subscribe(DestinationBolt.DEAD_LETTER_STREAM)
              .start()) {
        IntStream.range(0, 40).forEach(i -> merging.send(List.of(i, large), 1L, 0L));

        assertThat(flush(merging).size()).isEqualTo(34);
        assertThat(merging.errors().get(0)).hasMessageContainingAll("heap", "increments()");
      }
    }
  }

  @Test
  void keysWithEqualHashesAreKeptApart() {
    try (BoltHarness partial = partial(TwoStageAggregation.count().by("key", "amount")).start()) {
      partial.send("Aa", 1);
      partial.send("BB", 1);

      assertThat(flush(partial))
          .extracting(result -> result.subList(0, 3))
          .containsExactly(List.of("Aa", 1, 1L), List.of("BB", 1, 1L));
    }
  }

  @Test
  void aSumLosesNeitherFractionsNorDigits() {
    try (BoltHarness partial = partial(TwoStageAggregation.sum("amount").by("key")).start()) {
      partial.send("whole", Integer.MAX_VALUE);
      partial.send("whole", 1);
      partial.send("mixed", 1);
      partial.send("mixed", 0.5f);
      partial.send("exact", new BigDecimal("0.10"));
      partial.send("exact", BigInteger.TWO);

      assertThat(flush(partial))
          .extracting(result -> result.get(1))
          .containsExactly(1L << 31, 1.5, new BigDecimal("2.10"));
    }
  }

  @Test
  void aTupleThatCannotBeSummedIsADeadLetterAndTheOthersCount() {
    TwoStageAggregation sum = TwoStageAggregation.sum("amount").by("key");
    try (BoltHarness partial = partial(sum).subscribe(DestinationBolt.DEAD_LETTER_STREAM).start()) {
      for (Object amount : Arrays.asList(5, "7", null, Double.NaN, Long.MAX_VALUE, 6)) {
        partial.send("a", amount);
      }

      assertThat(flush(partial)).singleElement().satisfies(r -> assertThat(r).startsWith("a", 11L));
      assertThat(partial.emitted(DestinationBolt.DEAD_LETTER_STREAM))
          .extracting(letter -> letter.values().get(1).toString())
          .satisfiesExactlyInAnyOrder(
              cause -> assertThat(cause).contains("'amount'", "java.lang.String"),
              cause -> assertThat(cause).contains("null"),
              cause -> assertThat(cause).contains("NaN"),
              cause -> assertThat(cause).contains("overflow"));
    }
  }

  @Test
  void aMergerThatChangesItsFirstArgumentNeverChangesWhatWasEmitted() {
    TwoStageAggregation visitors =
        TwoStageAggregation.<Set<String>>of(
                "users",
                tuple -> new HashSet<>(Set.of(tuple.getStringByField("user"))),
                (users, more) -> {
                  users.addAll(more);
                  return users;
                })
            .by("page");
    try (BoltHarness merging = merging(visitors).start()) {
      for (String user : List.of("ada", "bo")) {
        merging.send("home", new HashSet<>(Set.of(user)), 0L);
        merging.awaitSettled();
      }

      assertThat(flush(merging))
          .containsExactly(List.of("home", Set.of("ada")), List.of("home", Set.of("ada", "bo")));
    }
  }

  @Test
  void incrementsHoldOnlyWhatIsNew() {
    try (BoltHarness merging =
        merging(TwoStageAggregation.count().by("key").increments()).start()) {
      merging.send("a", 3L, 0L);
      merging.awaitSettled();
      merging.send("a", 4L, 0L);

      assertThat(flush(merging)).containsExactly(List.of("a", 3L), List.of("a", 4L));
    }
  }

  @Test
  void badSettingsAreRefusedBeforeAnythingRuns() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TwoStageAggregation.count().by("count"))
        .withMessage("'count' cannot name both a field of the key and the result");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TwoStageAggregation.count().by("key").tasks(0, 1))
        .withMessageContaining("were 0 and 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> partial(TwoStageAggregation.count().by("key").flushSize(0)))
        .withMessage("flushSize must be at least 1, but was 0");
  }

  private record Box(Object content) {}

  private static Object wrap(Object leaf, List<Integer> wrappers) {
    Object key = leaf;
    for (int wrapper : wrappers) {
      key =
          switch (wrapper) {
            case 0 -> new Box(key);
            case 1 -> Map.of("k", key);
            case 2 -> Map.of(key, "v");
            case 3 -> Set.of(key);
            case 4 -> Optional.of(key);
            case 5 -> new Object[] {key, null};
            default -> List.of(Thread.State.NEW, key);
          };
    }
    return key;
  }

  private static List<List<Object>> flush(BoltHarness harness) {
    harness.advance(Duration.ofMillis(100));
    harness.awaitSettled();
    List<List<Object>> results = new ArrayList<>();
    harness.emitted(Utils.DEFAULT_STREAM_ID).forEach(emit -> results.add(emit.values()));
    return results;
  }

  private static BoltHarness.Builder partial(TwoStageAggregation aggregation) {
    return harness(bolts(aggregation).get("result-partial"), INPUT.toList());
  }

  private static BoltHarness.Builder merging(TwoStageAggregation aggregation) {
    Map<String, Bolt> bolts = bolts(aggregation);
    Bolt partial = bolts.get("result-partial");
    return harness(
        bolts.get("result"), partial.get_common().get_streams().get("default").get_output_fields());
  }

  private static BoltHarness.Builder harness(Bolt bolt, List<String> input) {
    return BoltHarness.of((IRichBolt) Utils.getSetComponentObject(bolt.get_bolt_object()))
        .input(input.toArray(String[]::new));
  }

  private static Map<String, Bolt> bolts(TwoStageAggregation aggregation) {
    TopologyBuilder builder = new TopologyBuilder();
    aggregation.addTo(builder, "result", "source");
    return builder.createTopology().get_bolts();
  }
}
