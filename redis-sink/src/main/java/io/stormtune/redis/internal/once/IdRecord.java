package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.fold.SlotScript;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;

/**
 * The record of {@code oncePerId}: hashes of ids, each in two generations. This is a stored format,
 * laid down in {@code docs/stored-formats.md}.
 *
 * <p>A hash's new generation replaces the old one once it has both outlived the retention and used
 * up its share of the size budget.
 */
final class IdRecord implements ReplayRecord {
  private static final SlotScript SCRIPT = ReplayRecord.scriptWith("ids.lua");
  private static final byte[] YES = Bytes.decimal(1);
  private static final byte[] NO = Bytes.decimal(0);

  /** With many small hashes, Redis never has to free or grow much at once. */
  private static final int SHARDS = 64;

  /** A Cluster has a record for each slot, which mostly divides it enough. */
  private static final int SHARDS_A_SLOT = 16;

  /** What Redis spends on a field of a large hash. */
  private static final int BYTES_A_FIELD = 64;

  private final String namespace;
  private final byte[] retentionMillis;
  private final long budget;
  private final IdDigester digester;
  private final RetentionHold hold;

  /** The slots among which the budget is divided. Other tasks are taken to use the same. */
  private final BitSet slotsInUse = new BitSet();

  private int slotCount;
  private long shortestMemoryMillis = Long.MAX_VALUE;
  private volatile long rememberedSeconds;

  IdRecord(
      RoutingClient client,
      IdSettings settings,
      Map<String, Object> config,
      TopologyContext context) {
    Duration retention = settings.retentionUnder(config);
    this.namespace = settings.namespaceIn(config, context);
    this.retentionMillis = Bytes.decimal(retention.toMillis());
    this.budget = settings.budgetBytes();
    this.digester = new IdDigester(settings.fields());
    this.hold = new RetentionHold(client, namespace, retention, settings.fields());
    context.registerGauge("remembered-seconds", () -> rememberedSeconds);
  }

  /** Returns what the names of a slot's keys start with. */
  static String prefix(String namespace, RecordSlot slot) {
    return "stormtune:v1:" + slot.tag() + namespace + ":";
  }

  @Override
  public SlotScript script() {
    return SCRIPT;
  }

  @Override
  public Mark markOf(Tuple tuple) {
    return digester.of(tuple);
  }

  @Override
  public List<MarkBlock> describe(
      Collection<MarkBlock> blocks, RecordSlot slot, List<byte[]> keys, List<byte[]> arguments) {
    int shards = slot.inCluster() ? SHARDS_A_SLOT : SHARDS;
    Map<Integer, List<MarkBlock>> byShard = new HashMap<>();
    for (MarkBlock block : blocks) {
      int shard = block.word.owner().data[0] & (shards - 1);
      byShard.computeIfAbsent(shard, any -> new ArrayList<>()).add(block);
    }
    if (!slotsInUse.get(slot.number())) {
      slotsInUse.set(slot.number());
      slotCount++;
    }
    String prefix = prefix(namespace, slot);
    keys.add(Bytes.utf8(prefix + "clock"));
    arguments.add(retentionMillis);
    arguments.add(hold.isOn() ? YES : NO);
    arguments.add(Bytes.decimal(budget / BYTES_A_FIELD / (2L * shards * slotCount)));
    List<MarkBlock> inOrder = new ArrayList<>(blocks.size());
    byShard.forEach((shard, all) -> {
      keys.add(Bytes.utf8(prefix + shard + ":new"));
      keys.add(Bytes.utf8(prefix + shard + ":old"));
      arguments.add(Bytes.decimal(all.size()));
      all.forEach(block -> arguments.add(block.word.owner().data));
      all.forEach(block -> arguments.add(block.mask == 1 ? YES : Bytes.decimal(block.mask)));
      inOrder.addAll(all);
    });
    arguments.add(NO);
    return inOrder;
  }

  @Override
  public void heard(long memoryMillis) {
    shortestMemoryMillis = Math.min(shortestMemoryMillis, memoryMillis);
  }

  @Override
  public void batchEnded() {
    if (shortestMemoryMillis < Long.MAX_VALUE) {
      rememberedSeconds = shortestMemoryMillis / 1_000;
      shortestMemoryMillis = Long.MAX_VALUE;
    }
  }

  @Override
  public void failing(Tuple tuple) {
    hold.failing(tuple);
  }
}
