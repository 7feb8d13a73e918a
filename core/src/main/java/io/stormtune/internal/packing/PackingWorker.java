package io.stormtune.internal.packing;

import io.stormtune.internal.channel.Channel;
import io.stormtune.internal.plan.EffectiveSettings;
import io.stormtune.internal.plan.Names;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the packed tasks of one worker share. It is a resource of that worker. Thread-safe. */
final class PackingWorker {
  /** Stands for the channel's task in a worker that has none. */
  static final int UNREACHABLE = -1;

  private static final Logger LOG = LoggerFactory.getLogger(PackingWorker.class);
  private static final String RESOURCE = "io.stormtune.packing";

  /** Begins a note that is no batch of receipts. No root id is zero. */
  private static final long PROGRESS = 0;

  private final WorkerTopologyContext context;
  private final boolean packs;
  private final List<Integer> channelTasks;
  private final int index;
  private final Sweeper sweeper = new Sweeper();
  private final AtomicIntegerArray waitingParcels;
  private final List<Queue<long[]>> spouts = new CopyOnWriteArrayList<>();
  private final Map<Integer, Window> windows = new ConcurrentHashMap<>();
  private final AtomicInteger windowIds = new AtomicInteger();
  private final AtomicReference<Load> load = new AtomicReference<>(new Load(new LoadMapping()));

  private PackingWorker(WorkerTopologyContext context, boolean packs) {
    List<Integer> here = context.getThisWorkerTasks();
    this.context = context;
    this.packs = packs;
    this.channelTasks = context.getComponentTasks(Channel.ID);
    this.waitingParcels = new AtomicIntegerArray(context.getTaskToComponent().size() + 1);
    this.index =
        channelTasks.stream()
            .filter(here::contains)
            .findFirst()
            .map(channelTasks::indexOf)
            .orElse(here.containsAll(context.getTaskToComponent().keySet()) ? 0 : UNREACHABLE);
  }

  static PackingWorker of(WorkerTopologyContext context) {
    return (PackingWorker)
        Objects.requireNonNull(
            context.getResource(RESOURCE),
            "the topology has lost the worker hook that packed() added; keep its worker hooks when"
                + " you copy or rewrite it");
  }

  /** Returns false if the topology no longer is the one that was planned. */
  boolean packs() {
    return packs;
  }

  /** Returns the number by which other workers reach this one, or {@link #UNREACHABLE}. */
  int index() {
    return index;
  }

  /** Returns the channel's task in the worker of that number. */
  int channelTask(int worker) {
    return channelTasks.get(worker);
  }

  /** Returns the context that Storm gives a grouping. A task's does not say where others run. */
  WorkerTopologyContext context() {
    return context;
  }

  Sweeper sweeper() {
    return sweeper;
  }

  /**
   * Counts the parcels that this worker's tasks have put in a task's queue, and returns the sum.
   */
  int addWaitingParcels(int task, int parcels) {
    return waitingParcels.addAndGet(task, parcels);
  }

  /** Returns the address at which receipts reach a spout's inbox, or 0 if none can. */
  synchronized int register(Queue<long[]> inbox) {
    if (index == UNREACHABLE
        || index > RootId.MOST_WORKERS
        || spouts.size() >= RootId.MOST_SPOUTS) {
      return 0;
    }
    spouts.add(inbox);
    return RootId.address(index, spouts.size());
  }

  /** Returns the id by which a task in another worker reports its progress. */
  int register(Window window) {
    int id = windowIds.incrementAndGet();
    windows.put(id, window);
    return id;
  }

  /** Takes a report of progress, or a batch of receipts, for a task in this worker. */
  void deliver(long[] note) {
    if (note[0] == PROGRESS) {
      Window window = windows.get((int) note[1]);
      if (window != null) {
        window.advance(note[2], (int) note[3]);
      }
      return;
    }
    int spout = RootId.spout(RootId.addressOf(note[0]));
    // A spout that is not open yet has sent nothing: these are for its former life.
    if (spout <= spouts.size()) {
      spouts.get(spout - 1).add(note);
    }
  }

  /** Returns a batch of receipts, or a report of progress, as it travels through the channel. */
  static byte[] encode(long[] note) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * note.length);
    bytes.asLongBuffer().put(note);
    return bytes.array();
  }

  static long[] progress(int window, long position, int appetite) {
    return new long[] {PROGRESS, window, position, appetite};
  }

  private void hear(Tuple tuple) {
    byte[] bytes = tuple.getBinary(0);
    long[] note = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(note);
    deliver(note);
  }

  void refreshLoad(LoadMapping mapping) {
    load.set(new Load(mapping));
  }

  /** Returns another object each time that Storm has refreshed the load. */
  Load load() {
    return load.getOpaque();
  }

  /** One refresh of the load. Storm changes its mapping in place. */
  record Load(LoadMapping mapping) {}

  /** Starts and ends packing in a worker. */
  static final class Hook extends BaseWorkerHook {
    private static final long serialVersionUID = 1L;

    private final int plannedWiring;
    private transient @Nullable PackingWorker worker;

    Hook(StormTopology planned) {
      this.plannedWiring = wiringOf(planned);
    }

    /** Returns a hash of which of the user's bolts reads which stream. */
    private static int wiringOf(StormTopology topology) {
      return topology.get_bolts().entrySet().stream()
          .filter(bolt -> !Utils.isSystemId(bolt.getKey()) && !Names.isOurs(bolt.getKey()))
          .flatMapToInt(bolt ->
              bolt.getValue().get_common().get_inputs().keySet().stream()
                  .map(in -> bolt.getKey() + '\n' + in.get_componentId() + '\n' + in.get_streamId())
                  .mapToInt(edge -> Integer.rotateLeft(edge.hashCode() * 0x9E3779B9, 16)))
          .sum();
    }

    @Override
    public void start(Map<String, Object> conf, WorkerUserContext context) {
      // Testing.completeTopology, for one, adds a bolt that reads every stream.
      boolean packs =
          wiringOf(context.getRawTopology()) == plannedWiring
              && !StormCommon.hasEventLoggers(conf)
              && !new EffectiveSettings(conf).batchesTransfers();
      PackingWorker started = new PackingWorker(context, packs);
      if (!packs) {
        LOG.warn(
            "Nothing is packed: inputs, event loggers or Storm's own batches were added after build()");
      } else if (started.index == UNREACHABLE) {
        LOG.warn(
            "This worker's spouts are not packed, because it runs no task of the bolt '{}'. Submit"
                + " the topology with workers(n) set to the number of workers that it runs in.",
            Channel.ID);
      }
      context.setResource(RESOURCE, started);
      Channel.listen(context, Packing.RECEIPTS, started::hear);
      started.sweeper.start();
      worker = started;
    }

    @Override
    public void shutdown() {
      if (worker != null) {
        worker.sweeper.stop();
      }
    }
  }
}
