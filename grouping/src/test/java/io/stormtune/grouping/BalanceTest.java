package io.stormtune.grouping;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.Balance;
import io.stormtune.testbed.Edge;
import io.stormtune.testbed.KeyStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BalanceTest {
  private static final SkewAwareGrouping GROUPING = SkewAwareGrouping.on("key");
  private static final int LENGTH = 500_000;
  private static final int KEYS = 100_000;

  @ParameterizedTest
  @CsvSource({"0, 500000", "1.0, 500000", "2.0, 500000", "1.2, 70000"})
  void theLoadIsEvenAndFewKeysAreSplit(double exponent, int period) {
    KeyStream keys = KeyStream.moving(LENGTH, KEYS, exponent, period, 7);
    for (int senders : new int[] {1, 8}) {
      for (int tasks : new int[] {4, 16, 64, 128}) {
        assertWithinTargets(new Edge(senders, tasks), keys);
      }
    }
  }

  @Property(tries = 10, seed = "4", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void thatHoldsForAnySkewAndAnyNumberOfTasks(
      @ForAll @DoubleRange(min = 0.5, max = 2) double exponent,
      @ForAll @IntRange(min = 1, max = 8) int senders,
      @ForAll @IntRange(min = 2, max = 128) int tasks,
      @ForAll long seed) {
    assertWithinTargets(new Edge(senders, tasks), KeyStream.zipf(LENGTH, KEYS, exponent, seed));
  }

  @Test
  void aKeyThatIsMostOfTheStreamGetsMoreThanTwoTasks() {
    KeyStream keys = KeyStream.oneHotKey(LENGTH, 10_000, 0.6, LENGTH, 1);
    SkewAwareGrouping sender = new Edge(1, 16).prepare(GROUPING);
    route(sender, keys, 100_000);

    assertWithinTargets(new Edge(8, 16), keys);
    assertThat(sender.hotKeys().get(0).tasks()).isGreaterThanOrEqualTo(10);
  }

  @Test
  void balanceReturnsWhenTheHotKeyChanges() {
    assertWithinTargets(new Edge(8, 16), KeyStream.oneHotKey(LENGTH, KEYS, 0.6, 60_000, 1));
  }

  @Test
  void aKeyThatHasCooledGoesBackToItsOwner() {
    SkewAwareGrouping sender = new Edge(1, 16).prepare(GROUPING);
    KeyStream before = KeyStream.zipf(20_000, KEYS, 0, 1);
    KeyStream after = KeyStream.oneHotKey(200_000, KEYS, 0.6, 200_000, 2);
    int owner = sender.chooseTasks(0, List.of("old")).get(0);

    Set<Integer> whileHot = tasksOfOldKey(sender, before, 1);
    route(sender, after, 100_000);
    Set<Integer> sinceCooled = tasksOfOldKey(sender, after, 500);

    assertThat(whileHot).hasSizeGreaterThan(7);
    assertThat(sinceCooled).containsExactly(owner);
    assertThat(sender.hotKeys()).extracting(HotKey::key).doesNotContain(List.of("old"));
  }

  @ParameterizedTest
  @CsvSource({"1", "2", "3", "97", "1000"})
  void aSingleKeyIsSpreadOverAllTasks(int tasks) {
    KeyStream keys = KeyStream.zipf(2_000 * tasks, 1, 0, 1);

    assertThat(Balance.of(GROUPING, new Edge(1, tasks), keys).busiest()).isLessThan(1.07);
  }

  @Test
  void coldKeysThatAllHaveOneOwnerAreMovedToo() {
    Edge edge = new Edge(8, 16);
    Router probe = new Router(16, 8);
    List<String> crowd =
        IntStream.range(0, 200_000)
            .mapToObj(i -> "key-" + i)
            .filter(key -> probe.owner(KeyKind.hashOf(List.of(key), new int[] {0})) == 3)
            .toList();
    KeyStream keys = KeyStream.of(IntStream.range(0, LENGTH).mapToObj(i -> crowd.get(i % 9_999)));

    assertThat(Balance.of(GROUPING, edge, keys).busiest()).isLessThanOrEqualTo(1.05);
  }

  @Test
  void aStreamThatIsEvenAnywayLeavesMostKeysWholeHoweverLongItRuns() {
    KeyStream keys = KeyStream.zipf(3_000_000, 30_000, 0, 3);

    assertThat(Balance.of(GROUPING, new Edge(1, 16), keys).tasksPerKey()).isLessThan(1.10);
  }

  private static Set<Integer> tasksOfOldKey(SkewAwareGrouping sender, KeyStream others, int gap) {
    Set<Integer> tasks = new HashSet<>();
    for (int i = 0; i < others.length(); i++) {
      sender.chooseTasks(0, others.tuple(i));
      if (i % gap == 0) {
        tasks.addAll(sender.chooseTasks(0, List.of("old")));
      }
    }
    return tasks;
  }

  private static void route(SkewAwareGrouping sender, KeyStream keys, int tuples) {
    IntStream.range(0, tuples).forEach(i -> sender.chooseTasks(0, keys.tuple(i)));
  }

  private static void assertWithinTargets(Edge edge, KeyStream keys) {
    Balance balance = Balance.of(GROUPING, edge, keys);
    int tasks = edge.tasks();

    assertThat(balance.busiest()).as("busiest task on %s", edge).isLessThanOrEqualTo(1.05);
    assertThat(balance.worstWindow())
        .as("worst window on %s", edge)
        .isLessThanOrEqualTo(tasks <= 16 ? 1.10 : tasks <= 64 ? 1.20 : 1.40);
    assertThat(balance.tasksPerKey())
        .as("tasks a key on %s", edge)
        .isLessThanOrEqualTo(tasks <= 16 ? 1.10 : 1.30);
  }
}
