package io.stormtune.redis.internal.once;

import com.codahale.metrics.Counter;
import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.fold.CommandPlan;
import io.stormtune.redis.internal.fold.FoldedWrite;
import io.stormtune.redis.internal.fold.Op;
import io.stormtune.redis.internal.fold.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One call of {@code once.lua} with some of a queue's parts, and the reading of its answer. */
final class ScriptCall {
  /**
   * Redis serves nobody else during a script, so a call is kept to a few milliseconds: this many
   * folded writes, and this many blocks of marks. Their keys also fit into one request.
   */
  private static final int MOST_WRITES = 3_500;

  /** A tuple this large goes alone, so that none of its values is packed into a longer argument. */
  private static final int LARGE_TUPLE_BYTES = 512 << 10;

  private static final byte[] YES = Bytes.decimal(1);
  private static final byte[] NO = Bytes.decimal(0);

  private final SlotQueue queue;
  private final ReplayRecord record;
  private final ValueStaging staging;
  private final List<TuplePart> parts;
  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte[]> arguments = new ArrayList<>();

  /** The blocks and the commands in the order of the call, by which the answer counts. */
  private final List<MarkBlock> blocks;

  private final List<Command> commands;
  private final List<Command> staged;
  private boolean onlyIncrements = true;
  private @Nullable Command call;

  /** Plans a call with the next parts of the queue. */
  ScriptCall(SlotQueue queue, ReplayRecord record, ValueStaging staging) {
    this.queue = queue;
    this.record = record;
    this.staging = staging;
    this.parts = new ArrayList<>(queue.available());
    CommandPlan plan = new CommandPlan(Math.min(queue.available(), MOST_WRITES));
    Collection<MarkBlock> unordered = takeParts(plan);
    this.commands = plan.commandsByKey();
    // The judge needs to see values, and a moving slot takes no new key on its old node.
    this.staged =
        plan.revisitsKeys() || queue.moving ? List.of() : staging.stage(commands, queue.slot);
    keys.add(Bytes.utf8("stormtune:" + queue.slot.tag() + "scratch"));
    arguments.add(NO);
    arguments.add(Bytes.utf8(guardAgainstErrors(plan)));
    this.blocks = record.describe(unordered, queue.slot, keys, arguments);
    addCommands();
  }

  Set<Bytes> keys() {
    return keys.stream().map(Bytes::new).collect(Collectors.toSet());
  }

  /**
   * Returns the commands to send.
   *
   * @param first whether the server is new to us, so that the call loads the script and checks the
   *     ACL
   * @param importing whether the server is still importing the slot
   */
  List<Command> toCommands(boolean first, boolean importing) {
    arguments.set(0, first ? YES : NO);
    call = record.script().call(first, importing, keys, arguments);
    if (staged.isEmpty()) {
      return List.of(call);
    }
    List<Command> all = new ArrayList<>(staged);
    all.add(call);
    all.add(ValueStaging.cleanUp(staged));
    return all;
  }

  Outcome outcome() {
    return Objects.requireNonNull(call).outcome;
  }

  int commandCount() {
    return commands.size();
  }

  /** Ends the parts that the answer decides, and gives the others back to the queue. */
  void settle(Counter duplicates) {
    boolean tangled = false;
    if (outcome() == Outcome.CONFIRMED) {
      List<?> answer = (List<?>) Objects.requireNonNull(call).reply();
      record.heard((Long) answer.get(1));
      List<?> details = answer.subList(2, answer.size());
      switch (Bytes.text(answer.get(0))) {
        case "known" -> skipKnown(details, duplicates);
        case "unstaged" -> staging.pause();
        case "refused" -> tangled = refuse(details, false, duplicates);
        default -> {
          if (!details.isEmpty()) {
            refuse(details, true, duplicates);
          }
          finishWritten(duplicates);
        }
      }
      finishCopies(duplicates);
    } else if (outcome() == Outcome.PASSING && !staged.isEmpty()) {
      // The staged values may be what has filled the server's memory.
      staging.pause();
    }
    queue.moving |= outcome() == Outcome.ASK || outcome() == Outcome.TRYAGAIN;
    queue.putBack(parts, tangled);
  }

  /** Takes parts, adds each mark's writes to the plan once, and returns the marks in blocks. */
  private Collection<MarkBlock> takeParts(CommandPlan plan) {
    Map<Mark.Word, MarkBlock> byWord = new HashMap<>();
    for (int left = queue.available(); left > 0 && byWord.size() < MOST_WRITES; left--) {
      TuplePart part = queue.peek();
      if (!parts.isEmpty() && !fits(part, plan)) {
        break;
      }
      Mark mark = part.tuple.mark;
      MarkBlock block = byWord.computeIfAbsent(mark.word(), MarkBlock::new);
      part.original = block.holderOf(mark);
      if (part.original != null && mark.timestamp() > part.original.tuple.mark.timestamp()) {
        // This is no copy. The next call will find the other on record, and see that.
        break;
      }
      parts.add(queue.take());
      block.add(part);
      for (int i = 0; part.original == null && i < part.writes.size(); i++) {
        plan.add(part.writes.get(i), part);
      }
      onlyIncrements &= isOneIncrement(part.writes);
    }
    return byWord.values();
  }

  private boolean fits(TuplePart part, CommandPlan plan) {
    return plan.size() + 2 * part.writes.size() <= MOST_WRITES
        && part.tuple.writes.bytes() <= LARGE_TUPLE_BYTES
        && parts.get(0).tuple.writes.bytes() <= LARGE_TUPLE_BYTES;
  }

  /** A call's sum of such increments is far from the one long that has no negative. */
  private static boolean isOneIncrement(List<Write> writes) {
    Write write = writes.get(0);
    return writes.size() == 1
        && (write.op == Op.INCRBY || write.op == Op.HINCRBY)
        && write.number > -(1L << 48);
  }

  /** Returns the cheapest of the ways that {@code once.lua} lists. */
  private String guardAgainstErrors(CommandPlan plan) {
    if (plan.revisitsKeys()) {
      return parts.size() == 1 ? "lone" : "judge";
    }
    return onlyIncrements ? "undo" : "check";
  }

  /** Adds the commands, naming a stretch of the same name and length only once. */
  @SuppressWarnings("ReferenceEquality") // Each Op has one array for its name.
  private void addCommands() {
    for (int from = 0, to = 0; from < commands.size(); from = to) {
      List<byte[]> model = commands.get(from).words;
      while (to < commands.size()
          && commands.get(to).words.get(0) == model.get(0)
          && commands.get(to).words.size() == model.size()) {
        to++;
      }
      int firstArgument = 1 + keysOf(model.get(0));
      arguments.add(model.get(0));
      arguments.add(Bytes.decimal(to - from));
      arguments.add(Bytes.decimal(model.size() - firstArgument));
      for (Command each : commands.subList(from, to)) {
        for (int i = 1; i < each.words.size(); i++) {
          (i < firstArgument ? keys : arguments).add(each.words.get(i));
        }
      }
    }
  }

  /** A channel is no key, and an ACL would check it as one. */
  @SuppressWarnings("ReferenceEquality")
  private static int keysOf(byte[] name) {
    if (name == Op.PUBLISH.word) {
      return 0;
    }
    boolean versioned = name == Op.SETIFNEWER.word || name == Op.HSETIFNEWER.word;
    return versioned || name == ValueStaging.SET_STAGED ? 2 : 1;
  }

  /** Ends the parts that are not new, unless the record objects to one of them. */
  private void skipKnown(List<?> findings, Counter duplicates) {
    List<TuplePart> known = new ArrayList<>();
    for (int i = 0; i < findings.size(); i += 4) {
      MarkBlock block = blocks.get(integer(findings.get(i)));
      int bits = integer(findings.get(i + 1));
      long latest = (Long) findings.get(i + 2);
      long floor = (Long) findings.get(i + 3);
      for (TuplePart part = block.last; part != null; part = part.neighbour) {
        if ((bits & part.tuple.mark.bit()) != 0) {
          record.review(part.tuple, queue.slot, latest, floor);
          known.add(part);
        }
      }
    }
    for (TuplePart part : known) {
      if (!part.done) {
        part.finish(duplicates);
      }
    }
  }

  /**
   * Rejects the tuples that are to blame for the errors. One that failed only after, or summed
   * with, the writes of others may be innocent.
   *
   * @param applied whether the other commands have run, so that there is no second try
   * @return whether some error could not be pinned on a tuple
   */
  private boolean refuse(List<?> commandsAndErrors, boolean applied, Counter duplicates) {
    for (int i = 0; i < commandsAndErrors.size(); i += 2) {
      commands
          .get(integer(commandsAndErrors.get(i)))
          .fail(Bytes.text(commandsAndErrors.get(i + 1)));
    }
    boolean tangled = false;
    for (TuplePart part : parts) {
      if (part.original != null) {
        continue;
      }
      boolean guilty = false;
      for (Write write : part.writes) {
        FoldedWrite folded = Objects.requireNonNull(write.folded);
        String error = Objects.requireNonNull(folded.command).error;
        if (error.isEmpty()) {
          continue;
        }
        boolean certain = folded.run.firstOnKey && !(folded.summed && Outcome.isOverflow(error));
        if (certain || applied || parts.size() == 1) {
          part.tuple.writes.refuse(write, error);
          guilty = true;
        } else {
          tangled = true;
        }
      }
      if (guilty) {
        part.finishFresh(duplicates);
      }
    }
    return tangled;
  }

  private void finishWritten(Counter duplicates) {
    for (TuplePart part : parts) {
      if (!part.done && part.original == null) {
        part.finishFresh(duplicates);
      }
    }
  }

  private void finishCopies(Counter duplicates) {
    for (TuplePart part : parts) {
      TuplePart original = part.original;
      if (!part.done && original != null && original.done) {
        if (original.tuple.writes.refusal != null) {
          part.tuple.writes.refusal = original.tuple.writes.refusal;
        }
        part.finish(duplicates);
      }
    }
  }

  private static int integer(Object reply) {
    return ((Long) reply).intValue();
  }
}
