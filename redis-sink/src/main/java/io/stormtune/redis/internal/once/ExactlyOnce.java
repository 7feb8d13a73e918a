package io.stormtune.redis.internal.once;

import io.stormtune.batch.Delivery;
import io.stormtune.batch.Destination;
import io.stormtune.redis.RedisWriter;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RedisException;
import io.stormtune.redis.internal.client.Routes;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.client.SlotMover;
import io.stormtune.redis.internal.fold.Op;
import io.stormtune.redis.internal.fold.Write;
import io.stormtune.redis.internal.sink.ShardingCheck;
import io.stormtune.redis.internal.sink.SinkMetrics;
import io.stormtune.redis.internal.sink.TupleRecorder;
import io.stormtune.redis.internal.sink.TupleWrites;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import redis.clients.jedis.HostAndPort;

/**
 * Sends a batch inside a script that records its tuples in the same atomic step. It serves {@code
 * oncePerOffset} and {@code oncePerId}, which differ only in their {@link ReplayRecord}.
 *
 * <p>A call applies all of its writes or none. If some tuples are on record, or a write would fail,
 * the script says which, and the rest is folded again without them. So any call can be repeated
 * blindly, and no state has to survive a failure. A script may touch only one slot, so on a Cluster
 * each slot has a {@link SlotQueue} and a record of its own, and the queues advance side by side.
 */
public final class ExactlyOnce implements Destination<MarkedWrites> {
  /** Lua cannot pass more than about 8,000 values to a command. */
  private static final int MOST_ARGUMENTS = 7_000;

  private final String mode;
  private final TupleRecorder recorder;
  private final RoutingClient client;
  private final SinkMetrics metrics;
  private final ReplayRecord record;
  private final SharedMarkCheck sharedMarkCheck;
  private final ShardingCheck shardingCheck;
  private final EvictionCheck evictionCheck;
  private final ValueStaging staging = new ValueStaging();

  /** The nodes that are known to have the script. */
  private final Set<HostAndPort> loaded = new HashSet<>();

  /**
   * Makes a task's destination.
   *
   * @param noEviction whether the user vouches for the server's eviction policy
   * @throws IllegalArgumentException if the settings do not fit the topology
   */
  public ExactlyOnce(
      RedisWriter writer,
      RecordSettings settings,
      boolean noEviction,
      RoutingClient client,
      Map<String, Object> config,
      TopologyContext context) {
    this.mode = settings.mode();
    this.recorder = new TupleRecorder(writer);
    this.client = client;
    this.metrics = new SinkMetrics(context);
    this.record =
        settings instanceof IdSettings ids
            ? new IdRecord(client, ids, config, context)
            : new OffsetRecord(client, (OffsetSettings) settings);
    this.sharedMarkCheck = new SharedMarkCheck(settings.adviceOnSharedMarks());
    this.shardingCheck = new ShardingCheck(client, mode);
    this.evictionCheck = new EvictionCheck(client, mode, noEviction);
  }

  @Override
  public MarkedWrites convert(Tuple tuple) {
    Mark mark = record.markOf(tuple);
    TupleWrites writes = recorder.record(tuple);
    for (int i = 0; i < writes.list.size(); i++) {
      requireScriptable(writes.list.get(i));
    }
    sharedMarkCheck.check(tuple.getMessageId().getAnchors(), tuple.getValues(), mark, writes.list);
    return new MarkedWrites(mark, writes);
  }

  @Override
  public long bytesOf(MarkedWrites tuple) {
    return tuple.writes.bytes();
  }

  @Override
  public void write(List<Delivery<MarkedWrites>> batch) {
    int commands = 0;
    try {
      batch.forEach(delivery -> delivery.value().writes.rejectIfTooLong(delivery, client));
      Collection<SlotQueue> queues = SlotQueue.of(batch, client.routes());
      while (!queues.isEmpty()) {
        commands += advance(queues);
        queues.removeIf(SlotQueue::isEmpty);
      }
    } catch (RedisException e) {
      // Whatever answers next may be another server under the same name.
      shardingCheck.forget();
      evictionCheck.forget();
      loaded.clear();
      throw e;
    }
    record.batchEnded();
    metrics.wrote(batch.size(), commands);
  }

  @Override
  public void failing(Tuple tuple) {
    record.failing(tuple);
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
    shardingCheck.requireOneKeyspace();
    Routes routes = client.routes();
    Map<HostAndPort, Optional<String>> objections = new HashMap<>();
    Pipeline pipeline = new Pipeline();
    List<ScriptCall> calls = new ArrayList<>();
    for (SlotQueue queue : queues) {
      ScriptCall call = new ScriptCall(queue, record, staging);
      int slot = queue.slot.number();
      Optional<HostAndPort> importer =
          queue.moving ? SlotMover.sendAhead(client, slot, call.keys()) : Optional.empty();
      HostAndPort node = importer.orElse(routes.nodeOf(slot));
      if (objections.computeIfAbsent(node, evictionCheck::objectionTo).isEmpty()) {
        pipeline.addAll(node, call.toCommands(loaded.add(node), importer.isPresent()));
        calls.add(call);
      }
    }
    client.run(pipeline);
    int commands = 0;
    for (ScriptCall call : calls) {
      call.settle(metrics.duplicates);
      commands += call.commandCount();
      if (call.outcome() == Outcome.NOSCRIPT) {
        loaded.clear();
      }
    }
    client.throwIfFailed(pipeline);
    for (Optional<String> objection : objections.values()) {
      if (objection.isPresent()) {
        throw new RedisException(objection.get());
      }
    }
    return commands;
  }

  private void requireScriptable(Write write) {
    if (write.op == Op.COMMAND) {
      throw new IllegalArgumentException(
          mode
              + " cannot take sendCommand: a script cannot undo a command, so it must know"
              + " beforehand that each will succeed. Send it from an atLeastOnce sink");
    }
    if (write.arguments.size() > MOST_ARGUMENTS) {
      throw new IllegalArgumentException(
          "under " + mode + ", a stream entry must have fewer than 3,500 fields");
    }
  }
}
