package io.stormtune.metrics.internal.meter;

import io.stormtune.internal.host.HostedTask;
import io.stormtune.internal.host.Probe;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.Host;
import io.stormtune.internal.plan.SerializedObject;
import io.stormtune.metrics.internal.stamp.Stamps;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.topology.IComponent;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.jspecify.annotations.Nullable;

/**
 * The plug-in that a host carries to the worker, where it makes the meter of each task.
 *
 * @param stamps whether a component that was wrapped by hand declares stamps on its streams
 */
public record MeasuringProbe(boolean stamps) implements Probe {
  /**
   * Returns the contents of a host that measures {@code component}, which may be a host already.
   */
  public Host.Contents around(Object component) {
    Host.Contents contents =
        component instanceof Host host
            ? host.contents()
            : new Host.Contents(component, ComponentKind.of(component), List.of());
    List<Serializable> plugins = new ArrayList<>(contents.plugins());
    plugins.removeIf(MeasuringProbe.class::isInstance);
    plugins.add(this);
    return new Host.Contents(contents.component(), contents.kind(), plugins);
  }

  /** Returns whether a component is measured under a wrapper that is none of ours. */
  public static boolean liesWithin(Object component) {
    return !(component instanceof Host)
        && SerializedObject.of(component, component.getClass().getName())
            .holds(MeasuringProbe.class);
  }

  @Override
  public void declareOutputFields(IComponent component, OutputFieldsDeclarer declarer) {
    if (stamps) {
      Stamps.declare(component::declareOutputFields, declarer);
    } else {
      component.declareOutputFields(declarer);
    }
  }

  @Override
  public Map<String, Object> configure(@Nullable Map<String, Object> own) {
    return Stamps.markMeasured(own);
  }

  @Override
  public OfBolt attach(HostedTask task, IBolt bolt, OutputCollector collector) {
    return new BoltMeter(task, bolt, collector);
  }

  @Override
  public OfSpout attach(HostedTask task) {
    return new SpoutMeter(task);
  }
}
