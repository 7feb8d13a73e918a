package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Folds writes, and fuses them into the fewest commands that leave Redis as the writes would, sent
 * one by one.
 *
 * <p>Writes to different keys are independent, so only each key's own order matters. A write joins
 * its key's latest {@link KeyRun} or starts the next, one level up. Within a level each key appears
 * once, so a level's commands can go in any order and its plain sets can share an {@code MSET}. One
 * order across keys is kept too: an append sits above everything that its tuple wrote before it,
 * and publishes come last, so that whoever sees them finds the values that they announce.
 */
public final class CommandPlan {
  private final Map<Bytes, KeyRun> latest;
  private final List<List<KeyRun>> levels = new ArrayList<>();
  private final List<KeyRun> publishes = new ArrayList<>();
  private boolean revisitsKeys;

  private @Nullable Object tuple;

  /** The level that an append of the current tuple must reach. */
  private int floor;

  /** The run that took the current tuple's last write, if that was an append. */
  private @Nullable KeyRun appendedTo;

  public CommandPlan(int expectedKeys) {
    latest = new HashMap<>(expectedKeys + expectedKeys / 3 + 1);
  }

  /** Adds a write. Those of one tuple, known by its identity, must be added together. */
  @SuppressWarnings("ReferenceEquality")
  public void add(Write write, Object ofTuple) {
    if (ofTuple != tuple) {
      tuple = ofTuple;
      floor = 0;
      appendedTo = null;
    }
    if (write.op == Op.PUBLISH) {
      publishes.add(new KeyRun(write, 0, true));
      return;
    }
    boolean appends = write.op.fold == Op.Fold.APPEND && write.op != Op.LTRIM;
    KeyRun run = latest.get(write.key);
    int lowest = appends && (run == null || run != appendedTo) ? floor : 0;
    if (run == null || run.level < lowest || !run.absorb(write)) {
      revisitsKeys |= run != null;
      run = new KeyRun(write, Math.max(lowest, run == null ? 0 : run.level + 1), run == null);
      latest.put(write.key, run);
      while (levels.size() <= run.level) {
        levels.add(new ArrayList<>());
      }
      levels.get(run.level).add(run);
    }
    floor = Math.max(floor, run.level + 1);
    appendedTo = appends ? run : null;
  }

  public boolean touches(Bytes key) {
    return latest.containsKey(key);
  }

  /** Returns whether some key has more than one run. */
  public boolean revisitsKeys() {
    return revisitsKeys;
  }

  /** Returns the commands, each for one key. */
  public List<Command> commandsByKey() {
    return commands(null);
  }

  /** Returns the commands, in which sets and deletes of keys in one slot are fused. */
  public List<Command> commandsBySlot(ToIntFunction<Bytes> slotOf) {
    return commands(slotOf);
  }

  private List<Command> commands(@Nullable ToIntFunction<Bytes> slotOf) {
    List<Command> commands = new ArrayList<>();
    for (List<KeyRun> level : levels) {
      Map<Integer, FusedCommand> sets = new HashMap<>();
      Map<Integer, FusedCommand> deletes = new HashMap<>();
      for (KeyRun run : level) {
        Write write = run.first.write;
        boolean plain = write.op == Op.DEL || (write.op == Op.SET && run.first.number == 0);
        if (slotOf != null && plain && !write.alone) {
          int slot = slotOf.applyAsInt(write.key);
          fuseAcrossKeys(run.first, write.op == Op.SET ? sets : deletes, slot, commands);
        } else {
          addBody(run, commands);
        }
      }
      for (KeyRun run : level) {
        addAlone(run.cap, commands);
        addAlone(run.ttl, commands);
      }
    }
    publishes.forEach(run -> addAlone(run.first, commands));
    return commands;
  }

  private static void fuseAcrossKeys(
      FoldedWrite folded, Map<Integer, FusedCommand> open, int slot, List<Command> commands) {
    FusedCommand fused = open.get(slot);
    if (fused == null || fused.isFull()) {
      fused = FusedCommand.forManyKeys(folded.write.op);
      open.put(slot, fused);
      commands.add(fused.command);
    }
    fused.carryWithKey(folded);
  }

  private static void addBody(KeyRun run, List<Command> commands) {
    // A family has one variadic command at most.
    FusedCommand fused = null;
    for (FoldedWrite folded = run.first; folded != null; folded = folded.next) {
      if (!folded.write.op.variadic) {
        addAlone(folded, commands);
      } else if (fused == null || fused.isFull()) {
        fused = FusedCommand.carrying(folded);
        commands.add(fused.command);
      } else {
        fused.carry(folded);
      }
    }
  }

  private static void addAlone(@Nullable FoldedWrite folded, List<Command> commands) {
    if (folded != null) {
      commands.add(FusedCommand.carrying(folded).command);
    }
  }
}
