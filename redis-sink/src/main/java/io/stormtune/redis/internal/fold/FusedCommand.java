package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import java.util.ArrayList;

/** A command that is being filled with folded writes. */
public final class FusedCommand {
  /** Keeps a fused command short enough that Redis's other clients never wait on it. */
  public static final int MOST_ELEMENTS = 1_000;

  private static final byte[] MSET = Bytes.utf8("MSET");

  final Command command = new Command(new ArrayList<>(4));
  private int elements;

  private FusedCommand(byte[] name) {
    command.words.add(name);
  }

  /** Returns a command for the write's key that carries the write. */
  static FusedCommand carrying(FoldedWrite folded) {
    FusedCommand fused = new FusedCommand(folded.write.op.word);
    fused.command.asking = folded.write.importer != null;
    fused.carryWithKey(folded);
    return fused;
  }

  /** Returns an {@code MSET} or a {@code DEL} that has no keys yet. */
  static FusedCommand forManyKeys(Op op) {
    return new FusedCommand(op == Op.SET ? MSET : op.word);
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
