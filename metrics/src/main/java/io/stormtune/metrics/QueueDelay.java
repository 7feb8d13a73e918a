package io.stormtune.metrics;

import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.meter.BoltKind;
import io.stormtune.metrics.internal.stamp.StampHidingGrouping;
import io.stormtune.metrics.internal.stamp.Stamps;
import io.stormtune.wrap.Components;
import io.stormtune.wrap.Contents;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.spout.ISpout;
import org.apache.storm.task.IBolt;
import org.apache.storm.tuple.Fields;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Measures how long tuples wait on every edge of a topology.
 *
 * <pre>{@code
 * StormTopology topology = QueueDelay.instrument(builder.createTopology());
 * TuningReport.register(config, Path.of("reports"));
 * }</pre>
 *
 * <p>Every tuple is measured, into histograms in Storm's metric registry. Spouts, bolts, groupings
 * and task hooks see the same fields and values as before, and delivery guarantees do not change.
 */
public final class QueueDelay {
  private static final Logger LOG = LoggerFactory.getLogger(QueueDelay.class);

  private QueueDelay() {}

  /**
   * Returns a copy of {@code topology} in which every spout and bolt is measured. Those that
   * already are stay as they are.
   *
   * <p>A component or grouping that only a worker can create, such as one given by class name, is
   * left working and named in the log. The streams that it receives are not stamped.
   */
  public static StormTopology instrument(StormTopology topology) {
    StormTopology copy = Objects.requireNonNull(topology, "topology").deepCopy();
    Map<String, ComponentCommon> measured = new HashMap<>();
    copy.get_spouts()
        .forEach(
            (id, spec) -> {
              if (!id.equals(CheckpointSpout.CHECKPOINT_COMPONENT_ID) && wrap(id, spec)) {
                measured.put(id, spec.get_common());
              }
            });
    copy.get_bolts()
        .forEach(
            (id, spec) -> {
              if (wrap(id, spec)) {
                measured.put(id, spec.get_common());
              }
            });

    Set<GlobalStreamId> stampable = stampableStreams(copy, measured.keySet());
    measured.forEach(
        (id, component) -> {
          Stamps.markMeasured(component);
          component
              .get_streams()
              .forEach(
                  (stream, info) ->
                      declare(info, stampable.contains(new GlobalStreamId(id, stream))));
        });
    return copy;
  }

  private static boolean wrap(String id, SpoutSpec spec) {
    ISpout spout = Components.unpack(spec).orElse(null);
    if (spout == null) {
      return leaveAlone(Wording.quoted(id));
    }
    if (!Contents.of(spout).has(LatencyStampingSpout.class)) {
      Components.replace(spec, new LatencyStampingSpout(spout));
    }
    return true;
  }

  private static boolean wrap(String id, Bolt spec) {
    IBolt bolt = Components.unpack(spec).orElse(null);
    if (bolt == null) {
      return leaveAlone(Wording.quoted(id));
    }
    Contents contents = Contents.of(bolt);
    if (!contents.has(LatencyStampingBolt.class)) {
      Components.replace(spec, new LatencyStampingBolt(bolt, BoltKind.of(contents), true));
    }
    return true;
  }

  /** Returns the streams whose every receiver can be kept from seeing a stamp, and sees to that. */
  private static Set<GlobalStreamId> stampableStreams(
      StormTopology topology, Set<String> measured) {
    Map<GlobalStreamId, Boolean> hidden = new HashMap<>();
    topology
        .get_bolts()
        .forEach(
            (id, spec) ->
                spec.get_common()
                    .get_inputs()
                    .forEach(
                        (stream, grouping) -> {
                          if (!Stamps.isStormsOwn(stream.get_streamId())) {
                            hidden.merge(
                                stream,
                                measured.contains(id) && hideStamp(id, grouping),
                                Boolean::logicalAnd);
                          }
                        }));
    hidden.values().removeIf(everywhere -> !everywhere);
    return hidden.keySet();
  }

  private static boolean hideStamp(String receiver, Grouping grouping) {
    if (!StampHidingGrouping.wouldSeeStamp(grouping)) {
      return true;
    }
    CustomStreamGrouping custom = Components.unpack(grouping).orElse(null);
    if (custom == null) {
      return leaveAlone("A grouping of " + Wording.quoted(receiver));
    }
    Components.replace(grouping, new StampHidingGrouping(custom));
    return true;
  }

  private static boolean leaveAlone(String what) {
    LOG.warn("{} can only be created in a worker, so delays on its edges are not measured", what);
    return false;
  }

  private static void declare(StreamInfo stream, boolean stamped) {
    Fields fields = new Fields(stream.get_output_fields());
    stream.set_output_fields((stamped ? Stamps.with(fields) : Stamps.without(fields)).toList());
  }
}
