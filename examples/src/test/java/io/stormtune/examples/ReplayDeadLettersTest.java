package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.resps.StreamEntry;

@Tag("slow")
class ReplayDeadLettersTest {
  @Test
  void lettersThatAreFedBackAfterTheFixCountOnceThoughOneWasStoredTwice() throws Exception {
    try (RedisServer server = RedisServer.start();
        Jedis redis = server.client();
        LocalStorm storm = LocalStorm.start()) {
      ReplayDeadLetters.runWithTheBug(storm.cluster(), server.uri());
      List<StreamEntry> letters = redis.xrange(ReplayDeadLetters.LETTERS, "-", "+");
      assertThat(redis.hgetAll("revenue")).isEqualTo(Map.of("north", "300", "south", "80"));
      assertThat(letters).hasSize(2);
      Map<String, String> first = letters.get(0).getFields();
      assertThat(first).containsEntry("source", "orders").containsEntry("field:cents", "1,250");
      assertThat(first.get("cause")).contains("NumberFormatException");
      redis.xadd(ReplayDeadLetters.LETTERS, StreamEntryID.NEW_ENTRY, first);

      ReplayDeadLetters.feedBack(storm.cluster(), server.uri());

      assertThat(redis.hgetAll("revenue")).isEqualTo(Map.of("north", "1550", "south", "2080"));
      assertThat(redis.xlen(ReplayDeadLetters.LETTERS)).isZero();
    }
  }
}
