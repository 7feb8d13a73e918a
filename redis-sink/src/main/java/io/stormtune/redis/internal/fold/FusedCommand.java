package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A command that is being filled with folded writes. */
final class FusedCommand {
  /** Keeps a fused command short enough that Redis's other clients never wait on it. */
  private static final int MOST_ELEMENTS = 1_000;

  private static final byte[] MSET = Bytes.utf8("MSET");

  final Command command = new Command(new ArrayList<>(4));
  private int elements;

  private FusedCommand() {}

  /** Returns a command for the write's key that carries the write. */
  static FusedCommand carrying(FoldedWrite folded) {
    Write write = folded.write;
    FusedCommand fused = new FusedCommand();
    List<byte[]> words = fused.command.words;
    fused.command.asking = write.importer != null;
    fused.command.usersOwn = write.op == Op.COMMAND;
    if (write.op != Op.COMMAND) {
      words.add(write.op.word);
      words.add(write.key.data);
    }
    if (write.op.isVersioned()) {
      words.add(Objects.requireNonNull(write.versionKey).data);
    } else if (write.op.variadic) {
      folded.addCondition(words);
    }
    fused.carry(folded);
    return fused;
  }

  /**
   * Returns a command that does to the key's versions what the write does to the key. Nothing waits
   * for its outcome, since a version without a value only takes up memory.
   */
  static Command onVersions(FoldedWrite folded, Bytes versionKey) {
    Command command = new Command(new ArrayList<>(List.of(folded.write.op.word, versionKey.data)));
    command.asking = folded.write.importer != null;
    folded.addArguments(command.words);
    return command;
  }

  /** Returns an {@code MSET} or a {@code DEL} that has no keys yet. */
  static FusedCommand forManyKeys(Op op) {
    FusedCommand fused = new FusedCommand();
    fused.command.words.add(op == Op.SET ? MSET : op.word);
    return fused;
  }

  void carryWithKey(FoldedWrite folded) {
    command.words.add(folded.write.key.data);
    carry(folded);
  }

  void carry(FoldedWrite folded) {
    folded.addArguments(command.words);
    folded.command = command;
    elements++;
  }

  boolean isFull() {
    return elements >= MOST_ELEMENTS;
  }
}
