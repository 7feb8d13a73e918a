package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

@Tag("slow")
class SinkExamplesTest {
  @AutoClose private static LocalStorm storm;
  @AutoClose private final RedisServer server = RedisServer.start();
  @AutoClose private final Jedis redis = server.client();

  @BeforeAll
  static void startStorm() throws Exception {
    storm = LocalStorm.start();
  }

  @Test
  void lastSeenKeepsTheLatestPageAndEveryVisitor() throws Exception {
    LastSeen.run(storm.cluster(), server.uri());

    assertThat(redis.get("last-page:ada")).isEqualTo("/docs");
    assertThat(redis.ttl("last-page:ada")).isBetween(1L, 3600L);
    assertThat(redis.smembers("visitors:/home")).containsExactlyInAnyOrder("ada", "bo");
  }

  @Test
  void exactCountersCountARepeatedViewOnce() throws Exception {
    ExactCounters.run(storm.cluster(), server.uri());

    assertThat(redis.hgetAll("views")).isEqualTo(Map.of("/home", "2", "/docs", "1"));
  }

  @Test
  void ordersToJdbcStoresAllButTheBadOrder() throws Exception {
    assertThat(OrdersToJdbc.run(storm.cluster())).isEqualTo(1250);
  }
}
