package io.stormtune.internal.channel;

import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.Names;
import io.stormtune.internal.plan.TopologyPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.tuple.Tuple;

/**
 * A small bolt with one task in each worker, through which workers reach each other. Storm has no
 * other way to tell a spout, or a worker as a whole, anything.
 *
 * <p>Storm's default scheduler deals a bolt's executors out in turn, so each worker gets one. Other
 * schedulers, and a rebalance to more workers, can leave a worker without; every user of the
 * channel must cope with that.
 */
public final class Channel {
  /** The id of the bolt. */
  public static final String ID = Names.OURS;

  static final String NEWS_STREAM = Names.OURS + "-news";
  static final String RING_STREAM = Names.OURS + "-ring";

  private Channel() {}

  /** Adds the channel to a topology that has several workers. */
  public static void addTo(TopologyPlan plan) {
    int workers = plan.settings().workers();
    if (workers == 1) {
      return;
    }
    Map<String, Object> conf = new HashMap<>();
    conf.put(Config.TOPOLOGY_TASKS, workers);
    conf.put(Config.TOPOLOGY_MAX_TASK_PARALLELISM, workers);
    // The default of 128 MB for each executor would count towards the worker's size.
    conf.put(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB, 1);
    conf.put(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT, 1);
    Bolt bolt =
        Thrift.prepareSerializedBoltDetails(
            Map.of(
                new GlobalStreamId(ID, NEWS_STREAM),
                Thrift.prepareDirectGrouping(),
                new GlobalStreamId(ID, RING_STREAM),
                Thrift.prepareDirectGrouping()),
            new ChannelBolt(),
            Map.of(
                NEWS_STREAM,
                Thrift.directOutputFields(List.of("news")),
                RING_STREAM,
                Thrift.directOutputFields(List.of("task"))),
            workers,
            conf);
    plan.topology().put_to_bolts(ID, bolt);
    plan.decide("bolt '" + ID + "' is added, so that each worker knows the queues of the others");
  }

  /** Lets a component send to the channel's tasks, if there are any, on a direct stream. */
  public static void connect(TopologyPlan plan, Component sender, String stream, String field) {
    Bolt channel = plan.topology().get_bolts().get(ID);
    if (channel != null) {
      sender.common().put_to_streams(stream, Thrift.directOutputFields(List.of(field)));
      channel
          .get_common()
          .put_to_inputs(new GlobalStreamId(sender.id(), stream), Thrift.prepareDirectGrouping());
    }
  }

  /**
   * Hands the tuples of a connected stream to a listener, on the channel's thread. Call it from a
   * worker hook.
   */
  public static void listen(WorkerUserContext worker, String stream, Consumer<Tuple> listener) {
    worker.setResource(stream, listener);
  }
}
