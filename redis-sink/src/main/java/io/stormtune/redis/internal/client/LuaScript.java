package io.stormtune.redis.internal.client;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** A Lua script, read from resources. */
public final class LuaScript {
  private static final byte[] EVAL = Bytes.utf8("EVAL");
  private static final byte[] EVALSHA = Bytes.utf8("EVALSHA");

  private final byte[] source;
  private final byte[] sha1;

  /** Joins resources of the owner's package into one script. */
  public LuaScript(Class<?> owner, String... resources) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (String resource : resources) {
      try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(resource))) {
        in.transferTo(joined);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    source = joined.toByteArray();
    try {
      sha1 =
          Bytes.utf8(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(source)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-1", e);
    }
  }

  /** Returns a call. One with the source also loads the script for the calls after it. */
  public Command call(boolean withSource, List<byte[]> keys, List<byte[]> arguments) {
    List<byte[]> words = new ArrayList<>(3 + keys.size() + arguments.size());
    words.add(withSource ? EVAL : EVALSHA);
    words.add(withSource ? source : sha1);
    words.add(Bytes.decimal(keys.size()));
    words.addAll(keys);
    words.addAll(arguments);
    return new Command(words);
  }
}
