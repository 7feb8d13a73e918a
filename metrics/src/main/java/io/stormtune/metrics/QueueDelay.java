package io.stormtune.metrics;

import io.stormtune.internal.host.Hosts;
import io.stormtune.internal.plan.Component;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.TopologyPlan;
import io.stormtune.metrics.internal.advice.Wording;
import io.stormtune.metrics.internal.meter.MeasuringProbe;
import io.stormtune.metrics.internal.meter.SampleCourier;
import io.stormtune.metrics.internal.stamp.StampPass;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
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
    TopologyPlan plan =
        TopologyPlan.of(Objects.requireNonNull(topology, "topology").deepCopy(), Map.of());
    Set<String> measured = new HashSet<>();
    for (Component component : plan.components()) {
      if (component.kind() == ComponentKind.OPAQUE) {
        LOG.warn(
            "The {} can only be created in a worker, so delays on its edges are not measured",
            Wording.printable(component.label()));
      } else if (!component.id().equals(CheckpointSpout.CHECKPOINT_COMPONENT_ID)) {
        measured.add(component.id());
        if (!component.isHostedWithin() || !component.holds(MeasuringProbe.class)) {
          component.plugIn(new MeasuringProbe(true));
        }
      }
    }
    StampPass.apply(plan, measured);
    plan.addWorkerHook(new SampleCourier.Hook());
    Hosts.install(plan);
    return plan.topology();
  }
}
