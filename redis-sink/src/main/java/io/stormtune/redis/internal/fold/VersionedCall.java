package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A call of {@code if-newer.lua} that is being filled with one slot's versioned writes. */
final class VersionedCall {
  /** Each write is several commands inside the script, during which Redis serves nobody else. */
  private static final int MOST_WRITES = 500;

  private static final SlotScript SCRIPT =
      new SlotScript(
          VersionedCall.class, SlotScript.ARGUMENTS, SlotScript.VERSIONS, "if-newer.lua");

  private final List<FoldedWrite> carried = new ArrayList<>();

  /** Adds a write. The fields of one hash must be added together. */
  void carry(FoldedWrite folded) {
    carried.add(folded);
  }

  boolean isFull() {
    return carried.size() >= MOST_WRITES;
  }

  Command toCommand(boolean withSource) {
    List<byte[]> keys = new ArrayList<>();
    List<byte[]> arguments = new ArrayList<>();
    for (int from = 0, to = 0; from < carried.size(); from = to) {
      FoldedWrite first = carried.get(from);
      while (to < carried.size() && carried.get(to).run == first.run) {
        to++;
      }
      keys.add(first.write.key.data);
      keys.add(Objects.requireNonNull(first.write.versionKey).data);
      arguments.add(Bytes.decimal(first.write.op == Op.SETIFNEWER ? 0 : to - from));
      carried.subList(from, to).forEach(folded -> folded.addArguments(arguments));
    }
    boolean importing = carried.getFirst().write.importer != null;
    Command command = SCRIPT.call(withSource, importing, keys, arguments);
    carried.forEach(folded -> folded.command = command);
    return command;
  }
}
