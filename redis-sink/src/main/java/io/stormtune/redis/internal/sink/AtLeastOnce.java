package io.stormtune.redis.internal.sink;

import io.stormtune.batch.Delivery;
import io.stormtune.batch.Destination;
import io.stormtune.redis.RedisWriter;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RoutingClient;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.storm.tuple.Tuple;

/**
 * Sends a batch as pipelined commands, in as many {@link WriteAttempt}s as it takes. That is one,
 * unless Redis redirects, a sum overflows, or a write must wait for the answer to another.
 */
public final class AtLeastOnce implements Destination<TupleWrites> {
  private final TupleRecorder recorder;
  private final ShardingCheck shardingCheck;
  private final RoutingClient client;
  private final SinkMetrics metrics;

  public AtLeastOnce(RedisWriter writer, RoutingClient client, SinkMetrics metrics) {
    this.recorder = new TupleRecorder(writer);
    this.shardingCheck = new ShardingCheck(client, "setIfNewer");
    this.client = client;
    this.metrics = metrics;
  }

  @Override
  public TupleWrites convert(Tuple tuple) {
    return recorder.record(tuple);
  }

  @Override
  public long bytesOf(TupleWrites writes) {
    return writes.bytes();
  }

  @Override
  public void write(List<Delivery<TupleWrites>> batch) {
    int commands = 0;
    Deque<Delivery<TupleWrites>> open = new ArrayDeque<>(batch.size());
    for (Delivery<TupleWrites> delivery : batch) {
      delivery.value().rejectIfTooLong(delivery, client);
      if (delivery.isOpen()) {
        open.add(delivery);
      }
    }
    while (!open.isEmpty()) {
      WriteAttempt attempt = new WriteAttempt(open, client.routes());
      Pipeline pipeline = attempt.pipeline();
      if (attempt.callsScripts()) {
        shardingCheck.requireOneKeyspace();
      }
      client.run(pipeline);
      commands += pipeline.size();
      attempt.settle();
      if (pipeline.failure().isPresent()) {
        shardingCheck.forget();
      }
      client.throwIfFailed(pipeline);
      attempt.followMovingSlots(client);
    }
    metrics.wrote(batch.size(), commands);
  }

  @Override
  public String storeName() {
    return client.toString();
  }

  @Override
  public void close() {
    client.close();
  }
}
