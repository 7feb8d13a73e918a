package io.stormtune.benchmarks;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.storm.kafka.spout.KafkaSpoutMessageId;
import org.apache.storm.kafka.spout.KafkaTupleListener;
import org.apache.storm.task.TopologyContext;

/** A listener to a {@code KafkaSpout} that need only say what it does with an ack. */
@FunctionalInterface
public interface KafkaListener extends KafkaTupleListener {
  /** The spout sees no ack while it polls, which would add up to 200 ms to the end of each run. */
  int POLL_MILLIS = 10;

  @Override
  default void open(Map<String, Object> config, TopologyContext context) {}

  @Override
  default void onEmit(List<Object> tuple, KafkaSpoutMessageId id) {}

  @Override
  default void onPartitionsReassigned(Collection<TopicPartition> partitions) {}

  @Override
  default void onRetry(KafkaSpoutMessageId id) {}

  @Override
  default void onMaxRetryReached(KafkaSpoutMessageId id) {}
}
