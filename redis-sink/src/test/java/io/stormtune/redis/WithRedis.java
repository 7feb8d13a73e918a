package io.stormtune.redis;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.testbed.RedisServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import redis.clients.jedis.Jedis;

/** Gives each test a server of its own, and a client of it. */
abstract class WithRedis {
  RedisServer server;
  Jedis redis;

  @BeforeEach
  void startRedis() {
    server = RedisServer.start();
    redis = server.client();
  }

  /** Has the server keep every request, and every command of a script, in its slow log. */
  void logRequests() {
    redis.configSet(Map.of("slowlog-log-slower-than", "0", "slowlog-max-len", "1000000"));
  }

  /** Returns the first 32 words of each logged request. Jedis cannot parse a script's entries. */
  List<List<String>> loggedRequests() {
    return redis.slowlogGetBinary(1_000_000).stream()
        .map(entry -> (List<?>) ((List<?>) entry).get(3))
        .map(words -> words.stream().map(Bytes::text).toList())
        .toList();
  }

  @AfterEach
  void stopRedis() {
    redis.close();
    server.close();
  }
}
