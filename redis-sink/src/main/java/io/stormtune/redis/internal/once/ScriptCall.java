package io.stormtune.redis.internal.once;

import com.codahale.metrics.Counter;
import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.LuaScript;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.fold.CommandPlan;
import io.stormtune.redis.internal.fold.FoldedWrite;
import io.stormtune.redis.internal.fold.FusedCommand;
import io.stormtune.redis.internal.fold.Op;
import io.stormtune.redis.internal.fold.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One call of {@code once.lua} with some of a queue's parts, and the reading of its answer. */
final class ScriptCall {
  private static final LuaScript SCRIPT = new LuaScript(ScriptCall.class, "judge.lua", "once.lua");
  private static final byte[] YES = Bytes.utf8("1");
  private static final byte[] NO = Bytes.utf8("0");

  private final SlotQueue queue;
  private final List<TuplePart> parts;
  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte[]> arguments = new ArrayList<>();

  /** The blocks and the commands in the order of the call, by which the answer counts. */
  private final List<Block> blocks = new ArrayList<>();

  private final List<Command> commands;
  final Command command;

  /** The ids of a call that share one hash field. */
  private static final class Block {
    TuplePart last;
    int mask;

    Block(TuplePart first) {
      last = first;
    }
  }

  /**
   * Plans a call.
   *
   * @param first whether the server is new to us, so that the call loads the script and checks the
   *     ACL
   */
  ScriptCall(SlotQueue queue, IdRecord record, boolean held, boolean first) {
    this.queue = queue;
    this.parts = queue.take();
    CommandPlan plan = new CommandPlan(parts.size());
    Map<Bytes, Block> byField = new HashMap<>();
    Map<Integer, List<Block>> byShard = new HashMap<>();
    for (TuplePart part : parts) {
      Id id = part.tuple.id;
      Block block = byField.get(id.field());
      part.neighbour = block == null ? null : block.last;
      if (block == null) {
        block = new Block(part);
        byField.put(id.field(), block);
        byShard.computeIfAbsent(id.shard(record.shards), any -> new ArrayList<>()).add(block);
      }
      block.last = part;
      part.original = null;
      if ((block.mask & id.bit()) != 0) {
        part.original = originalOf(part);
      } else {
        block.mask |= id.bit();
        for (int i = 0; i < part.writes.size(); i++) {
          plan.add(part.writes.get(i), part);
        }
      }
    }
    this.commands = plan.commandsByKey();
    String prefix = record.prefix(queue.slot);
    keys.add(Bytes.utf8(prefix + "clock"));
    keys.add(Bytes.utf8(prefix + "scratch"));
    arguments.add(Bytes.decimal(record.retentionMillis()));
    arguments.add(Bytes.decimal(record.longestTtlMillis()));
    arguments.add(held ? YES : NO);
    arguments.add(first ? YES : NO);
    arguments.add(plan.revisitsKeys() ? Bytes.decimal(parts.size() == 1 ? 2 : 1) : NO);
    byShard.forEach(
        (shard, list) -> addShard(prefix + shard, record.shardTtlMillis(queue.slot, shard), list));
    arguments.add(NO);
    addCommands();
    this.command = SCRIPT.call(first, keys, arguments);
  }

  int commandCount() {
    return commands.size();
  }

  /** Ends the parts that the answer decides, and gives the others back to the queue. */
  void settle(Counter duplicates) {
    boolean tangled = false;
    if (command.outcome == Outcome.CONFIRMED) {
      List<?> answer = (List<?>) command.reply();
      List<?> details = answer.subList(1, answer.size());
      switch (Bytes.text(answer.get(0))) {
        case "known" -> skipKnown(details, duplicates);
        case "refused" -> tangled = refuse(details, false, duplicates);
        default -> {
          if (!details.isEmpty()) {
            refuse(details, true, duplicates);
          }
          finishWritten(duplicates);
        }
      }
      finishCopies(duplicates);
    }
    queue.putBack(parts, tangled);
  }

  private static TuplePart originalOf(TuplePart copy) {
    TuplePart part = Objects.requireNonNull(copy.neighbour);
    while (part.tuple.id.bit() != copy.tuple.id.bit()) {
      part = Objects.requireNonNull(part.neighbour);
    }
    return Objects.requireNonNullElse(part.original, part);
  }

  private void addShard(String name, long ttlMillis, List<Block> all) {
    for (int from = 0; from < all.size(); from += FusedCommand.MOST_ELEMENTS) {
      List<Block> some = all.subList(from, Math.min(all.size(), from + FusedCommand.MOST_ELEMENTS));
      keys.add(Bytes.utf8(name + ":new"));
      keys.add(Bytes.utf8(name + ":old"));
      arguments.add(Bytes.decimal(some.size()));
      arguments.add(Bytes.decimal(ttlMillis));
      some.forEach(block -> arguments.add(block.last.tuple.id.field().data));
      some.forEach(block -> arguments.add(block.mask == 1 ? YES : Bytes.decimal(block.mask)));
      blocks.addAll(some);
    }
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
      // A channel is no key, and an ACL would check it as one.
      int firstArgument = model.get(0) == Op.PUBLISH.word ? 1 : 2;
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

  private void skipKnown(List<?> blocksAndMasks, Counter duplicates) {
    for (int i = 0; i < blocksAndMasks.size(); i += 2) {
      Block block = blocks.get(integer(blocksAndMasks.get(i)));
      int known = integer(blocksAndMasks.get(i + 1));
      for (TuplePart part = block.last; part != null; part = part.neighbour) {
        if ((known & part.tuple.id.bit()) != 0) {
          part.finish(duplicates);
        }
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
