package io.stormtune.examples;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Creates a topic and fills it with an example's input. Closing waits until Kafka has it all. */
final class NewKafkaTopic implements AutoCloseable {
  private final String topic;
  private final Producer<String, String> producer;
  private volatile @Nullable Exception failure;

  NewKafkaTopic(String kafka, String topic, int partitions)
      throws ExecutionException, InterruptedException {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka))) {
      admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    }
    // A new partition may refuse its first batch and then take the second. The first would be out
    // of sequence for ever, so send one at a time.
    Map<String, Object> inOrder =
        Map.of("bootstrap.servers", kafka, "max.in.flight.requests.per.connection", 1);
    this.topic = topic;
    this.producer = new KafkaProducer<>(inOrder, new StringSerializer(), new StringSerializer());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
  void send(String key, String message) {
    producer.send(
        new ProducerRecord<>(topic, key, message),
        (_, error) -> failure = error != null ? error : failure);
  }

  @Override
  public void close() {
    producer.close();
    if (failure != null) {
      throw new IllegalStateException("Kafka did not take every message", failure);
    }
  }
}
