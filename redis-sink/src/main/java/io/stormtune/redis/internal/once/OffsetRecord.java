package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RedisException;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.fold.SlotScript;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.tuple.Tuple;

/**
 * The record of {@code oncePerOffset}: for each partition, a bitmap of its offsets in chunks. This
 * is a stored format, laid down in {@code docs/stored-formats.md}.
 *
 * <p>A log's positions need no clock, so a replay of any age is known. Only a topic that was made
 * again repeats a position with another message, and that message is later than any in its chunk.
 */
final class OffsetRecord implements ReplayRecord {
  private static final SlotScript SCRIPT = ReplayRecord.scriptWith("offsets.lua");
  private static final String PREFIX = "stormtune:offsets:v1:";
  private static final int WORDS_A_CHUNK = 256;
  private static final int OFFSETS_A_CHUNK = Integer.SIZE * WORDS_A_CHUNK;
  private static final byte[] END = Bytes.decimal(0);

  private final RoutingClient client;
  private final PositionReader positions;
  private final String name;
  private final byte[] windowChunks;

  OffsetRecord(RoutingClient client, OffsetSettings settings) {
    this.client = client;
    this.positions = new PositionReader(settings);
    this.name = PositionReader.escaped(settings.name());
    this.windowChunks = Bytes.decimal((settings.window() - 1) / OFFSETS_A_CHUNK + 1);
  }

  @Override
  public SlotScript script() {
    return SCRIPT;
  }

  @Override
  public Mark markOf(Tuple tuple) {
    return positions.of(tuple);
  }

  @Override
  public List<MarkBlock> describe(
      Collection<MarkBlock> blocks, RecordSlot slot, List<byte[]> keys, List<byte[]> arguments) {
    Map<Bytes, Map<Long, List<MarkBlock>>> partitions = new HashMap<>();
    for (MarkBlock block : blocks) {
      partitions
          .computeIfAbsent(block.word.owner(), any -> new TreeMap<>())
          .computeIfAbsent(block.word.number() / WORDS_A_CHUNK, any -> new ArrayList<>())
          .add(block);
    }
    List<MarkBlock> inOrder = new ArrayList<>(blocks.size());
    arguments.add(windowChunks);
    partitions.forEach((partition, chunks) -> {
      keys.add(Bytes.utf8(keyOf(slot.tag(), partition)));
      arguments.add(Bytes.decimal(chunks.size()));
      chunks.forEach((number, ofChunk) -> describeChunk(number, ofChunk, arguments));
      chunks.values().forEach(inOrder::addAll);
    });
    arguments.add(END);
    return inOrder;
  }

  @Override
  public void review(MarkedWrites tuple, RecordSlot slot, long latest, long floor) {
    Mark mark = tuple.mark;
    // The script keeps timestamps as doubles, which round those in nanoseconds.
    if ((double) mark.timestamp() > (double) latest) {
      throw remade(mark, slot);
    }
    if (floor > 0) {
      tuple.writes.refusal =
          new RedisException(
              ("%s is below the window of oncePerOffset, which begins at %d, so nobody can tell"
                      + " whether it was written. To write old offsets again, give the sink a new"
                      + " name; to allow longer rewinds from now on, raise offsetWindow")
                  .formatted(positionOf(mark), floor * OFFSETS_A_CHUNK));
    }
  }

  private static void describeChunk(long number, List<MarkBlock> blocks, List<byte[]> arguments) {
    ByteBuffer words = ByteBuffer.allocate(blocks.size());
    ByteBuffer masks = ByteBuffer.allocate(Integer.BYTES * blocks.size());
    long earliest = Long.MAX_VALUE;
    long latest = Long.MIN_VALUE;
    for (MarkBlock block : blocks) {
      words.put((byte) block.word.number());
      masks.putInt(block.mask);
      earliest = Math.min(earliest, block.earliest);
      latest = Math.max(latest, block.latest);
    }
    arguments.add(Bytes.decimal(number));
    arguments.add(Bytes.decimal(earliest));
    arguments.add(Bytes.decimal(latest));
    arguments.add(words.array());
    arguments.add(masks.array());
  }

  /** Closes the partition to every task, whose new offsets would otherwise blur the evidence. */
  private RedisException remade(Mark mark, RecordSlot slot) {
    Bytes partition = mark.word().owner();
    Command close = Command.of("HSET", keyOf(slot.tag(), partition), "remade", "1");
    client.query(new Pipeline().add(client.routes().nodeOf(slot.number()), close));
    return new RedisException(
        ("%s is held: its partition repeats old offsets with later timestamps, so the topic was"
                + " deleted and made again, or truncated. Give the sink a new name, or delete the"
                + " Redis key %s. If the topic is unchanged, make sure that the timestamp field"
                + " holds the message's own timestamp")
            .formatted(positionOf(mark), keyOf(slot.inCluster() ? "{*}:" : "", partition)));
  }

  private String keyOf(String tag, Bytes partition) {
    return PREFIX + tag + name + Bytes.text(partition.data);
  }

  private static String positionOf(Mark mark) {
    long offset = mark.word().number() * Integer.SIZE + Integer.numberOfTrailingZeros(mark.bit());
    return "offset " + offset + " of " + Bytes.text(mark.word().owner().data).replaceFirst(":", "");
  }
}
