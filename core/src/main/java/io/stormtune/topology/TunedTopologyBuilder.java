package io.stormtune.topology;

import static io.stormtune.topology.Mistakes.require;
import static org.apache.storm.utils.Utils.DEFAULT_STREAM_ID;

import io.stormtune.internal.channel.Channel;
import io.stormtune.internal.host.Hosts;
import io.stormtune.internal.pacing.PacingPass;
import io.stormtune.internal.packing.PackingPass;
import io.stormtune.internal.plan.Serialization;
import io.stormtune.internal.plan.TopologyPlan;
import io.stormtune.internal.routing.RoutingPass;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.hooks.IWorkerHook;
import org.apache.storm.lambda.SerializableBiConsumer;
import org.apache.storm.lambda.SerializableConsumer;
import org.apache.storm.lambda.SerializableSupplier;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.ComponentConfigurationDeclarer;
import org.apache.storm.topology.IBasicBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.IStatefulBolt;
import org.apache.storm.topology.IStatefulWindowedBolt;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Declares a {@link TunedTopology}, which has an example.
 *
 * <p>{@code from}, {@code inputs}, {@code tasks}, {@code resources}, {@code componentSetting} and
 * {@code component} apply to the spout or bolt declared last. Everything else may come in any
 * order. Values are checked in {@link #build()}. Not thread-safe.
 */
public final class TunedTopologyBuilder {
  private final String name;
  private final @Nullable StormTopology existing;
  private final Settings settings;
  private final List<Declaration> declarations = new ArrayList<>();
  private final List<UnaryOperator<StormTopology>> rewrites = new ArrayList<>();
  private boolean packed;

  TunedTopologyBuilder(String name, @Nullable StormTopology existing, Map<String, Object> config) {
    this.name = name;
    this.existing = existing;
    this.settings = new Settings(config);
  }

  /** Adds a spout that runs in {@code parallelism} executors. */
  public TunedTopologyBuilder spout(String id, IRichSpout spout, int parallelism) {
    return add("spout", id, spout, parallelism, b -> b.setSpout(id, spout, parallelism));
  }

  /** Adds a spout that emits what {@code supplier} returns, unless that is null. */
  public TunedTopologyBuilder spout(String id, SerializableSupplier<?> supplier, int parallelism) {
    return add("spout", id, supplier, parallelism, b -> b.setSpout(id, supplier, parallelism));
  }

  /** Adds a bolt, which may be a multilang one, that runs in {@code parallelism} executors. */
  public TunedTopologyBuilder bolt(String id, IRichBolt bolt, int parallelism) {
    return add("bolt", id, bolt, parallelism, b -> b.setBolt(id, bolt, parallelism));
  }

  /** Adds a bolt that Storm anchors and acks for. */
  public TunedTopologyBuilder bolt(String id, IBasicBolt bolt, int parallelism) {
    return add("bolt", id, bolt, parallelism, b -> b.setBolt(id, bolt, parallelism));
  }

  /** Adds a windowed bolt. The spouts that feed it get no adaptive pending limit. */
  public TunedTopologyBuilder bolt(String id, IWindowedBolt bolt, int parallelism) {
    return add("bolt", id, bolt, parallelism, b -> b.setBolt(id, bolt, parallelism));
  }

  /** Adds a stateful bolt. The spouts that feed it get no adaptive pending limit. */
  public TunedTopologyBuilder bolt(String id, IStatefulBolt<?> bolt, int parallelism) {
    return add("bolt", id, bolt, parallelism, b -> b.setBolt(id, bolt, parallelism));
  }

  /** Adds a stateful windowed bolt. The spouts that feed it get no adaptive pending limit. */
  public TunedTopologyBuilder bolt(String id, IStatefulWindowedBolt<?> bolt, int parallelism) {
    return add("bolt", id, bolt, parallelism, b -> b.setBolt(id, bolt, parallelism));
  }

  /** Adds a basic bolt from a lambda that emits the given fields. */
  public TunedTopologyBuilder bolt(
      String id,
      SerializableBiConsumer<Tuple, BasicOutputCollector> bolt,
      int parallelism,
      String... fields) {
    return add("bolt", id, bolt, parallelism, b -> b.setBolt(id, bolt, parallelism, fields));
  }

  /** Adds a basic bolt from a lambda that emits nothing. */
  public TunedTopologyBuilder bolt(String id, SerializableConsumer<Tuple> bolt, int parallelism) {
    return add("bolt", id, bolt, parallelism, b -> b.setBolt(id, bolt, parallelism));
  }

  /** Reads the default stream of {@code source}; each tuple goes to the shortest queue. */
  public TunedTopologyBuilder from(String source) {
    return from(source, DEFAULT_STREAM_ID);
  }

  /** Reads a named stream; each tuple goes to the shortest queue. */
  public TunedTopologyBuilder from(String source, String stream) {
    last().subscribe(source, stream, bolt -> bolt.shuffleGrouping(source, stream));
    return this;
  }

  /** Reads the default stream; tuples with equal {@code key} fields go to the same task. */
  public TunedTopologyBuilder from(String source, Fields key) {
    return from(source, DEFAULT_STREAM_ID, key);
  }

  /** Reads a named stream; tuples with equal {@code key} fields go to the same task. */
  public TunedTopologyBuilder from(String source, String stream, Fields key) {
    last().subscribe(source, stream, bolt -> bolt.fieldsGrouping(source, stream, key));
    return this;
  }

  /** Reads the default stream through a custom grouping. */
  public TunedTopologyBuilder from(String source, CustomStreamGrouping grouping) {
    return from(source, DEFAULT_STREAM_ID, grouping);
  }

  /** Reads a named stream through a custom grouping. */
  public TunedTopologyBuilder from(String source, String stream, CustomStreamGrouping grouping) {
    Declaration declaration = last();
    declaration.subscribe(
        source,
        stream,
        bolt -> {
          Serialization.requireSerializable(grouping, "a grouping of " + declaration.label());
          bolt.customGrouping(source, stream, grouping);
        });
    return this;
  }

  /** Adds inputs with any of Storm's groupings: {@code inputs(in -> in.allGrouping("rules"))}. */
  public TunedTopologyBuilder inputs(Consumer<BoltDeclarer> inputs) {
    last().subscribe(inputs);
    return this;
  }

  /** Gives the component more tasks than executors, so that a rebalance can add executors. */
  public TunedTopologyBuilder tasks(int tasks) {
    return component(component -> component.setNumTasks(tasks));
  }

  /** Tells the resource-aware scheduler what each executor needs; 100 percent is one core. */
  public TunedTopologyBuilder resources(double cpuPercent, double heapMegabytes) {
    return component(c -> c.setCPULoad(cpuPercent)).component(c -> c.setMemoryLoad(heapMegabytes));
  }

  /** Sets a key of your own for the component, or one that Storm reads for each component. */
  public TunedTopologyBuilder componentSetting(String key, Object value) {
    String label = last().label();
    return component(component -> {
      SettingChecks.requireComponentKey(label, key);
      component.addConfiguration(key, value);
    });
  }

  /** Hands Storm's own declarer for the component to {@code step}, for anything else. */
  public TunedTopologyBuilder component(Consumer<ComponentConfigurationDeclarer<?>> step) {
    last().configure(step);
    return this;
  }

  /** Sets the number of worker processes. */
  public TunedTopologyBuilder workers(int workers) {
    return set(Config.TOPOLOGY_WORKERS, workers);
  }

  /** Sets each worker's heap, in all the keys that Storm reads it from. */
  public TunedTopologyBuilder workerHeapMegabytes(int megabytes) {
    settings.workerHeap(megabytes);
    return this;
  }

  /** Sets the number of ackers. With 0, Storm tracks no tuple and replays none. */
  public TunedTopologyBuilder ackers(int ackers) {
    return set(Config.TOPOLOGY_ACKER_EXECUTORS, ackers);
  }

  /** Sets how long a tuple may take before Storm fails it, in whole seconds. */
  public TunedTopologyBuilder messageTimeout(Duration timeout) {
    settings.messageTimeout(timeout);
    return this;
  }

  /** Fixes how many tuples each spout task may have in flight, in place of the adaptive limit. */
  public TunedTopologyBuilder maxSpoutPending(int tuples) {
    return set(Config.TOPOLOGY_MAX_SPOUT_PENDING, tuples);
  }

  /** Sets any key of the topology's configuration. */
  public TunedTopologyBuilder set(String key, Object value) {
    settings.set(key, value);
    return this;
  }

  /** Lets {@code step} change the configuration, to register serializers or metrics consumers. */
  public TunedTopologyBuilder configure(Consumer<Config> step) {
    settings.configure(step);
    return this;
  }

  /** Adds a hook that runs when a worker starts and ends. */
  public TunedTopologyBuilder workerHook(IWorkerHook hook) {
    return with(topology -> {
      Serialization.requireSerializable(hook, "a worker hook");
      topology.add_to_worker_hooks(ByteBuffer.wrap(Utils.javaSerialize(hook)));
      return topology;
    });
  }

  /**
   * Lets the spouts and bolts exchange many tuples in one Storm tuple, which is several times
   * faster. They see the same tuples as before, and the same messages are acked and failed. The
   * Storm UI then counts parcels, not tuples. {@link TunedTopology#explain()} names each edge that
   * is left alone.
   */
  public TunedTopologyBuilder packed() {
    packed = true;
    return this;
  }

  /** Rewrites the whole topology, after it is checked and before it is tuned. */
  public TunedTopologyBuilder with(UnaryOperator<StormTopology> rewrite) {
    rewrites.add(rewrite);
    return this;
  }

  /**
   * Checks and tunes the topology.
   *
   * @throws IllegalArgumentException naming the component or setting at fault, and the fix
   */
  public TunedTopology build() {
    Utils.validateTopologyName(name);
    Config config = settings.resolve(packed);
    Map<String, Object> conf = StormDefaults.under(config);
    TopologyPlan plan = TopologyPlan.of(existing == null ? declared() : existing.deepCopy(), conf);
    require(
        plan.components().stream().noneMatch(component -> component.plugin(Tuned.class) != null),
        "the topology is tuned already; pass the one that TopologyBuilder created");
    WiringChecks.check(plan);
    SettingChecks.check(plan, config);
    for (UnaryOperator<StormTopology> rewrite : rewrites) {
      plan = TopologyPlan.of(rewrite.apply(plan.topology()), conf);
    }
    RoutingPass.apply(plan);
    PacingPass.apply(plan);
    Channel.addTo(plan);
    if (packed) {
      settings.overridden().forEach(plan::decide);
      PackingPass.apply(plan);
    }
    plan.components().forEach(component -> component.plugIn(Tuned.MARK));
    Hosts.install(plan);
    String explanation = Explanation.of(name, config, settings::reasonFor, plan.decisions());
    return new TunedTopology(name, plan.topology(), config, explanation);
  }

  /** Left in each host, so that a topology is not tuned twice. */
  private enum Tuned {
    MARK
  }

  private StormTopology declared() {
    TopologyBuilder builder = new TopologyBuilder();
    Set<String> ids = new HashSet<>();
    for (Declaration declaration : declarations) {
      require(
          ids.add(declaration.id()),
          "%s repeats an id; give each spout and bolt its own",
          declaration.label());
      declaration.addTo(builder);
    }
    try {
      return builder.createTopology();
    } catch (RuntimeException e) {
      // Storm names neither the field at fault nor the fix.
      declarations.forEach(Declaration::requireSerializable);
      throw e;
    }
  }

  private TunedTopologyBuilder add(
      String kind,
      String id,
      Object component,
      int parallelism,
      Function<TopologyBuilder, ComponentConfigurationDeclarer<?>> addition) {
    if (existing != null) {
      throw new IllegalStateException(
          "cannot add %s '%s' to a topology that exists; use TunedTopology.named(...)"
              .formatted(kind, id));
    }
    declarations.add(new Declaration(kind, id, component, parallelism, addition));
    return this;
  }

  private Declaration last() {
    if (declarations.isEmpty()) {
      throw new IllegalStateException("declare a spout or bolt first; this call applies to it");
    }
    return declarations.getLast();
  }
}
