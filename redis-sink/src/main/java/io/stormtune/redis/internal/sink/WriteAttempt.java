package io.stormtune.redis.internal.sink;

import io.stormtune.batch.Delivery;
import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.Routes;
import io.stormtune.redis.internal.fold.CommandPlan;
import io.stormtune.redis.internal.fold.FoldedWrite;
import io.stormtune.redis.internal.fold.KeyRun;
import io.stormtune.redis.internal.fold.Op;
import io.stormtune.redis.internal.fold.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import redis.clients.jedis.HostAndPort;

/**
 * One trip to Redis with a batch's unconfirmed writes, and the reading of its answers.
 *
 * <p>Redis can refuse one command of a pipeline and run the next: out of memory, it still deletes,
 * trims and publishes. So when a write is not confirmed, whatever ran after it on the same key is
 * sent again behind it. Two kinds of write cannot be repeated like that, and wait for a round of
 * their own: a publish, and a trim that would cut the list a second time.
 */
final class WriteAttempt {
  private final List<Delivery<TupleWrites>> deliveries;
  private final Routes routes;
  private final Map<HostAndPort, CommandPlan> plans = new HashMap<>();
  private final Set<Bytes> waitingKeys = new HashSet<>();

  /** For each key with an unconfirmed write, the run of the first such write. */
  private final Map<Bytes, KeyRun> brokenAt = new HashMap<>();

  WriteAttempt(List<Delivery<TupleWrites>> deliveries, Routes routes) {
    this.deliveries = deliveries;
    this.routes = routes;
  }

  /** Plans the writes that can go now. */
  Pipeline pipeline() {
    planAll(false);
    if (plans.isEmpty()) {
      planAll(true);
    }
    Pipeline pipeline = new Pipeline();
    plans.forEach((node, plan) -> pipeline.addAll(node, plan.commandsBySlot(routes::slotOf)));
    return pipeline;
  }

  /** Gives each tuple that Redis has fully answered its verdict, and returns the others. */
  List<Delivery<TupleWrites>> settle() {
    List<Delivery<TupleWrites>> open = new ArrayList<>();
    for (Delivery<TupleWrites> delivery : deliveries) {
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
        open.add(delivery);
      }
    }
    return open;
  }

  private void planAll(boolean publishes) {
    for (Delivery<TupleWrites> delivery : deliveries) {
      List<Write> writes = delivery.value().list;
      boolean waiting = false;
      for (int i = 0; i < writes.size(); i++) {
        Write write = writes.get(i);
        if (write.done || (write.op == Op.PUBLISH) != publishes) {
          continue;
        }
        CommandPlan plan = planFor(write);
        waiting = waiting || mustWait(write, plan);
        if (waiting) {
          waitingKeys.add(write.key);
        } else {
          plan.add(write, delivery);
        }
      }
    }
  }

  private boolean mustWait(Write write, CommandPlan plan) {
    return (!waitingKeys.isEmpty() && waitingKeys.contains(write.key))
        || (write.trim != null && !write.trim.isRepeatable() && plan.touches(write.key));
  }

  private CommandPlan planFor(Write write) {
    HostAndPort node =
        write.importer != null ? write.importer : routes.nodeOf(routes.slotOf(write.key));
    CommandPlan plan = plans.get(node);
    if (plan == null) {
      plan = new CommandPlan(deliveries.size());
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
        if (folded.summed && Outcome.isOverflow(command.error)) {
          write.alone = true;
        } else {
          tuple.refuse(write, command.error);
          write.done = true;
        }
      }
      case ASK -> {
        // A lone endpoint stays where the user put it, even if that is a node of a Cluster.
        if (routes.isCluster()) {
          write.alone = true;
          write.importer = routes.redirectIn(command.error, write.key);
        }
      }
      case TRYAGAIN -> write.alone = true;
      default -> {}
    }
    if (!write.done && write.op != Op.PUBLISH) {
      brokenAt.putIfAbsent(write.key, folded.run);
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
