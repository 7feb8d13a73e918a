package io.stormtune.testing;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NullStruct;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.ThriftTopologyUtils;
import org.apache.storm.utils.Utils;
import org.apache.storm.validation.ConfigValidation;

/** What a worker would know of a topology of one bolt, whose neighbours are only declared. */
final class SingleBoltTopology {
  private static final String SUBSCRIBER = "subscriber";
  private static final int WORKER_PORT = 6700;
  private static final Map<String, Object> STORM_DEFAULTS = Utils.readDefaultConfig();
  private static final Set<Object> STORM_SETTINGS = stormSettings();

  /** Storm ignores its own settings in a component's configuration, apart from these. */
  private static final Set<String> COMPONENT_SETTINGS =
      Set.of(
          Config.TOPOLOGY_DEBUG,
          Config.TOPOLOGY_MAX_SPOUT_PENDING,
          Config.TOPOLOGY_MAX_TASK_PARALLELISM,
          Config.TOPOLOGY_TRANSACTIONAL_ID,
          Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS,
          Config.TOPOLOGY_SLEEP_SPOUT_WAIT_STRATEGY_TIME_MS,
          Config.TOPOLOGY_SPOUT_WAIT_STRATEGY,
          Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT,
          Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS,
          Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT,
          Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS,
          Config.TOPOLOGY_BOLTS_TUPLE_TIMESTAMP_MAX_LAG_MS,
          Config.TOPOLOGY_BOLTS_MESSAGE_ID_FIELD_NAME,
          Config.TOPOLOGY_STATE_PROVIDER,
          Config.TOPOLOGY_STATE_PROVIDER_CONFIG,
          Config.TOPOLOGY_BOLTS_LATE_TUPLE_STREAM);

  private final String boltId;
  private final Bolt bolt;
  private final StormTopology topology;

  SingleBoltTopology(String boltId, IRichBolt original, Map<GlobalStreamId, Fields> inputs) {
    TopologyBuilder builder = new TopologyBuilder();
    BoltDeclarer declarer = builder.setBolt(boltId, original);
    inputs
        .keySet()
        .forEach(in -> declarer.shuffleGrouping(in.get_componentId(), in.get_streamId()));
    this.boltId = boltId;
    this.topology = builder.createTopology();
    this.bolt = Objects.requireNonNull(topology.get_bolts().get(boltId));
    try {
      StormCommon.validateBasic(topology);
    } catch (InvalidTopologyException e) {
      throw new IllegalArgumentException("Storm would refuse the bolt: " + e.get_msg(), e);
    }
    inputs.forEach(this::declareSource);
  }

  void subscribeTo(String stream) {
    Map<String, StreamInfo> declared = bolt.get_common().get_streams();
    StreamInfo info = declared.get(stream);
    if (info == null) {
      throw new IllegalArgumentException(
          "cannot subscribe to '" + stream + "': the bolt declares " + declared.keySet());
    }
    topology
        .get_bolts()
        .computeIfAbsent(SUBSCRIBER, _ -> new Bolt(null, emptyComponent()))
        .get_common()
        .put_to_inputs(
            new GlobalStreamId(boltId, stream),
            info.is_direct()
                ? Grouping.direct(new NullStruct())
                : Grouping.shuffle(new NullStruct()));
  }

  /** Returns the copy of the bolt that a worker would run. */
  IRichBolt unpackBolt() {
    return (IRichBolt) Utils.getSetComponentObject(bolt.get_bolt_object());
  }

  /** Returns the configuration that the bolt would see, had {@code submitted} been submitted. */
  Map<String, Object> config(Map<String, Object> submitted) {
    if (!Utils.isValidConf(submitted)) {
      throw new IllegalArgumentException("Storm takes only configuration that survives as JSON");
    }
    ConfigValidation.validateTopoConf(submitted);
    Map<String, Object> config = new HashMap<>(STORM_DEFAULTS);
    config.put(Config.STORM_CLUSTER_MODE, "local");
    config.putAll(Utils.fromCompressedJsonConf(Utils.toCompressedJsonConf(submitted)));
    config.put(Config.STORM_ID, config.get(Config.TOPOLOGY_NAME) + "-1-" + System.nanoTime());
    StormCommon.componentConf(bolt)
        .forEach((key, value) -> {
          if (COMPONENT_SETTINGS.contains(key) || !STORM_SETTINGS.contains(key)) {
            config.put(key, value);
          }
        });
    return config;
  }

  /** Returns the context of the bolt's task, in a worker that runs one task of each component. */
  TopologyContext context(
      Map<String, Object> config, AtomicBoolean prepared, StormMetricRegistry metrics) {
    Map<Integer, String> taskToComponent = new HashMap<>();
    Map<String, List<Integer>> componentToTasks = new HashMap<>();
    Map<String, Map<String, Fields>> streamFields = new HashMap<>();
    streamFields.put(
        Constants.SYSTEM_COMPONENT_ID,
        Map.of(Constants.SYSTEM_TICK_STREAM_ID, new Fields("rate_secs")));
    List<String> ids = ThriftTopologyUtils.getComponentIds(topology).stream().sorted().toList();
    for (String id : ids) {
      int task = ids.indexOf(id) + 1;
      taskToComponent.put(task, id);
      componentToTasks.put(id, List.of(task));
      Map<String, Fields> fields = new HashMap<>();
      ThriftTopologyUtils.getComponentCommon(topology, id)
          .get_streams()
          .forEach((stream, info) -> fields.put(stream, new Fields(info.get_output_fields())));
      streamFields.put(id, fields);
    }
    return new TopologyContext(
        topology,
        config,
        taskToComponent,
        componentToTasks,
        streamFields,
        /* blobToLastKnownVersionShared= */ new HashMap<>(),
        (String) config.get(Config.STORM_ID),
        /* codeDir= */ null,
        /* pidDir= */ null,
        ids.indexOf(boltId) + 1,
        WORKER_PORT,
        new ArrayList<>(taskToComponent.keySet()),
        /* defaultResources= */ new HashMap<>(),
        /* userResources= */ new HashMap<>(),
        /* executorData= */ new HashMap<>(),
        /* registeredMetrics= */ new HashMap<>(),
        prepared,
        metrics);
  }

  private void declareSource(GlobalStreamId input, Fields fields) {
    String source = input.get_componentId();
    if (source.equals(boltId) || source.equals(SUBSCRIBER)) {
      throw new IllegalArgumentException("'" + source + "' is taken; give the source another id");
    }
    topology
        .get_spouts()
        .computeIfAbsent(source, _ -> new SpoutSpec(null, emptyComponent()))
        .get_common()
        .put_to_streams(input.get_streamId(), new StreamInfo(fields.toList(), false));
  }

  private static Set<Object> stormSettings() {
    Set<Object> keys = new HashSet<>();
    for (Field constant : Config.class.getFields()) {
      try {
        keys.add(constant.get(null));
      } catch (IllegalAccessException e) {
        throw new LinkageError(constant + " is public", e);
      }
    }
    return keys;
  }

  private static ComponentCommon emptyComponent() {
    return new ComponentCommon(new HashMap<>(), new HashMap<>());
  }
}
