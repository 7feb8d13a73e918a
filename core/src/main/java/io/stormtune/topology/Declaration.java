package io.stormtune.topology;

import static io.stormtune.topology.Mistakes.require;

import io.stormtune.internal.plan.Serialization;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.ComponentConfigurationDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;

/** One spout or bolt as the user declared it, kept until {@code build()} checks and replays it. */
final class Declaration {
  private final String id;
  private final String label;
  private final Object component;
  private final int parallelism;
  private final Function<TopologyBuilder, ComponentConfigurationDeclarer<?>> addition;
  private final List<Consumer<ComponentConfigurationDeclarer<?>>> steps = new ArrayList<>();
  private final Set<List<String>> subscriptions = new HashSet<>();

  Declaration(
      String kind,
      String id,
      Object component,
      int parallelism,
      Function<TopologyBuilder, ComponentConfigurationDeclarer<?>> addition) {
    this.id = id;
    this.label = kind + " '" + id + "'";
    this.component = component;
    this.parallelism = parallelism;
    this.addition = addition;
  }

  String id() {
    return id;
  }

  String label() {
    return label;
  }

  void configure(Consumer<ComponentConfigurationDeclarer<?>> step) {
    steps.add(step);
  }

  void subscribe(Consumer<BoltDeclarer> step) {
    steps.add(declarer -> {
      require(
          declarer instanceof BoltDeclarer,
          "%s cannot have an input; call from(...) right after bolt(...)",
          label);
      step.accept((BoltDeclarer) declarer);
    });
  }

  /** Storm keeps one grouping for each stream, and would silently drop the earlier one. */
  void subscribe(String source, String stream, Consumer<BoltDeclarer> step) {
    boolean isFirst = subscriptions.add(List.of(source, stream));
    subscribe(bolt -> {
      require(
          isFirst, "%s reads stream '%s' of '%s' twice; keep one from(...)", label, stream, source);
      step.accept(bolt);
    });
  }

  void requireSerializable() {
    Serialization.requireSerializable(component, label);
  }

  void addTo(TopologyBuilder builder) {
    require(
        !id.isBlank() && !Utils.isSystemId(id),
        "%s needs another id: one that is not blank and does not start with __",
        label);
    require(
        parallelism >= 1, "%s needs a parallelism of at least 1, but has %d", label, parallelism);
    ComponentConfigurationDeclarer<?> declarer = addition.apply(builder);
    steps.forEach(step -> step.accept(declarer));
  }
}
