package io.stormtune.grouping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.Edge;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.Currency;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;

/** Which task a key belongs to while no task is busy. */
class OwnerTest {
  private static final Edge EDGE = new Edge(1, 101);

  private record Shift(DayOfWeek day, int number) {}

  private record Name(String text) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Name name && text.equalsIgnoreCase(name.text);
    }

    @Override
    public int hashCode() {
      return text.toLowerCase(Locale.ROOT).hashCode();
    }
  }

  /** Prints the owners for {@link #equalKeysHaveTheSameOwnerInAnotherJvm}. */
  public static void main(String[] args) {
    System.out.println(ownersOfAllKinds());
  }

  /** That JVM gives every object the same identity hash, so any use of one would show. */
  @Test
  void equalKeysHaveTheSameOwnerInAnotherJvm() throws Exception {
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:hashCode=2",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                OwnerTest.class.getName())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(other.getInputStream().readAllBytes(), UTF_8))
        .contains(ownersOfAllKinds().toString());
    assertThat(other.waitFor()).isZero();
  }

  @Property(tries = 50, seed = "1")
  void aNumberHasOneOwnerWhateverItsType(@ForAll int number) {
    assertThat(owner(number))
        .isEqualTo(owner((long) number))
        .isEqualTo(owner(BigInteger.valueOf(number)));
    assertThat(owner((byte) number)).isEqualTo(owner((long) (byte) number));
    assertThat(owner(List.of(number))).isEqualTo(owner(List.of((long) number)));
  }

  @Property(tries = 50, seed = "1")
  void arraysCountByTheirContents(@ForAll byte[] bytes, @ForAll int[] numbers) {
    assertThat(owner(bytes)).isEqualTo(owner(bytes.clone()));
    assertThat(owner(List.of(bytes, numbers)))
        .isEqualTo(owner(new LinkedList<>(List.of(bytes.clone(), numbers.clone()))));
  }

  @Test
  void theOrderOfASetDoesNotCount() {
    assertThat(owner(new LinkedHashSet<>(List.of("a", "b", "c"))))
        .isEqualTo(owner(new LinkedHashSet<>(List.of("c", "a", "b"))));
  }

  @Test
  void aRecordWithItsOwnEqualityKeepsIt() {
    assertThat(owner(new Name("Ada"))).isEqualTo(owner(new Name("ADA")));
  }

  @Test
  void everyByteOfAnArrayCounts() {
    for (int length = 1; length <= 100; length++) {
      Set<Long> hashes = new HashSet<>();
      for (int position = 0; position < length; position++) {
        byte[] key = new byte[length];
        key[position] = 1;
        hashes.add(KeyKind.hashOf(List.of(key), new int[] {0}));
      }
      assertThat(hashes).hasSize(length);
    }
  }

  @Test
  void keysOfAnyKindReachAllOwners() {
    List<IntFunction<Object>> kinds =
        List.of(
            i -> "page-" + i,
            i -> i * 101L,
            i -> (long) i << 40,
            i -> i / 4.0,
            i -> ("page-" + i).getBytes(UTF_8),
            i -> List.of(i, i),
            i -> Map.of("id", i),
            i -> new long[] {i, -i},
            i -> new Shift(DayOfWeek.MONDAY, i));
    Router router = new Router(EDGE.tasks(), 1);
    for (IntFunction<Object> kind : kinds) {
      assertThat(
              IntStream.range(0, 2_000)
                  .map(i -> router.owner(KeyKind.hashOf(List.of(kind.apply(i)), new int[] {0})))
                  .distinct())
          .hasSize(EDGE.tasks());
    }
  }

  @Test
  void onlyTheKeysFieldsCountWhereverTheStreamHasThem() {
    SkewAwareGrouping grouping = SkewAwareGrouping.on("user", "page");
    SkewAwareGrouping one = new Edge(new Fields("user", "time", "page"), 1, 101).prepare(grouping);
    SkewAwareGrouping other = new Edge(new Fields("page", "user"), 1, 101).prepare(grouping);
    Set<List<Integer>> owners = new HashSet<>();

    for (int page = 0; page < 20; page++) {
      List<Integer> owner = one.chooseTasks(0, List.of("ada", 1_000 + page, page));
      assertThat(other.chooseTasks(0, List.of(page, "ada"))).isEqualTo(owner);
      owners.add(owner);
    }
    assertThat(owners).hasSizeGreaterThan(10);
  }

  private static List<Integer> ownersOfAllKinds() {
    return Arrays.<Object>asList(
            null,
            "text",
            -1,
            1.5,
            'c',
            true,
            new BigDecimal("1.50"),
            new byte[] {1, 2, 3},
            new String[] {"a", null},
            DayOfWeek.FRIDAY,
            Arrays.asList(DayOfWeek.FRIDAY, null, new byte[20]),
            Set.of(DayOfWeek.FRIDAY, DayOfWeek.SUNDAY),
            Map.of(DayOfWeek.FRIDAY, new int[] {1}),
            Optional.of(DayOfWeek.FRIDAY),
            new Shift(DayOfWeek.FRIDAY, 2),
            String.class,
            Currency.getInstance("EUR"),
            new UUID(1, 2),
            LocalDate.of(2020, 2, 29))
        .stream()
        .map(OwnerTest::owner)
        .toList();
  }

  private static int owner(Object key) {
    SkewAwareGrouping idle = EDGE.prepare(SkewAwareGrouping.on("key"));
    return idle.chooseTasks(0, Collections.singletonList(key)).get(0);
  }
}
