package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private int size;
  private boolean revisitsKeys;
  private boolean removesVersions;
  private boolean callsScripts;

  private @Nullable Object tuple;

  /** The level that an append of the current tuple must reach. */
  private int floor;

  /** The run that took the current tuple's last write, if that was an append. */
  private @Nullable KeyRun appendedTo;

  public CommandPlan(int expectedKeys) {
    latest = HashMap.newHashMap(expectedKeys);
  }

  /** Adds a write. Those of one tuple, known by its identity, must be added together. */
  public void add(Write write, Object ofTuple) {
    place(write, ofTuple);
    if (!Objects.requireNonNull(write.folded).merged) {
      size += write.versionKey == null ? 1 : 2;
    }
  }

  /** Returns how many writes are left after folding. One with a second key counts twice. */
  public int size() {
    return size;
  }

  @SuppressWarnings("ReferenceEquality")
  private void place(Write write, Object ofTuple) {
    if (ofTuple != tuple) {
      tuple = ofTuple;
      floor = 0;
      appendedTo = null;
    }
    if (write.op == Op.PUBLISH) {
      publishes.add(new KeyRun(write, 0, true));
      return;
    }
    if (write.op == Op.COMMAND) {
      addUsersOwn(write);
      return;
    }
    removesVersions |= write.versionKey != null && write.op.removesValues();
    boolean appends = write.op.fold == Op.Fold.APPEND && write.op != Op.LTRIM;
    KeyRun run = latest.get(write.key);
    int lowest = appends && (run == null || run != appendedTo) ? floor : 0;
    if (run == null || run.level < lowest || !run.absorb(write)) {
      revisitsKeys |= run != null;
      run = open(write, Math.max(lowest, run == null ? 0 : run.level + 1), run == null);
      latest.put(write.key, run);
    }
    floor = Math.max(floor, run.level + 1);
    appendedTo = appends ? run : null;
  }

  public boolean touches(Bytes key) {
    return latest.containsKey(key);
  }

  /** Returns whether a command of the user's would follow some other kind of write to its keys. */
  public boolean wouldFollowAnother(Write command) {
    for (Bytes key : command.statedKeys) {
      KeyRun run = latest.get(key);
      if (run != null && !run.first.write.isCommandLike(command)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether {@link #commandsBySlot} has made a call of a script. */
  public boolean callsScripts() {
    return callsScripts;
  }

  /** Returns whether some key has more than one run. */
  public boolean revisitsKeys() {
    return revisitsKeys;
  }

  /** Returns the commands, each for one key. A versioned one has its versions' key second. */
  public List<Command> commandsByKey() {
    return commands(null);
  }

  /** Returns the commands, in which sets, deletes and versioned writes in one slot are fused. */
  public List<Command> commandsBySlot(ToIntFunction<Bytes> slotOf) {
    return commands(slotOf);
  }

  /** Puts a command above all earlier writes of its tuple and to its keys, and below later ones. */
  private void addUsersOwn(Write write) {
    int level = floor;
    for (Bytes key : write.statedKeys) {
      KeyRun earlier = latest.get(key);
      level = earlier == null ? level : Math.max(level, earlier.level + 1);
    }
    KeyRun run = open(write, level, false);
    write.statedKeys.forEach(key -> latest.put(key, run));
    floor = level + 1;
    appendedTo = null;
  }

  private KeyRun open(Write write, int level, boolean firstOnKey) {
    KeyRun run = new KeyRun(write, level, firstOnKey);
    while (levels.size() <= level) {
      levels.add(new ArrayList<>());
    }
    levels.get(level).add(run);
    return run;
  }

  private List<Command> commands(@Nullable ToIntFunction<Bytes> slotOf) {
    List<Command> commands = new ArrayList<>();
    for (List<KeyRun> level : levels) {
      Map<Integer, FusedCommand> sets = new HashMap<>();
      Map<Integer, FusedCommand> deletes = new HashMap<>();
      Map<Integer, VersionedCall> versioned = new HashMap<>();
      for (KeyRun run : level) {
        Write write = run.first.write;
        boolean plain = write.op == Op.DEL || (write.op == Op.SET && run.first.number == 0);
        if (slotOf != null && plain && !write.alone) {
          int slot = slotOf.applyAsInt(write.key);
          fuseAcrossKeys(run.first, write.op == Op.SET ? sets : deletes, slot, commands);
        } else if (slotOf != null && write.op.isVersioned()) {
          addVersioned(run, versioned, slotOf.applyAsInt(write.key), commands);
        } else {
          addBody(run, commands);
        }
      }
      versioned.values().forEach(call -> addCall(call, commands));
      for (KeyRun run : level) {
        addAlone(run.cap, commands);
        addAlone(run.ttl, commands);
        if (removesVersions) {
          removeVersions(run.first, commands);
          removeVersions(run.ttl, commands);
        }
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

  private void addVersioned(
      KeyRun run, Map<Integer, VersionedCall> open, int slot, List<Command> commands) {
    for (FoldedWrite folded = run.first; folded != null; folded = folded.next) {
      boolean alone = folded.write.alone;
      VersionedCall call =
          alone ? new VersionedCall() : open.computeIfAbsent(slot, _ -> new VersionedCall());
      call.carry(folded);
      if (alone || call.isFull()) {
        open.remove(slot, call);
        addCall(call, commands);
      }
    }
  }

  private void addCall(VersionedCall call, List<Command> commands) {
    // The first call carries the script's source, so none depends on what the server remembers.
    commands.add(call.toCommand(!callsScripts));
    callsScripts = true;
  }

  private static void removeVersions(@Nullable FoldedWrite first, List<Command> commands) {
    for (FoldedWrite folded = first; folded != null; folded = folded.next) {
      Bytes versionKey = folded.write.versionKey;
      if (versionKey != null && folded.write.op.removesValues()) {
        commands.add(FusedCommand.onVersions(folded, versionKey));
      }
    }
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
