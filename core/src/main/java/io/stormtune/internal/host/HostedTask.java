package io.stormtune.internal.host;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.pacing.Pacer;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.EffectiveSettings;
import io.stormtune.internal.plan.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** What a host knows of the task that it runs in, and shows to its {@link Probe}. */
public final class HostedTask {
  private static final String TASK_DATA = "io.stormtune.host";

  private final EffectiveSettings settings;
  private final TopologyContext context;
  private final ComponentKind kind;
  private final HostedTask outermost;
  private final WorkerLedgers ledgers;
  private volatile @Nullable Pacer pacer;

  HostedTask(Map<String, Object> conf, TopologyContext context, ComponentKind kind) {
    this.settings = new EffectiveSettings(conf);
    this.context = context;
    this.kind = kind;
    // A host that was put there by hand can lie under another wrapper, and so under a second host.
    if (context.getTaskData(TASK_DATA) instanceof HostedTask outer) {
      outermost = outer;
      ledgers = WorkerLedgers.own(context);
    } else {
      outermost = this;
      ledgers = WorkerLedgers.ofOrOwn(context);
      context.setTaskData(TASK_DATA, this);
    }
    ledgers.registerSender(context.getThisTaskId());
    hideOurParts(context.getRawTopology());
  }

  /**
   * Takes our bolt and streams out of the graph that users' code sees: a window, for one, waits for
   * word from every input. A worker runs on a copy of its own, with Storm's system components.
   */
  private static void hideOurParts(StormTopology shown) {
    synchronized (shown) {
      shown.set_bolts(without(shown.get_bolts(), Names::isOurs));
      shown.get_bolts().values().forEach(bolt -> hideOurStreams(bolt.get_common()));
      shown.get_spouts().values().forEach(spout -> hideOurStreams(spout.get_common()));
    }
  }

  private static void hideOurStreams(ComponentCommon component) {
    component.set_streams(without(component.get_streams(), Names::isOurs));
    component.set_inputs(without(component.get_inputs(), in -> Names.isOurs(in.get_streamId())));
  }

  /** Leaves the map as it is, since another task may be reading it. */
  private static <K, V> Map<K, V> without(Map<K, V> map, Predicate<K> unwanted) {
    if (map.keySet().stream().noneMatch(unwanted)) {
      return map;
    }
    Map<K, V> rest = new HashMap<>(map);
    rest.keySet().removeIf(unwanted);
    return rest;
  }

  public EffectiveSettings settings() {
    return settings;
  }

  /** Returns the context that Storm gave the host. */
  public TopologyContext context() {
    return context;
  }

  public ComponentKind kind() {
    return kind;
  }

  /** Returns the task's one ledger. */
  public Ledger ledger() {
    return outermost.ownLedger();
  }

  /** Returns the pacer of a spout with an adaptive pending limit, and otherwise null. */
  public @Nullable Pacer pacer() {
    return outermost.pacer;
  }

  void setPacer(Pacer pacer) {
    this.pacer = pacer;
  }

  WorkerLedgers ledgers() {
    return ledgers;
  }

  Ledger ownLedger() {
    return Objects.requireNonNull(ledgers.ofTask(context.getThisTaskId()));
  }

  /** Counts and wakes the receivers of an emit that Storm has routed, and returns them. */
  List<Integer> sentTo(List<Integer> tasks) {
    for (int i = 0; i < tasks.size(); i++) {
      sentTo(tasks.get(i));
    }
    return tasks;
  }

  void sentTo(int task) {
    ledgers.sent(task, 1);
    ledgers.wake(task);
  }
}
