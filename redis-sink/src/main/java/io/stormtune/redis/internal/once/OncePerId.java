package io.stormtune.redis.internal.once;

import io.stormtune.batch.Delivery;
import io.stormtune.batch.Destination;
import io.stormtune.redis.RedisWriter;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RedisException;
import io.stormtune.redis.internal.client.Routes;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.fold.Write;
import io.stormtune.redis.internal.sink.SinkMetrics;
import io.stormtune.redis.internal.sink.TupleWrites;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.tuple.Tuple;
import redis.clients.jedis.HostAndPort;

/**
 * Sends a batch inside a script that records its ids in the same atomic step.
 *
 * <p>A call applies all of its writes or none. If some ids are on record, or a write would fail,
 * the script says which, and the rest is folded again without them. So any call can be repeated
 * blindly, and no state has to survive a failure. A script may touch only one slot, so on a Cluster
 * each slot is a {@link SlotQueue} with its own record, and the queues advance side by side.
 */
public final class OncePerId implements Destination<IdentifiedWrites> {
  /** Lua cannot pass more than about 8,000 values to a command. */
  private static final int MOST_ARGUMENTS = 7_000;

  private final RedisWriter writer;
  private final RoutingClient client;
  private final SinkMetrics metrics;
  private final IdRecord record;
  private final IdDigester digester;
  private final EvictionCheck evictionCheck;
  private final RetentionHold hold;

  /** The nodes that are known to have the script. */
  private final Set<HostAndPort> loaded = new HashSet<>();

  public OncePerId(
      RedisWriter writer,
      RoutingClient client,
      SinkMetrics metrics,
      IdSettings ids,
      IdRecord record) {
    this.writer = writer;
    this.client = client;
    this.metrics = metrics;
    this.record = record;
    this.digester = new IdDigester(ids.fields());
    this.evictionCheck = new EvictionCheck(client, ids.noEviction());
    this.hold = new RetentionHold(client, record, ids.fields());
  }

  @Override
  public IdentifiedWrites convert(Tuple tuple) {
    Id id = digester.of(tuple);
    TupleWrites writes = TupleWrites.record(tuple, writer);
    for (int i = 0; i < writes.list.size(); i++) {
      if (writes.list.get(i).arguments.size() > MOST_ARGUMENTS) {
        throw new IllegalArgumentException(
            "under oncePerId, a stream entry must have fewer than 3,500 fields");
      }
    }
    return new IdentifiedWrites(id, writes);
  }

  @Override
  public long bytesOf(IdentifiedWrites tuple) {
    return tuple.writes.bytes();
  }

  @Override
  public void write(List<Delivery<IdentifiedWrites>> batch) {
    Collection<SlotQueue> queues = queues(batch, client.routes());
    int commands = 0;
    try {
      while (!queues.isEmpty()) {
        commands += advance(queues);
        queues.removeIf(SlotQueue::isEmpty);
      }
    } catch (RedisException e) {
      // Whatever answers next may be another server under the same name.
      evictionCheck.forget();
      loaded.clear();
      throw e;
    }
    metrics.wrote(batch.size(), commands);
  }

  @Override
  public void failing(Tuple tuple) {
    hold.failing(tuple);
  }

  @Override
  public boolean ignoresReplays() {
    return true;
  }

  @Override
  public long duplicates() {
    return metrics.duplicates.getCount();
  }

  @Override
  public String storeName() {
    return client.toString();
  }

  @Override
  public void close() {
    client.close();
  }

  /** Makes one call for each queue, and returns the number of commands in them. */
  private int advance(Collection<SlotQueue> queues) {
    Routes routes = client.routes();
    Map<HostAndPort, List<SlotQueue>> byNode = new HashMap<>();
    for (SlotQueue queue : queues) {
      byNode.computeIfAbsent(routes.nodeOf(queue.slot), any -> new ArrayList<>()).add(queue);
    }
    Map<HostAndPort, String> unfit = evictionCheck.unfitAmong(byNode.keySet());
    byNode.keySet().removeAll(unfit.keySet());
    boolean held = !byNode.isEmpty() && hold.isOn();
    Pipeline pipeline = new Pipeline();
    List<ScriptCall> calls = new ArrayList<>();
    byNode.forEach(
        (node, ofNode) -> {
          for (SlotQueue queue : ofNode) {
            ScriptCall call = new ScriptCall(queue, record, held, loaded.add(node));
            calls.add(call);
            pipeline.add(node, call.command);
          }
        });
    client.run(pipeline);
    int commands = 0;
    for (ScriptCall call : calls) {
      call.settle(metrics.duplicates);
      commands += call.commandCount();
      if (call.command.outcome == Outcome.NOSCRIPT) {
        loaded.clear();
      }
    }
    client.throwIfFailed(pipeline);
    if (!unfit.isEmpty()) {
      throw new RedisException(unfit.values().iterator().next());
    }
    return commands;
  }

  private static Collection<SlotQueue> queues(
      List<Delivery<IdentifiedWrites>> batch, Routes routes) {
    Map<Integer, SlotQueue> queues = new HashMap<>();
    for (Delivery<IdentifiedWrites> delivery : batch) {
      IdentifiedWrites tuple = delivery.value();
      List<Write> writes = tuple.writes.list;
      if (writes.isEmpty()) {
        delivery.confirm();
      } else if (writes.size() == 1 || !routes.isCluster()) {
        tuple.openParts = 1;
        int slot = routes.slotOf(writes.get(0).key);
        queues.computeIfAbsent(slot, SlotQueue::new).add(new TuplePart(delivery, writes));
      } else {
        Map<Integer, List<Write>> bySlot = new HashMap<>();
        for (Write write : writes) {
          bySlot.computeIfAbsent(routes.slotOf(write.key), any -> new ArrayList<>()).add(write);
        }
        tuple.openParts = bySlot.size();
        bySlot.forEach(
            (slot, some) ->
                queues.computeIfAbsent(slot, SlotQueue::new).add(new TuplePart(delivery, some)));
      }
    }
    return queues.values();
  }
}
