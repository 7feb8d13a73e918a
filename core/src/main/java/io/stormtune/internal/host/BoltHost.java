package io.stormtune.internal.host;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.packing.PackedBolt;
import io.stormtune.internal.packing.Packing;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.routing.RoutingPass;
import io.stormtune.internal.waiting.Doorbell;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** The one wrapper round a bolt. It keeps the task's ledger, and runs the plug-ins. */
public final class BoltHost extends ComponentHost implements IRichBolt {
  private static final long serialVersionUID = 1L;

  private transient IBolt bolt;
  private transient WorkerLedgers ledgers;
  private transient Ledger ledger;
  private transient Doorbell doorbell;
  private transient Probe.OfBolt probe;
  private transient @Nullable PackedBolt packer;

  /** Wraps the bolt in {@code contents}. */
  public BoltHost(Contents contents) {
    super(contents);
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector storms) {
    HostedTask task = new HostedTask(conf, context, contents().kind());
    Probe plugin = contents().plugin(Probe.class);
    bolt = (IBolt) contents().component();
    ledgers = task.ledgers();
    ledger = task.ownLedger();
    probe = plugin == null ? new Probe.OfBolt() {} : plugin.attach(task, bolt, storms);

    boolean routed =
        ledger == task.ledger()
            && context.getThisSources().values().stream().anyMatch(RoutingPass::isShortestQueue);
    if (routed) {
      context.registerGauge("routing-failing", () -> ledger.isFailing() ? 1 : 0);
    }
    TopologyContext shown = probe.contextFor(context);
    Packing packing = contents().plugin(Packing.class);
    packer =
        packing == null ? null : PackedBolt.start(packing, shown, ledgers, storms, this::deliver);
    bolt.prepare(conf, shown, new BoltCollector(storms, task, probe, packer, routed));

    List<Integer> senders =
        context.getThisSources().keySet().stream()
            .flatMap(stream -> context.getComponentTasks(stream.get_componentId()).stream())
            .filter(sender -> sender >= 0)
            .toList();
    doorbell = Doorbell.ofThisThread();
    doorbell.setAllSendersRing(() -> ledgers.allWake(senders));
    ledger.open(
        context, task.settings(), contents().kind() == ComponentKind.MULTILANG, doorbell::ring);
    probe.started();
  }

  @Override
  public void execute(Tuple input) {
    boolean counted = ledgers.isCounted(input.getSourceTask());
    if (!counted) {
      doorbell.expectUnannounced();
    }
    if (packer != null) {
      packer.execute(input);
    } else {
      ledger.begin(1, counted);
      deliver(input);
      ledger.end(1);
    }
  }

  private void deliver(Tuple input) {
    ledger.received(input);
    probe.execute(bolt, input);
  }

  @Override
  public void cleanup() {
    // Storm also cleans up a bolt that it has never prepared.
    if (probe != null) {
      probe.stopped();
    }
    ((IBolt) contents().component()).cleanup();
  }
}
