package io.stormtune.redis.internal.fold;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.LuaScript;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A script on keys of one slot, which begins with {@link #ARGUMENTS}. A call may have any number of
 * keys and arguments: when they are too many for a request, they are packed into a few long ones.
 */
public final class SlotScript {
  /** The resource that unpacks a call. */
  public static final String ARGUMENTS = "/io/stormtune/redis/internal/fold/arguments.lua";

  /** The resource that makes versioned writes. */
  public static final String VERSIONS = "/io/stormtune/redis/internal/fold/versions.lua";

  /** ElastiCache Serverless takes no more words in a request. */
  private static final int MOST_WORDS = 3_999;

  /** The command, the script, the number of keys and the number of packed keys. */
  private static final int FRAME_WORDS = 4;

  private static final int MOST_PACKS = 256;

  /** Half of the lowest {@code proto-max-bulk-len} that Redis allows. */
  private static final int PACK_BYTES = 512 << 10;

  private static final int HEADER_BYTES = 5;
  private static final byte[] NOT_PACKED = Bytes.decimal(-1);

  private final LuaScript script;

  public SlotScript(Class<?> owner, String... resources) {
    script = new LuaScript(owner, resources);
  }

  /**
   * Returns a call.
   *
   * @param withSource whether it also loads the script for the calls after it
   * @param importing whether it is for a node that is importing the slot. Such a node refuses a
   *     call with several keys if one is missing, so only the first is declared.
   */
  public Command call(
      boolean withSource, boolean importing, List<byte[]> keys, List<byte[]> arguments) {
    if (!importing && FRAME_WORDS + keys.size() + arguments.size() <= MOST_WORDS) {
      Command call = script.call(withSource, keys, arguments);
      call.words.add(NOT_PACKED);
      return call;
    }
    int declared = Math.min(keys.size(), importing ? 1 : MOST_WORDS - FRAME_WORDS - MOST_PACKS);
    List<byte[]> rest = new ArrayList<>(arguments);
    rest.addAll(keys.subList(declared, keys.size()));
    Command call = script.call(withSource, keys.subList(0, declared), pack(rest));
    call.words.add(Bytes.decimal(keys.size() - declared));
    call.asking = importing;
    return call;
  }

  /** Returns the words as MessagePack arrays of strings. */
  private static List<byte[]> pack(List<byte[]> words) {
    long total = 0;
    for (byte[] word : words) {
      total += HEADER_BYTES + word.length;
    }
    // Any two neighbouring packs exceed the limit together, which bounds their number.
    long limit = Math.max(PACK_BYTES, total / (MOST_PACKS / 2 - 1));
    List<byte[]> packs = new ArrayList<>();
    for (int from = 0, to; from < words.size(); from = to) {
      int size = HEADER_BYTES + words.get(from).length;
      for (to = from + 1; to < words.size() && size + words.get(to).length < limit; to++) {
        size += HEADER_BYTES + words.get(to).length;
      }
      ByteBuffer pack = ByteBuffer.allocate(HEADER_BYTES + size).put((byte) 0xdd).putInt(to - from);
      for (byte[] word : words.subList(from, to)) {
        pack.put((byte) 0xdb).putInt(word.length).put(word);
      }
      packs.add(pack.array());
    }
    return packs;
  }
}
