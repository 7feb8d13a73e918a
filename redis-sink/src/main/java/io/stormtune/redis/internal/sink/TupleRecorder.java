package io.stormtune.redis.internal.sink;

import io.stormtune.redis.RedisWriter;
import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.SlotTags;
import io.stormtune.redis.internal.fold.Write;
import java.util.Arrays;
import org.apache.storm.tuple.Tuple;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Runs a task's writer on its tuples, on the executor's thread. */
public final class TupleRecorder {
  private final RedisWriter writer;

  /**
   * Whether the writer has ever compared versions. From then on its deletes and expiries reach the
   * versions too, so that those do not pile up. Other writers pay nothing.
   */
  private boolean usesVersions;

  public TupleRecorder(RedisWriter writer) {
    this.writer = writer;
  }

  /** Returns what the writer makes of the tuple, or throws what it throws. */
  public TupleWrites record(Tuple tuple) {
    TupleWrites writes = new TupleWrites();
    writer.write(tuple, new WriteRecorder(writes));
    usesVersions |= writes.versioned;
    if (usesVersions) {
      for (Write write : writes.list) {
        if (write.op.isVersioned() || write.op.removesValues()) {
          write.versionKey = versionKeyOf(write.key);
        }
      }
    }
    writes.seal();
    return writes;
  }

  /** This is a stored format, laid down in {@code docs/stored-formats.md}. */
  private static Bytes versionKeyOf(Bytes key) {
    String tag = SlotTags.of(JedisClusterCRC16.getSlot(key.data));
    byte[] prefix = Bytes.utf8("stormtune:versions:v1:" + tag + ":");
    byte[] name = Arrays.copyOf(prefix, prefix.length + key.data.length);
    System.arraycopy(key.data, 0, name, prefix.length, key.data.length);
    return new Bytes(name);
  }
}
