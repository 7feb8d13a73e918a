package io.stormtune.testing;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.serialization.KryoValuesSerializer;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** Knows which emits Storm refuses once their stream has a subscriber. Not thread-safe. */
final class EmitRules {
  private final Map<String, StreamInfo> streams;
  private final @Nullable KryoValuesSerializer serializer;

  EmitRules(TopologyContext context) {
    Map<String, Object> config = context.getConf();
    streams = context.getComponentCommon(context.getThisComponentId()).get_streams();
    serializer =
        Objects.equals(config.get(Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE), true)
            ? new KryoValuesSerializer(config)
            : null;
  }

  /** Returns what is wrong, to follow the words "the bolt", or null if nothing is. */
  @Nullable String refusal(
      String stream,
      @Nullable Collection<Tuple> anchors,
      @Nullable List<Object> values,
      boolean direct) {
    StreamInfo declared = streams.get(stream);
    if (declared == null) {
      return "emitted to the stream '" + stream + "', but declares " + streams.keySet();
    }
    if (direct != declared.is_direct()) {
      return direct
          ? "called emitDirect on the stream '" + stream + "', which is not direct; call emit"
          : "called emit on the stream '" + stream + "', which is direct; call emitDirect";
    }
    List<String> fields = declared.get_output_fields();
    if (values == null || values.size() != fields.size()) {
      return "emitted " + values + " to the stream '" + stream + "', whose fields are " + fields;
    }
    if (anchors != null && anchors.stream().anyMatch(Objects::isNull)) {
      return "anchored " + values + " to null; to emit with no anchor, leave that argument out";
    }
    try {
      if (serializer != null) {
        serializer.serialize(values);
      }
      return null;
    } catch (RuntimeException e) {
      return "emitted " + values + ", which Kryo cannot send to another worker: " + e.getMessage();
    }
  }
}
