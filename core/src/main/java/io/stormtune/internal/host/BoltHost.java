package io.stormtune.internal.host;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.routing.RoutingPass;
import io.stormtune.internal.waiting.Doorbell;
import java.util.Map;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.tuple.Tuple;

/** The one wrapper round a bolt. It keeps the task's ledger, and runs the plug-ins. */
public final class BoltHost extends ComponentHost implements IRichBolt {
  private static final long serialVersionUID = 1L;

  private transient IBolt bolt;
  private transient WorkerLedgers ledgers;
  private transient Ledger ledger;
  private transient Probe.OfBolt probe;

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
    bolt.prepare(conf, probe.contextFor(context), new BoltCollector(storms, task, probe, routed));

    Doorbell doorbell = Doorbell.ofThisThread();
    doorbell.setAllSendersRing(
        context.getThisSources().keySet().stream()
            .allMatch(stream -> ledgers.hasAllTasksOf(stream.get_componentId())));
    ledger.open(
        context, task.settings(), contents().kind() == ComponentKind.MULTILANG, doorbell::ring);
    probe.started();
  }

  @Override
  public void execute(Tuple input) {
    ledger.begin(1, ledgers.isCounted(input.getSourceTask()));
    ledger.received(input);
    probe.execute(bolt, input);
    ledger.end(1);
  }

  @Override
  public void cleanup() {
    if (probe != null) { // Storm also cleans up a task that it never prepared.
      probe.stopped();
    }
    ((IBolt) contents().component()).cleanup();
  }
}
