package io.stormtune.internal.plan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One spout or bolt of a {@link TopologyPlan}, with what the passes have left for its host. */
public final class Component {
  private final String id;
  private final boolean spout;
  private final ComponentCommon common;
  private final Consumer<ComponentObject> replacement;
  private final Host.Contents contents;
  private final boolean hostedWithin;
  private final List<Edge> inputs = new ArrayList<>();
  private final List<Edge> outputs = new ArrayList<>();

  Component(
      String id,
      boolean spout,
      ComponentCommon common,
      ComponentObject object,
      Consumer<ComponentObject> replacement) {
    this.id = id;
    this.spout = spout;
    this.common = common;
    this.replacement = replacement;
    Host.Contents found;
    boolean hasHost = false;
    if (object.is_set_shell()) {
      Object shell = spout ? new ShellSpout(object.get_shell()) : new ShellBolt(object.get_shell());
      found = new Host.Contents(shell, ComponentKind.MULTILANG, List.of());
    } else if (object.is_set_serialized_java()) {
      SerializedObject bytes = new SerializedObject(object.get_serialized_java());
      hasHost = bytes.holds(Host.Contents.class);
      if (hasHost && bytes.deserialize() instanceof Host host) {
        found = host.contents();
        hasHost = SerializedObject.of(found.component(), id).holds(Host.Contents.class);
      } else {
        found = new Host.Contents(bytes, ComponentKind.of(bytes), List.of());
      }
    } else {
      found = new Host.Contents(object, ComponentKind.OPAQUE, List.of());
    }
    this.contents =
        new Host.Contents(found.component(), found.kind(), new ArrayList<>(found.plugins()));
    this.hostedWithin = hasHost;
  }

  public String id() {
    return id;
  }

  public boolean isSpout() {
    return spout;
  }

  /** Returns how messages name the component, such as {@code bolt 'parse'}. */
  public String label() {
    return (spout ? "spout '" : "bolt '") + id + "'";
  }

  public ComponentKind kind() {
    return contents.kind();
  }

  /** Returns whether a host lies under some other wrapper, where no pass can reach it. */
  public boolean isHostedWithin() {
    return hostedWithin;
  }

  /** Returns the topology's own record of the streams, inputs and parallelism. */
  public ComponentCommon common() {
    return common;
  }

  /** Returns a copy of the settings that are the component's own. */
  public Map<String, Object> settings() {
    return Utils.parseJson(common.get_json_conf());
  }

  /** Returns the component's subscriptions, which callers must not change. */
  public List<Edge> inputs() {
    return inputs;
  }

  /** Returns the subscriptions to the component's streams, which callers must not change. */
  public List<Edge> outputs() {
    return outputs;
  }

  /** Returns whether the component is, wraps or holds an instance of a class. */
  public boolean holds(Class<?> type) {
    return serialized().holds(type);
  }

  /** Returns what our own bolts in this component need of its inputs. */
  public List<RequiredFields> requiredFields() {
    return serialized().instancesOf(RequiredFields.class);
  }

  private SerializedObject serialized() {
    Object component = contents.component();
    return component instanceof SerializedObject bytes ? bytes : SerializedObject.of(component, id);
  }

  /**
   * Returns whether the component itself has a type. This deserializes it, where that can be done.
   */
  public boolean is(Class<?> type) {
    try {
      Object component = contents.component();
      return type.isInstance(
          component instanceof SerializedObject bytes ? bytes.deserialize() : component);
    } catch (RuntimeException e) {
      if (e.getCause() instanceof ClassNotFoundException) {
        return false;
      }
      throw e;
    }
  }

  /** Leaves something for the host, in place of any earlier plug-in of its class. */
  public void plugIn(Serializable plugin) {
    contents.plugins().removeIf(plugin.getClass()::isInstance);
    contents.plugins().add(plugin);
  }

  /** Returns the plug-in of a type, or null if no pass has left one. */
  public <T> @Nullable T plugin(Class<T> type) {
    return contents.plugin(type);
  }

  /** Makes the topology run a host in place of the component, which must not be opaque. */
  public void wrap(Function<Host.Contents, Host> host) {
    replacement.accept(ComponentObject.serialized_java(Utils.javaSerialize(host.apply(contents))));
  }
}
