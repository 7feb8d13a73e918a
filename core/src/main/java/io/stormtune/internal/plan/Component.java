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
  private final SerializedObject serialized;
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
    Host.Contents found = contentsOf(object, spout);
    this.contents =
        new Host.Contents(found.component(), found.kind(), new ArrayList<>(found.plugins()));
    this.serialized =
        found.component() instanceof SerializedObject bytes
            ? bytes
            : SerializedObject.of(found.component(), id);
  }

  /** Takes a host apart. Any other component becomes contents with no plug-ins. */
  private static Host.Contents contentsOf(ComponentObject object, boolean spout) {
    if (object.is_set_shell()) {
      Object shell = spout ? new ShellSpout(object.get_shell()) : new ShellBolt(object.get_shell());
      return new Host.Contents(shell, ComponentKind.MULTILANG, List.of());
    }
    if (!object.is_set_serialized_java()) {
      return new Host.Contents(object, ComponentKind.OPAQUE, List.of());
    }
    SerializedObject bytes = new SerializedObject(object.get_serialized_java());
    return bytes.holds(Host.Contents.class) && bytes.deserialize() instanceof Host host
        ? host.contents()
        : new Host.Contents(bytes, ComponentKind.of(bytes), List.of());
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
    return holds(Host.Contents.class);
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
    return serialized.holds(type);
  }

  /** Returns what our own bolts in this component need of its inputs. */
  public List<RequiredFields> requiredFields() {
    return serialized.instancesOf(RequiredFields.class);
  }

  /**
   * Returns whether the component itself has a type. This deserializes it, where that can be done.
   */
  public boolean is(Class<?> type) {
    return contents.component() instanceof SerializedObject bytes
        ? bytes.deserializeIfPossible().filter(type::isInstance).isPresent()
        : type.isInstance(contents.component());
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
