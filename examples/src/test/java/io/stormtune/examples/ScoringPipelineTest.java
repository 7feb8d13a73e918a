package io.stormtune.examples;

import static io.stormtune.examples.ScoringPipeline.COUNTS;
import static io.stormtune.examples.ScoringPipeline.DEAD_LETTERS;
import static io.stormtune.examples.ScoringPipeline.SCORES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.KafkaBroker;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import io.stormtune.topology.TunedTopology;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** Runs the example on a real Kafka broker, Python and Redis. */
@Tag("slow")
class ScoringPipelineTest {
  private static final int MESSAGES = 2_000;

  @TempDir private static Path folder;
  @AutoClose private static KafkaBroker broker;
  @AutoClose private static Admin kafka;
  @AutoClose private static LocalStorm storm;
  private static Payments input;

  @AutoClose private final RedisServer server = RedisServer.start();
  @AutoClose private final Jedis redis = server.client();

  @BeforeAll
  static void start() throws Exception {
    broker = KafkaBroker.start();
    kafka = Admin.create(Map.of("bootstrap.servers", broker.address()));
    storm = LocalStorm.start();
    input = Payments.send(broker.address(), "payments", MESSAGES, folder);
  }

  @Test
  void beforeCountsAndScoresEveryPayment() throws Exception {
    ScoringPipeline pipeline = new ScoringPipeline("before", input, server.uri());

    drain("before", Map.of(), pipeline.before(), MESSAGES);

    assertEveryPaymentIsStoredOnce();
  }

  @Test
  void afterCountsEachPaymentOnceEvenIfTheWholeTopicIsReadAgain() throws Exception {
    ScoringPipeline pipeline = new ScoringPipeline("after", input, server.uri());
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    pipeline.show(storm.cluster(), folder, new PrintStream(printed, true, UTF_8));
    storm.kill("after");
    assertThat(printed.toString(UTF_8)).contains("2 dead letters", "Topology 'after'");
    assertEveryPaymentIsStoredOnce();

    kafka.deleteConsumerGroups(List.of("after")).all().get();
    TunedTopology again = pipeline.after(folder).build();
    drain("after", again.config(), again.stormTopology(), MESSAGES);

    assertEveryPaymentIsStoredOnce();
  }

  @Test
  void badMessagesAndRefusedWritesEndAsDeadLettersAndAreCommitted() throws Exception {
    Payments one = Payments.send(broker.address(), "bad", 1, folder);
    List<String> bad = Arrays.asList(null, "", "not base64!", "AAAA", "\nend\n", "ü\"€😀");
    try (Producer<String, String> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.address()),
            new StringSerializer(),
            new StringSerializer())) {
      bad.forEach(message -> producer.send(new ProducerRecord<>("bad", message)));
    }
    redis.hset(COUNTS, one.counts().keySet().iterator().next(), "not a number");
    TunedTopology topology = new ScoringPipeline("bad", one, server.uri()).after(folder).build();

    drain("bad", topology.config(), topology.stormTopology(), bad.size() + 1);

    assertThat(redis.hkeys(DEAD_LETTERS))
        .hasSize(bad.size() + 1)
        .allMatch(id -> id.matches("bad/\\d+/\\d+"));
    assertThat(redis.hvals(DEAD_LETTERS)).filteredOn(cause -> cause.contains(COUNTS)).hasSize(1);
    assertThat(redis.exists(SCORES)).isFalse();
  }

  private void assertEveryPaymentIsStoredOnce() {
    assertThat(redis.hgetAll(COUNTS))
        .isEqualTo(
            input.counts().entrySet().stream()
                .collect(toMap(Map.Entry::getKey, count -> count.getValue().toString())));
    assertThat(redis.hkeys(SCORES)).isEqualTo(input.counts().keySet());
    assertThat(redis.hvals(SCORES))
        .map(Integer::valueOf)
        .allMatch(score -> 0 <= score && score <= 1000);
    assertThat(redis.hvals(DEAD_LETTERS))
        .hasSize(input.damaged())
        .allMatch(cause -> cause.contains("damaged"));
  }

  /** Runs a topology until it has committed so many messages, which shows that all were acked. */
  private static void drain(
      String name, Map<String, Object> config, StormTopology topology, long messages)
      throws Exception {
    Map<String, Object> asBetweenWorkers = new HashMap<>(config);
    asBetweenWorkers.put(Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE, true);
    storm.submit(name, asBetweenWorkers, topology);
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> Payments.committedBy(name, kafka) == messages);
    } finally {
      storm.kill(name);
    }
  }
}
