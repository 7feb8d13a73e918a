package io.stormtune.redis.internal.sink;

import io.stormtune.batch.Delivery;
import io.stormtune.batch.Destination;
import io.stormtune.redis.RedisWriter;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RoutingClient;
import java.util.List;
import org.apache.storm.tuple.Tuple;

/**
 * Sends a batch as pipelined commands, in as many {@link WriteAttempt}s as it takes. That is one,
 * unless Redis redirects, a sum overflows, or a write must wait for the answer to another.
 */
public final class AtLeastOnce implements Destination<TupleWrites> {
  private final RedisWriter writer;
  private final RoutingClient client;
  private final SinkMetrics metrics;

  public AtLeastOnce(RedisWriter writer, RoutingClient client, SinkMetrics metrics) {
    this.writer = writer;
    this.client = client;
    this.metrics = metrics;
  }

  @Override
  public TupleWrites convert(Tuple tuple) {
    return TupleWrites.record(tuple, writer);
  }

  @Override
  public long bytesOf(TupleWrites writes) {
    return writes.bytes();
  }

  @Override
  public void write(List<Delivery<TupleWrites>> batch) {
    int commands = 0;
    List<Delivery<TupleWrites>> open = batch;
    while (!open.isEmpty()) {
      WriteAttempt attempt = new WriteAttempt(open, client.routes());
      Pipeline pipeline = attempt.pipeline();
      client.run(pipeline);
      commands += pipeline.size();
      open = attempt.settle();
      client.throwIfFailed(pipeline);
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
