package io.stormtune.redis.internal.once;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.fold.Op;
import io.stormtune.redis.internal.fold.Write;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SharedMarkCheckTest {
  private static final long UNANCHORED = 0;

  private final SharedMarkCheck check = new SharedMarkCheck("the same id");

  @Test
  void aReplayOrAnExactCopyOrAnUnanchoredTupleProvesNothing() {
    assertThatNoException()
        .isThrownBy(() -> {
          show(1, "id", "a");
          show(2, "id", "b");
          show(1, "id", "a");
          show(UNANCHORED, "id", "c");
          show(UNANCHORED, "id", "d");
        });
  }

  @Test
  void otherWritesInTheSameTreeAreNoticedAcrossThousandsOfTuples() {
    for (int tree = 1; tree <= 3; tree++) {
      long root = tree;
      show(root, "id", "a");
      for (int i = 0; i < 8_000; i++) {
        show(root, "id" + i, "v" + i);
      }

      assertThatIllegalArgumentException()
          .isThrownBy(() -> show(root, "id", "b"))
          .withMessageContaining("the same id");
    }
  }

  private void show(long root, String id, String value) {
    Set<Long> roots = root == UNANCHORED ? Set.of() : Set.of(root);
    Write write = new Write(Op.SET, new Bytes(Bytes.utf8("k")), null);
    write.value = Bytes.utf8(value);
    check.check(
        roots,
        List.of("word", new Object()),
        new Mark(new Mark.Word(new Bytes(Bytes.utf8(id)), 0), 1, 0),
        List.of(write));
  }
}
