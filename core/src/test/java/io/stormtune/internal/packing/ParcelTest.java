package io.stormtune.internal.packing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.utils.Utils;

class ParcelTest {
  private static final ValuesCodec CODEC = new ValuesCodec(Utils.readDefaultConfig());
  private static final Map<String, PackedStream> STREAMS =
      Map.of("a", stream("a"), "größer", stream("größer"));

  private final WireParcel wire =
      new WireParcel(2, new Window(1 << 20), mock(PackingWorker.class), CODEC);

  @Property(tries = 60, seed = "1")
  void tuplesComeOutAsTheyWentInParcelAfterParcel(@ForAll long seed, @ForAll boolean remote) {
    Random random = new Random(seed);
    OpenParcel open = remote ? wire : new LocalParcel(2, new Window(1 << 20));
    for (int parcels = 0; parcels < 3; parcels++) {
      List<PackedTuple> sent =
          Stream.generate(() -> tuple(random)).limit(1 + random.nextInt(40)).toList();
      sent.forEach(t -> open.add(t.stream, t.getValues(), t.root, t.edge, t.anchors, t.stamp()));

      assertThat(contentsOf(open).stream().map(ParcelTest::describe))
          .usingRecursiveComparison()
          .isEqualTo(sent.stream().map(ParcelTest::describe).toList());
    }
  }

  @Example
  void aTupleThatKryoRefusesFailsInItsOwnEmitAndSpoilsNoOther() {
    wire.add(STREAMS.get("a"), new Values("before"), 4, 1, null, 0);
    assertThatThrownBy(
            () -> wire.add(STREAMS.get("größer"), new Values("x", new Random()), 8, 2, null, 5))
        .hasMessageContaining("java.util.Random");
    wire.add(STREAMS.get("größer"), new Values(BigInteger.TEN), 12, 3, null, 6);

    assertThat(contentsOf(wire).stream().map(ParcelTest::describe))
        .containsExactly(
            List.of("a", Map.of(4L, 1L), 0L, List.of("before")),
            List.of("größer", Map.of(12L, 3L), 6L, List.of(BigInteger.TEN)));
  }

  @Example
  void anotherWorkerGetsTheValuesAsTheyWereAtTheEmit() {
    Values values = new Values("first");
    wire.add(STREAMS.get("a"), values, 0, 1, null, 0);
    values.set(0, "second");

    assertThat(contentsOf(wire).get(0).getValues()).containsExactly("first");
  }

  @Property(tries = 300, seed = "1")
  void eachMessageIsAnchoredOnceWithTheXorOfItsEdges(@ForAll long seed) {
    Random random = new Random(seed);
    int links = 1 + random.nextInt(200);
    int rising = random.nextInt(links + 1);
    Anchors anchors = new Anchors(links);
    Map<Long, Long> expected = new HashMap<>();
    for (int i = 0; i < links; i++) {
      long root = RootId.of(1, i < rising ? i : random.nextInt(2 * links));
      long edge = random.nextLong();
      anchors.link(root, edge);
      expected.merge(root, edge, (one, other) -> one ^ other);
    }

    assertThat(anchors.sealed().size()).isEqualTo(expected.size());
    assertThat(anchors.toMap()).isEqualTo(expected);
  }

  @Property(tries = 300, seed = "1")
  void aKeyGoesToTheTaskThatStormsFieldsGroupingPicks(@ForAll long seed) {
    Random random = new Random(seed);
    List<Integer> tasks = IntStream.range(0, 1 + random.nextInt(100)).boxed().toList();
    List<Object> values = new Values(value(random), value(random), new int[][] {{1}, {2, 3}});
    int[] key = random.ints(1 + random.nextInt(3), 0, values.size()).toArray();

    assertThat(new Route.ByFields(key, tasks).choose(values))
        .containsExactly(
            TupleUtils.chooseTaskIndex(
                IntStream.of(key).mapToObj(values::get).toList(), tasks.size()));
  }

  @Example
  void aWindowOpensOnALaterReportAndIgnoresOneForAnEarlierLife() {
    Window window = new Window(100);
    long lost = window.send(80);
    long reminder = window.send(80);

    window.advance(reminder + 1, 1);
    assertThat(window.isFull()).isTrue();
    window.advance(reminder, 1);
    window.advance(lost - 80, 1);
    assertThat(window.isFull()).isFalse();
  }

  private static List<PackedTuple> contentsOf(OpenParcel open) {
    Object closed = open.close(0);
    open.size = 0;
    Parcel parcel =
        closed instanceof byte[] bytes
            ? new WireParcel.Reader(bytes, STREAMS::get, CODEC)
            : (Parcel) closed;
    return Stream.generate(parcel::next).limit(parcel.size()).toList();
  }

  private static List<Object> describe(PackedTuple tuple) {
    return List.of(
        tuple.getSourceStreamId(),
        new HashMap<>(tuple.getMessageId().getAnchorsToIds()),
        tuple.stamp(),
        new ArrayList<>(tuple.getValues()));
  }

  private static PackedTuple tuple(Random random) {
    int anchors = random.nextInt(3);
    List<Object> values = new Values();
    IntStream.range(0, random.nextInt(4)).forEach(i -> values.add(value(random)));
    return new PackedTuple(
        STREAMS.get(random.nextBoolean() ? "a" : "größer"),
        values,
        anchors == 1 ? random.nextLong() : 0,
        random.nextLong(),
        anchors == 2 ? twoAnchors(random) : null,
        random.nextBoolean() ? 0 : random.nextLong());
  }

  private static Anchors twoAnchors(Random random) {
    Anchors anchors = new Anchors(2);
    anchors.link(random.nextLong(), 1);
    anchors.link(random.nextLong(), 2);
    return anchors.sealed();
  }

  private static Object value(Random random) {
    return switch (random.nextInt(10)) {
      case 0 -> null;
      case 1 -> "ascii".repeat(random.nextInt(200));
      case 2 -> "grüß \uD83D\uDE00 " + random.nextInt();
      case 3 -> random.nextLong();
      case 4 -> random.nextInt();
      case 5 -> random.nextDouble();
      case 6 -> random.nextBoolean();
      case 7 -> new byte[] {(byte) random.nextInt(), 2};
      case 8 -> (short) random.nextInt();
      default -> new HashMap<>(Map.of("key", random.nextFloat()));
    };
  }

  private static PackedStream stream(String id) {
    return new PackedStream("sender", 1, id, new Fields(), PackedStream.UNCHECKED);
  }
}
