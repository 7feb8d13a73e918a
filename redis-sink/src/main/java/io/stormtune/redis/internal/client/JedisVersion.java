package io.stormtune.redis.internal.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import redis.clients.jedis.Protocol;

/** Refuses a Jedis that is too old, which another dependency can bring in without a word. */
public final class JedisVersion {
  private JedisVersion() {}

  /** Throws if Jedis is older than version 7. One that was repackaged without a version passes. */
  public static void requireSupported() {
    Properties jar = new Properties();
    try (InputStream in = Protocol.class.getResourceAsStream("pom.properties")) {
      if (in != null) {
        jar.load(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String version = jar.getProperty("version", "");
    if (version.matches("[0-6]\\..*")) {
      throw new IllegalStateException(
          "stormtune needs Jedis 7 or later, but the classpath has Jedis "
              + version
              + ", which storm-redis may have brought; declare redis.clients:jedis, version 7.0.0"
              + " or later, in your own build");
    }
  }
}
