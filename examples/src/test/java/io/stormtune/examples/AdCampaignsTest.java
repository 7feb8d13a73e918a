package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.KafkaBroker;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testing.BoltHarness;
import io.stormtune.topology.TunedTopology;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.RedisClient;

class AdCampaignsTest {
  private static final int MESSAGES = 25_000;

  @Test
  @Tag("slow")
  void everyWindowIsExactAndStaysSoWhenTheWholeTopicIsReadAgain() throws Exception {
    try (KafkaBroker broker = KafkaBroker.start();
        Admin kafka = Admin.create(Map.of("bootstrap.servers", broker.address()));
        RedisServer server = RedisServer.start();
        RedisClient redis = RedisClient.create(server.uri());
        LocalStorm storm = LocalStorm.start()) {
      AdEvents input = AdEvents.send(broker.address(), "events", MESSAGES);
      AdCampaigns.run(storm.cluster(), "first", input, server.uri(), System.out);

      KafkaSpout<String, String> spout =
          new KafkaSpout<>(AdCampaigns.kafka("again", input).build());
      TunedTopology again = AdCampaigns.topology("again", spout, server.uri()).build();
      storm.submit("again", again.config(), again.stormTopology());
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Payments.committedBy("again", kafka) == MESSAGES);

      assertThat(input.countedIn(redis)).isEqualTo(input.views());
      assertThat(input.views().values()).hasSize(100).allMatch(windows -> windows.size() == 3);
    }
  }

  @Test
  void aMessageThatIsNoEventIsSkipped() {
    try (BoltHarness parse =
        BoltHarness.of(new AdCampaigns.Parse())
            .input("topic", "partition", "offset", "timestamp", "json")
            .start()) {
      for (String json : new String[] {"{", "{}", "", null}) {
        parse.send("events", 0, 1L, 2L, json);
      }

      assertThat(parse.acked()).hasSize(4);
      assertThat(parse.emitted()).isEmpty();
      assertThat(parse.errors()).hasSize(3);
    }
  }
}
