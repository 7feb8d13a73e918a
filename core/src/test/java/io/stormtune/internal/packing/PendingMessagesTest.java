package io.stormtune.internal.packing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PendingMessagesTest {
  private static final int ADDRESS = RootId.address(3, 2);

  private final Map<Object, Boolean> outcomes = new HashMap<>();

  @Property(tries = 100, seed = "1")
  void eachMessageEndsAsItsOwnTreeDoesWhateverTheOrderOfReceipts(@ForAll long seed) {
    outcomes.clear();
    Random random = new Random(seed);
    PendingMessages pending = pending(seed);
    Map<Object, Boolean> expected = new HashMap<>();
    List<long[]> receipts = new ArrayList<>();
    int lost = 0;
    for (int id = 0; id < 500; id++) {
      List<long[]> tree = emitTree(pending, id, random);
      long[] unlucky = tree.get(random.nextInt(tree.size()));
      switch (random.nextInt(8)) {
        case 0 -> {
          unlucky[0] |= RootId.FAIL;
          expected.put(id, false);
        }
        case 1 -> {
          tree.remove(unlucky);
          lost++;
        }
        default -> expected.put(id, true);
      }
      receipts.addAll(tree);
      Collections.shuffle(receipts, random);
      for (int some = random.nextInt(8); some > 0 && !receipts.isEmpty(); some--) {
        pending.apply(receipts.removeLast());
      }
    }
    receipts.forEach(pending::apply);

    assertThat(outcomes).isEqualTo(expected);
    assertThat(pending.size()).isEqualTo(lost);
  }

  @Example
  void aMessageGetsBetweenOneTimeoutAndTwoAndMoreIfABoltAsks() {
    PendingMessages pending = pending(0);
    emit(pending, "forgotten", 1);
    long renewed = emit(pending, "renewed", 1);

    pending.endPeriod();
    assertThat(outcomes).isEmpty();
    pending.apply(new long[] {renewed | RootId.RESET_TIMEOUT, 0});
    pending.endPeriod();
    assertThat(outcomes).isEqualTo(Map.of("forgotten", false));
    pending.endPeriod();
    assertThat(outcomes).containsEntry("renewed", false);
  }

  @Example
  void aLateReceiptDoesNotTouchTheMessageThatHasTakenItsSlot() {
    PendingMessages pending = pending(-100);
    long failed = emit(pending, "failed", 7);
    pending.apply(new long[] {failed | RootId.FAIL, 0});

    for (int id = 0; id < 1_000; id++) {
      long root = emit(pending, id, 7);
      pending.apply(new long[] {failed, 7, failed | RootId.FAIL, 0});
      assertThat(outcomes).doesNotContainKey(id);
      pending.apply(new long[] {root, 7});
      assertThat(RootId.addressOf(root)).isEqualTo(ADDRESS);
    }
  }

  @Example
  void aSpoutMayReplayWhileItIsToldOfTimeouts() {
    List<Object> failed = new ArrayList<>();
    PendingMessages[] pending = new PendingMessages[1];
    pending[0] =
        new PendingMessages(
            ADDRESS,
            0,
            (id, acked) -> {
              failed.add(id);
              emit(pending[0], "replay of " + id, 1);
              emit(pending[0], "another replay of " + id, 1);
            });
    for (int id = 0; id < 100; id++) {
      emit(pending[0], id, 1);
    }

    pending[0].endPeriod();
    pending[0].endPeriod();

    assertThat(failed).hasSize(100).allMatch(Integer.class::isInstance);
    assertThat(pending[0].size()).isEqualTo(200);
  }

  private PendingMessages pending(long firstSequence) {
    return new PendingMessages(
        ADDRESS, firstSequence, (id, acked) -> assertThat(outcomes.put(id, acked)).isNull());
  }

  private static long emit(PendingMessages pending, Object id, long edge) {
    pending.begin();
    pending.link(edge);
    pending.commit(id);
    return pending.root();
  }

  /** Returns the ack of each tuple in a random tree. */
  private static List<long[]> emitTree(PendingMessages pending, int id, Random random) {
    long first = random.nextLong();
    long root = emit(pending, id, first);
    List<long[]> acks = new ArrayList<>(List.of(new long[] {root, first}));
    for (int more = random.nextInt(6); more > 0; more--) {
      long edge = random.nextLong();
      acks.get(random.nextInt(acks.size()))[1] ^= edge;
      acks.add(new long[] {root, edge});
    }
    return acks;
  }
}
