package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.RedisEmitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** Holds one input's outputs until the emitter has returned, so that one that throws sends none. */
final class Outputs implements RedisEmitter.Output {
  private final Map<String, Fields> declared;
  private final OutputCollector collector;
  private final List<String> streams = new ArrayList<>();
  private final List<List<Object>> tuples = new ArrayList<>();

  Outputs(Map<String, Fields> declared, OutputCollector collector) {
    this.declared = declared;
    this.collector = collector;
  }

  @Override
  public void emit(List<Object> values) {
    emit(Utils.DEFAULT_STREAM_ID, values);
  }

  @Override
  public void emit(String stream, List<Object> values) {
    // On a real cluster, Storm checks neither.
    Fields fields = declared.get(stream);
    if (fields == null) {
      throw new IllegalArgumentException(
          "the lookup has no stream '%s', only %s".formatted(stream, declared.keySet()));
    }
    if (values.size() != fields.size()) {
      throw new IllegalArgumentException(
          "the stream '%s' has the fields %s, but the emitter gave it %d values"
              .formatted(stream, fields, values.size()));
    }
    streams.add(stream);
    tuples.add(values);
  }

  void send(Tuple anchor) {
    for (int i = 0; i < tuples.size(); i++) {
      collector.emit(streams.get(i), anchor, tuples.get(i));
    }
  }

  void clear() {
    streams.clear();
    tuples.clear();
  }
}
