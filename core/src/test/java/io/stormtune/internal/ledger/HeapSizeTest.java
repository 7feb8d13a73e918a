package io.stormtune.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HeapSizeTest {
  private static final int SIZE = 100_000;

  record Page(long id, Object body) {}

  static class Node {
    Object next;
  }

  static final class Document extends Node {
    Document(Object body) {
      next = body;
    }
  }

  static Stream<Page> valuesOfOneSize() {
    return Stream.of(
            new byte[SIZE],
            "x".repeat(SIZE),
            "\u4e16".repeat(SIZE / 2),
            new long[SIZE / 8],
            new char[SIZE / 2],
            new StringBuilder("x".repeat(SIZE)),
            ByteBuffer.allocate(SIZE),
            BigInteger.ONE.shiftLeft(8 * SIZE),
            Optional.of(new byte[SIZE]),
            new Object[] {1, new byte[SIZE]},
            Map.entry("body", new byte[SIZE]),
            new Document(new Page(1, new Document(new byte[SIZE]))),
            List.of(Map.of("a", List.of(Map.of("b", List.of(new byte[SIZE]))))))
        .map(body -> new Page(1, body));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("valuesOfOneSize")
  void aLargeValueIsSeenWhateverHoldsIt(Page page) {
    assertThat(HeapSize.of(new Values(page.body()))).isBetween((long) SIZE, SIZE + 1_000L);
    assertThat(HeapSize.of(new Values("id", page))).isBetween((long) SIZE, SIZE + 1_000L);
  }

  @Test
  void smallValuesStaySmall() {
    assertThat(HeapSize.of(new Values("page", 1, 2L, null, Thread.State.NEW, String.class)))
        .isLessThan(300);
  }

  @Test
  void aCycleCountsOnce() {
    List<Object> parts = new ArrayList<>(List.of(new byte[SIZE]));
    Document document = new Document(parts);
    parts.add(document);

    assertThat(HeapSize.ofValue(document)).isBetween((long) SIZE, SIZE + 1_000L);
  }

  @Test
  void aLongCollectionIsJudgedByItsStart() {
    List<Page> pages =
        IntStream.range(0, 50_000).mapToObj(i -> new Page(i, new byte[200])).toList();

    assertThat(HeapSize.ofValue(pages)).isBetween(50_000 * 200L, 50_000 * 300L);
  }

  @Test
  void neitherALongChainNorAListThatThrowsBreaksTheEstimate() {
    Object chain = null;
    for (int i = 0; i < SIZE; i++) {
      chain = new Document(chain);
    }
    List<Object> broken =
        new AbstractList<>() {
          @Override
          public Object get(int index) {
            throw new IllegalStateException("not loaded");
          }

          @Override
          public int size() {
            return 1;
          }
        };

    assertThat(HeapSize.of(new Values(chain, broken))).isPositive();
  }
}
