package io.stormtune.internal.host;

import io.stormtune.internal.plan.Host;
import java.util.Map;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.topology.IComponent;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.jspecify.annotations.Nullable;

/** The calls that a spout's host and a bolt's host pass on alike. */
abstract class ComponentHost implements Host, IComponent, ICredentialsListener {
  private static final long serialVersionUID = 1L;

  private final Contents contents;

  ComponentHost(Contents contents) {
    this.contents = contents;
  }

  @Override
  public final Contents contents() {
    return contents;
  }

  @Override
  public final void declareOutputFields(OutputFieldsDeclarer declarer) {
    if (contents.component() instanceof IComponent component) {
      Probe probe = contents.plugin(Probe.class);
      if (probe == null) {
        component.declareOutputFields(declarer);
      } else {
        probe.declareOutputFields(component, declarer);
      }
    }
  }

  @Override
  public final @Nullable Map<String, Object> getComponentConfiguration() {
    Map<String, Object> own =
        contents.component() instanceof IComponent component
            ? component.getComponentConfiguration()
            : null;
    Probe probe = contents.plugin(Probe.class);
    return probe == null ? own : probe.configure(own);
  }

  @Override
  public final void setCredentials(Map<String, String> credentials) {
    if (contents.component() instanceof ICredentialsListener listener) {
      listener.setCredentials(credentials);
    }
  }
}
