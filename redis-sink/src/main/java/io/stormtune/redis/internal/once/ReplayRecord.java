package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.fold.SlotScript;
import java.util.Collection;
import java.util.List;
import org.apache.storm.tuple.Tuple;

/**
 * One task's view of what Redis remembers about applied tuples. It is all that differs between
 * {@code oncePerId} and {@code oncePerOffset}. Each has a Lua half, which {@code once.lua} calls.
 */
interface ReplayRecord {
  /** Returns the whole script, with a record's Lua half in it. */
  static SlotScript scriptWith(String half) {
    return new SlotScript(
        ReplayRecord.class,
        "flags.lua",
        SlotScript.ARGUMENTS,
        SlotScript.VERSIONS,
        "judge.lua",
        half,
        "once.lua");
  }

  SlotScript script();

  /** Returns a tuple's mark, on the executor's thread, or throws if its fields are unfit. */
  Mark markOf(Tuple tuple);

  /**
   * Adds the keys and arguments of the Lua half to a call.
   *
   * @return the blocks, in the order by which the script's answer counts them
   */
  List<MarkBlock> describe(
      Collection<MarkBlock> blocks, RecordSlot slot, List<byte[]> keys, List<byte[]> arguments);

  /**
   * Checks a tuple that the script did not take for new. It is acked unless this refuses its
   * writes.
   *
   * @param latest the latest timestamp that a replay of it can have
   * @param floor if positive, the tuple is older than the record, which begins at this chunk
   * @throws io.stormtune.redis.internal.client.RedisException to hold the whole call
   */
  default void review(MarkedWrites tuple, RecordSlot slot, long latest, long floor) {}

  /** Learns the figure in a call's answer. */
  default void heard(long figure) {}

  /** Learns that a batch has been written. */
  default void batchEnded() {}

  /** Learns that a tuple is being failed, and may be replayed. */
  default void failing(Tuple tuple) {}
}
