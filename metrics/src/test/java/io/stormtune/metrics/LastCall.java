package io.stormtune.metrics;

import io.stormtune.metrics.internal.meter.TaskSample;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.storm.Constants;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.metric.api.IMetricsConsumer.DataPoint;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.tuple.Tuple;

/** A collector for spouts and bolts that keeps only the latest of what it is given. */
final class LastCall implements ISpoutOutputCollector, IOutputCollector {
  List<Object> values;
  Object messageId;
  volatile Tuple acked;
  BiConsumer<IMetricsConsumer.TaskInfo, TaskSample> unaskedSamples = (task, sample) -> {};

  @Override
  public List<Integer> emit(String stream, List<Object> values, Object messageId) {
    this.values = values;
    this.messageId = messageId;
    return List.of();
  }

  @Override
  public List<Integer> emit(String stream, Collection<Tuple> anchors, List<Object> values) {
    if (stream.equals(Constants.METRICS_STREAM_ID)) {
      DataPoint point = (DataPoint) ((List<?>) values.get(1)).get(0);
      unaskedSamples.accept(
          (IMetricsConsumer.TaskInfo) values.get(0), TaskSample.fromBytes((byte[]) point.value));
      return List.of();
    }
    return emit(stream, values, (Object) null);
  }

  @Override
  public void emitDirect(int task, String stream, List<Object> values, Object messageId) {
    emit(stream, values, messageId);
  }

  @Override
  public void emitDirect(int task, String stream, Collection<Tuple> anchors, List<Object> values) {
    emit(stream, anchors, values);
  }

  @Override
  public void ack(Tuple input) {
    acked = input;
  }

  @Override
  public void fail(Tuple input) {}

  @Override
  public void resetTimeout(Tuple input) {}

  @Override
  public long getPendingCount() {
    return 0;
  }

  @Override
  public void flush() {}

  @Override
  public void reportError(Throwable error) {
    throw new AssertionError(error);
  }
}
