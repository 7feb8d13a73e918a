package io.stormtune.redis.internal.sink;

import io.stormtune.batch.Delivery;
import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.Routes;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.client.SlotMover;
import io.stormtune.redis.internal.fold.CommandPlan;
import io.stormtune.redis.internal.fold.FoldedWrite;
import io.stormtune.redis.internal.fold.KeyRun;
import io.stormtune.redis.internal.fold.Op;
import io.stormtune.redis.internal.fold.Write;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import redis.clients.jedis.HostAndPort;

/**
 * One trip to Redis with a batch's unconfirmed writes, and the reading of its answers.
 *
 * <p>Redis can refuse one command of a pipeline and run the next: out of memory, it still deletes,
 * trims and publishes. So when a write is not confirmed, whatever ran after it on the same key is
 * sent again behind it. Three kinds of write cannot be repeated like that, and wait for an attempt
 * of their own: a publish, a trim that would cut the list a second time, and a command of the
 * user's.
 */
final class WriteAttempt {
  /**
   * An attempt stops looking once it has passed over this many more tuples than it has planned.
   * Otherwise a batch in which each tuple waits for the last would take quadratic time.
   */
  private static final int MOST_PASSED_OVER = 16;

  private final Deque<Delivery<TupleWrites>> open;
  private final List<Delivery<TupleWrites>> taken = new ArrayList<>();
  private final Routes routes;
  private final Map<HostAndPort, CommandPlan> plans = new HashMap<>();
  private final Set<Bytes> waitingKeys = new HashSet<>();

  /** For each key with an unconfirmed write, the run of the first such write. */
  private final Map<Bytes, KeyRun> brokenAt = new HashMap<>();

  /** The versioned writes that met a moving slot. */
  private final List<Write> stranded = new ArrayList<>();

  /** Makes an attempt that takes tuples from the head of {@code open}. */
  WriteAttempt(Deque<Delivery<TupleWrites>> open, Routes routes) {
    this.open = open;
    this.routes = routes;
  }

  /** Plans the writes that can go now. */
  Pipeline pipeline() {
    if (onlyPublishes(open.getFirst())) {
      while (!open.isEmpty() && onlyPublishes(open.getFirst())) {
        planNext(true);
      }
    } else {
      for (int credit = MOST_PASSED_OVER; credit > 0 && !open.isEmpty(); ) {
        credit += planNext(false) ? 1 : -1;
      }
    }
    Pipeline pipeline = new Pipeline();
    plans.forEach((node, plan) -> pipeline.addAll(node, plan.commandsBySlot(routes::slotOf)));
    return pipeline;
  }

  boolean callsScripts() {
    return plans.values().stream().anyMatch(CommandPlan::callsScripts);
  }

  /** Gives each tuple that Redis has fully answered its verdict, and puts the others back. */
  void settle() {
    List<Delivery<TupleWrites>> unfinished = new ArrayList<>();
    for (Delivery<TupleWrites> delivery : taken) {
      TupleWrites tuple = delivery.value();
      boolean done = true;
      for (int i = 0; i < tuple.list.size(); i++) {
        Write write = tuple.list.get(i);
        if (write.folded != null) {
          settle(tuple, write, write.folded);
          write.folded = null;
        }
        done &= write.done;
      }
      if (done) {
        tuple.conclude(delivery);
      } else {
        unfinished.add(delivery);
      }
    }
    unfinished.reversed().forEach(open::addFirst);
  }

  /** Moves the keys of versioned writes that met a moving slot to where they can be written. */
  void followMovingSlots(RoutingClient client) {
    Map<Integer, List<Write>> bySlot =
        stranded.stream().collect(Collectors.groupingBy(write -> routes.slotOf(write.key)));
    bySlot.forEach((slot, writes) -> {
      Set<Bytes> keys = new HashSet<>();
      for (Write write : writes) {
        keys.add(write.key);
        keys.add(Objects.requireNonNull(write.versionKey));
      }
      SlotMover.sendAhead(client, slot, keys)
          .ifPresent(importer -> writes.forEach(write -> write.importer = importer));
    });
  }

  private static boolean onlyPublishes(Delivery<TupleWrites> delivery) {
    return delivery.value().list.stream().allMatch(write -> write.done || write.op == Op.PUBLISH);
  }

  /** Takes the next tuple, and returns false if some of its writes have to wait. */
  private boolean planNext(boolean publishes) {
    Delivery<TupleWrites> delivery = open.removeFirst();
    taken.add(delivery);
    List<Write> writes = delivery.value().list;
    boolean waiting = false;
    for (int i = 0; i < writes.size(); i++) {
      Write write = writes.get(i);
      write.folded = null;
      if (write.done || (write.op == Op.PUBLISH) != publishes) {
        continue;
      }
      CommandPlan plan = planFor(write);
      waiting = waiting || mustWait(write, plan);
      if (waiting) {
        waitingKeys.add(write.key);
        waitingKeys.addAll(write.statedKeys);
      } else {
        plan.add(write, delivery);
      }
    }
    return !waiting;
  }

  private boolean mustWait(Write write, CommandPlan plan) {
    if (write.op == Op.COMMAND) {
      return write.statedKeys.stream().anyMatch(waitingKeys::contains)
          || plan.wouldFollowAnother(write);
    }
    return (!waitingKeys.isEmpty() && waitingKeys.contains(write.key))
        || (write.trim != null && !write.trim.isRepeatable() && plan.touches(write.key));
  }

  private CommandPlan planFor(Write write) {
    HostAndPort node = write.importer != null ? write.importer : routes.ownerOf(write.key);
    CommandPlan plan = plans.get(node);
    if (plan == null) {
      plan = new CommandPlan(open.size() + 1);
      plans.put(node, plan);
    }
    return plan;
  }

  private void settle(TupleWrites tuple, Write write, FoldedWrite folded) {
    Command command = Objects.requireNonNull(folded.command);
    write.importer = null;
    if (!brokenAt.isEmpty() && ranTooEarly(write, folded, command)) {
      return;
    }
    switch (command.outcome) {
      case CONFIRMED -> write.done = true;
      case LASTING -> {
        boolean mayBeInnocent =
            write.op.isVersioned()
                ? !write.alone
                : folded.summed && Outcome.isOverflow(command.error);
        if (mayBeInnocent) {
          write.alone = true;
        } else {
          tuple.refuse(write, command.error);
          write.done = true;
        }
      }
      case ASK, TRYAGAIN -> {
        write.alone = true;
        if (write.op.isVersioned()) {
          stranded.add(write);
        } else if (command.outcome == Outcome.ASK && routes.isCluster()) {
          write.importer = routes.redirectIn(command.error, write.key);
        }
      }
      default -> {}
    }
    if (!write.done && write.op != Op.PUBLISH) {
      brokenAt.putIfAbsent(write.key, folded.run);
      write.statedKeys.forEach(key -> brokenAt.putIfAbsent(key, folded.run));
    }
  }

  /** Returns whether Redis ran the write ahead of an earlier one on which its effect depends. */
  private boolean ranTooEarly(Write write, FoldedWrite folded, Command command) {
    KeyRun broken = brokenAt.get(write.key);
    boolean ran = command.outcome == Outcome.CONFIRMED || command.outcome == Outcome.LASTING;
    return ran
        && broken != null
        && (folded.run != broken || folded == broken.cap || folded == broken.ttl);
  }
}
