package io.stormtune.internal.routing;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.ledger.WorkerNews;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.NodeInfo;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.task.WorkerTopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends each tuple to the {@link ShortestQueue} in this worker, except for the {@link Shares} that
 * other workers must get. Those follow the {@link MeasuredLoad} where it calls for that. Otherwise,
 * and without news, they are even, with a {@link Spill}. The receiver must have a host, which keeps
 * its ledger.
 */
final class ShortestQueueGrouping implements LoadAwareCustomStreamGrouping {
  private static final long serialVersionUID = 1L;

  /** Multiples of the golden ratio cover [0, 1) evenly, however few of them one takes. */
  private static final long GOLDEN_STEP = 0x9E3779B97F4A7C15L;

  private transient WorkerTopologyContext context;
  private transient WorkerLedgers ledgers;
  private transient List<Integer> senders;
  private transient List<Integer> receivers;
  private transient @Nullable ShortestQueue local;
  private transient boolean allLocal;
  private transient Spill spill;
  private transient long position;
  private transient @Nullable Map<Integer, NodeInfo> assignment;
  private transient @Nullable Shares shares;
  private transient @Nullable List<WorkerNews> news;
  private transient @Nullable Shares measured;

  @Override
  public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> tasks) {
    this.context = context;
    ledgers = WorkerLedgers.of(context);
    senders = context.getComponentTasks(stream.get_componentId());
    receivers = tasks;
    Ledger[] here = ledgers.ofComponent(context.getComponentId(tasks.get(0)));
    position = ThreadLocalRandom.current().nextLong();
    local = here.length == 0 ? null : new ShortestQueue(here, (int) (position >>> 33));
    allLocal = here.length == tasks.size();
    spill = new Spill();
  }

  @Override
  public List<Integer> chooseTasks(int taskId, List<Object> values) {
    List<Integer> remote = allLocal ? null : chooseRemote();
    if (remote != null) {
      return remote;
    }
    Ledger ledger = Objects.requireNonNull(local).pick();
    if (!allLocal && ledger.load() == 0) {
      spill.sawIdleTask();
    }
    return ledger.asTarget();
  }

  private @Nullable List<Integer> chooseRemote() {
    position += GOLDEN_STEP;
    double point = (position >>> 11) * 0x1p-53;
    Shares byLoad = measuredShares();
    if (byLoad != null) {
      return byLoad.remoteTaskAt(point);
    }
    double spilled = spill.share();
    if (point < spilled) {
      int task = receivers.get((int) (point / spilled * receivers.size()) % receivers.size());
      return ledgers.ofTask(task) == null ? List.of(task) : null;
    }
    return evenShares().remoteTaskAt((point - spilled) / (1 - spilled));
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable Shares measuredShares() {
    List<WorkerNews> latest = ledgers.latestNews();
    if (latest != news) {
      news = latest;
      measured = MeasuredLoad.sharesFor(latest, Set.copyOf(senders), receivers);
    }
    return measured;
  }

  /** Other workers may move while this one runs on. Storm then replaces the map. */
  @SuppressWarnings("ReferenceEquality")
  private Shares evenShares() {
    Map<Integer, NodeInfo> latest = Objects.requireNonNull(context.getTaskToNodePort().get());
    Shares current = shares;
    if (current == null || latest != assignment) {
      current =
          Shares.even(senders, receivers, new Placement(context.getThisWorkerTasks(), latest));
      shares = current;
      assignment = latest;
    }
    return current;
  }

  @Override
  public void refreshLoad(LoadMapping loads) {
    if (!allLocal && local != null) {
      spill.update(meanLoad(loads, true), meanLoad(loads, false));
    }
  }

  /** Storm has no report for a worker that is down, nor for any but an executor's first task. */
  private double meanLoad(LoadMapping loads, boolean here) {
    return receivers.stream()
        .filter(task -> (ledgers.ofTask(task) != null) == here && loads.getLoad(task).hasMetrics())
        .mapToDouble(loads::get)
        .average()
        .orElse(Double.NaN);
  }
}
