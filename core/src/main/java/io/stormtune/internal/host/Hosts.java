package io.stormtune.internal.host;

import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.TopologyPlan;
import org.apache.storm.testing.CompletableSpout;

/** The last pass over a plan, which puts each component and its plug-ins into a host. */
public final class Hosts {
  private Hosts() {}

  /** Changes the plan's topology in place. */
  public static void install(TopologyPlan plan) {
    plan.addWorkerHook(new WorkerLedgers.Hook());
    for (Component component : plan.components()) {
      if (component.kind() == ComponentKind.OPAQUE) {
        plan.decide(component.label() + " is left as it is: only a worker can create it");
      } else if (component.isSpout()) {
        component.wrap(contents -> SpoutHost.of(contents, component.is(CompletableSpout.class)));
      } else {
        component.wrap(BoltHost::new);
      }
    }
  }
}
