package io.stormtune.testing;

import com.codahale.metrics.Metric;
import io.stormtune.batch.TaskClock;
import io.stormtune.internal.plan.EffectiveSettings;
import io.stormtune.internal.plan.Serialization;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.IBasicBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IStatefulComponent;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Runs one bolt in the test's own thread, with no cluster and no test framework.
 *
 * <pre>{@code
 * try (BoltHarness harness = BoltHarness.of(new SplitBolt()).input("line").start()) {
 *   Tuple line = harness.send("to be");
 *
 *   assertEquals(List.of("to"), harness.emitted().get(0).values());
 *   assertEquals(List.of(line), harness.acked());
 * }
 * }</pre>
 *
 * <p>The bolt is serialized as a submission would, so what runs is a copy. It gets real tuples, a
 * real {@link TopologyContext} and a real metric registry. Its time stands still until {@link
 * #advance} is called, and nothing is flushed for it.
 *
 * <p>If the bolt acks or fails a tuple twice, anchors to one after acking it, or makes an emit that
 * Storm would refuse, every call from then on throws an {@link AssertionError}, {@link #close}
 * included. What the bolt itself throws reaches the test unchanged.
 *
 * <p>The bolt may use its collector from any thread, and any thread may read or await the results.
 * Only one thread at a time may send or advance.
 */
public final class BoltHarness implements AutoCloseable {
  private final List<GlobalStreamId> inputs;
  private final Timers timers;
  private final StormMetricRegistry registry = new StormMetricRegistry();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final TopologyContext context;
  private final RecordingCollector collector;
  private final IRichBolt bolt;
  private long lastRootId;

  private BoltHarness(Builder builder) {
    SingleBoltTopology topology =
        new SingleBoltTopology(builder.componentId, builder.bolt, builder.inputs);
    builder.subscriptions.forEach(topology::subscribeTo);
    Map<String, Object> config = topology.config(builder.config);
    AtomicBoolean prepared = new AtomicBoolean();
    inputs = List.copyOf(builder.inputs.keySet());
    HarnessClock clock = new HarnessClock(builder.realTime);
    timers = new Timers(clock);
    context = topology.context(config, prepared, registry);
    context.setTaskData(TaskClock.TASK_DATA_KEY, clock);
    context.setTaskData(SteppedWindows.TIMERS, timers);
    collector = new RecordingCollector(context, builder.patience);
    bolt = topology.unpackBolt();
    bolt.prepare(config, context, new OutputCollector(collector));
    prepared.set(true);
    Duration tickPeriod = new EffectiveSettings(config).tickPeriod();
    if (tickPeriod.isPositive()) {
      timers.every(tickPeriod, () -> bolt.execute(tick(tickPeriod)));
    }
  }

  /** Starts describing the surroundings of {@code bolt}. */
  public static Builder of(IRichBolt bolt) {
    Serialization.requireSerializable(bolt, "the bolt");
    return new Builder(bolt);
  }

  /** Starts describing the surroundings of a bolt that Storm anchors and acks for. */
  public static Builder of(IBasicBolt bolt) {
    Serialization.requireSerializable(bolt, "the bolt");
    return new Builder(new BasicBoltExecutor(bolt));
  }

  /**
   * Starts describing the surroundings of a windowed bolt. Windows of time, and watermarks, follow
   * {@link #advance}. As in Storm, a tuple is acked when it leaves the window.
   *
   * @throws IllegalArgumentException if the bolt is stateful, since the harness has no checkpoints
   */
  public static Builder of(IWindowedBolt bolt) {
    if (bolt instanceof IStatefulComponent) {
      throw new IllegalArgumentException(
          "the harness takes no checkpoints; test a stateful bolt on a LocalCluster");
    }
    Serialization.requireSerializable(bolt, "the bolt");
    return new Builder(new SteppedWindows(bolt));
  }

  /** Executes a tuple on the first input declared, and returns it. */
  public Tuple send(@Nullable Object... values) {
    return execute(inputs.getFirst(), values, nextRoot());
  }

  /** Executes a tuple on the given input, and returns it. */
  public Tuple sendFrom(String component, String stream, @Nullable Object... values) {
    return execute(new GlobalStreamId(component, stream), values, nextRoot());
  }

  /** Like {@link #send}, for a tuple that no spout tracks or would replay. */
  public Tuple sendUnanchored(@Nullable Object... values) {
    return execute(inputs.getFirst(), values, MessageId.makeId(new HashMap<>()));
  }

  /**
   * Moves the bolt's {@link TaskClock} on, and executes each tick tuple and each window that falls
   * due on the way. A batch that falls due is written by the bolt's own thread: await its acks.
   *
   * <p>Inside a {@link Time.SimulatedTime}, this moves Storm's {@link Time} too.
   */
  public void advance(Duration time) {
    requireRunning();
    if (time.isNegative()) {
      throw new IllegalArgumentException("time cannot go back, but was advanced by " + time);
    }
    timers.advance(time);
    collector.checkRules();
  }

  /** Returns the tuples acked so far, in order, without ticks. */
  public List<Tuple> acked() {
    return collector.acked();
  }

  /** Returns the tuples failed so far, in order. */
  public List<Tuple> failed() {
    return collector.failed();
  }

  /** Returns the tuples that were sent and are neither acked nor failed. */
  public List<Tuple> pending() {
    return collector.pending();
  }

  /** Returns what was emitted so far, in order, on all streams. */
  public List<Emit> emitted() {
    return collector.emitted();
  }

  /** Returns what was emitted so far on one declared stream. */
  public List<Emit> emitted(String stream) {
    if (!context.getThisStreams().contains(stream)) {
      throw new IllegalArgumentException(
          "there is no stream '" + stream + "': the bolt declares " + context.getThisStreams());
    }
    return emitted().stream().filter(emit -> emit.stream().equals(stream)).toList();
  }

  /** Returns what was given to {@code reportError} so far. */
  public List<Throwable> errors() {
    return collector.errors();
  }

  /** Waits until at least {@code count} tuples have been acked in all, and returns them. */
  public List<Tuple> awaitAcked(int count) {
    return collector.awaitAcked(count);
  }

  /** Waits until at least {@code count} tuples have been failed in all, and returns them. */
  public List<Tuple> awaitFailed(int count) {
    return collector.awaitFailed(count);
  }

  /** Waits until there have been at least {@code count} emits in all, and returns them. */
  public List<Emit> awaitEmitted(int count) {
    return collector.awaitEmitted(count);
  }

  /** Waits until at least {@code count} errors have been reported in all, and returns them. */
  public List<Throwable> awaitErrors(int count) {
    return collector.awaitErrors(count);
  }

  /** Waits until every tuple sent so far is acked or failed. */
  public void awaitSettled() {
    collector.awaitSettled();
  }

  /** Fails the test if a tuple is neither acked nor failed now. */
  public void assertSettled() {
    List<Tuple> pending = pending();
    if (!pending.isEmpty()) {
      throw new AssertionError(
          "the bolt left %d tuples neither acked nor failed; the first is %s"
              .formatted(pending.size(), pending.getFirst().getValues()));
    }
  }

  /** Returns the bolt's metrics, by the names that it registered them under. */
  public Map<String, Metric> metrics() {
    int task = context.getThisTaskId();
    Map<String, Metric> metrics = new TreeMap<>(registry.getTaskCounters(task));
    registry.getTaskGauges(task).forEach(metrics::put);
    metrics.putAll(registry.getTaskHistograms(task));
    metrics.putAll(registry.getTaskMeters(task));
    metrics.putAll(registry.getTaskTimers(task));
    return metrics;
  }

  /** Returns one of the bolt's metrics, as in {@code metric("errors", Counter.class)}. */
  public <M extends Metric> M metric(String name, Class<M> type) {
    Metric metric = metrics().get(name);
    if (!type.isInstance(metric)) {
      throw new AssertionError(
          "the bolt has no %s named '%s'; its metrics are %s"
              .formatted(type.getSimpleName(), name, metrics().keySet()));
    }
    return type.cast(metric);
  }

  /** Calls the bolt's {@code cleanup()}, once. Results can still be read afterwards. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      bolt.cleanup();
    }
    collector.checkRules();
  }

  private Tuple execute(GlobalStreamId input, @Nullable Object[] values, MessageId id) {
    requireRunning();
    if (!inputs.contains(input)) {
      throw new IllegalArgumentException("there is no input " + input + " among " + inputs);
    }
    String source = input.get_componentId();
    int sourceTask = context.getComponentTasks(source).getFirst();
    List<Object> copy = new ArrayList<>(Arrays.asList(values));
    Tuple tuple = new TupleImpl(context, copy, source, sourceTask, input.get_streamId(), id);
    collector.expect(tuple);
    bolt.execute(tuple);
    collector.checkRules();
    return tuple;
  }

  private MessageId nextRoot() {
    lastRootId++;
    return MessageId.makeRootId(lastRootId, lastRootId);
  }

  private Tuple tick(Duration period) {
    return new TupleImpl(
        context,
        new Values((int) period.toSeconds()),
        Constants.SYSTEM_COMPONENT_ID,
        (int) Constants.SYSTEM_TASK_ID,
        Constants.SYSTEM_TICK_STREAM_ID);
  }

  private void requireRunning() {
    if (closed.get()) {
      throw new IllegalStateException("the harness is closed");
    }
    collector.checkRules();
  }

  /** The bolt's surroundings. Only an input is required. */
  public static final class Builder {
    private final IRichBolt bolt;
    private final Map<GlobalStreamId, Fields> inputs = new LinkedHashMap<>();
    private final List<String> subscriptions = new ArrayList<>();
    private final Map<String, Object> config = new HashMap<>(Map.of(Config.TOPOLOGY_NAME, "test"));
    private String componentId = "bolt";
    private Duration patience = Duration.ofSeconds(30);
    private boolean realTime;

    private Builder(IRichBolt bolt) {
      this.bolt = bolt;
    }

    /** Subscribes the bolt to the default stream of a component named {@code source}. */
    public Builder input(String... fields) {
      return input("source", Utils.DEFAULT_STREAM_ID, new Fields(fields));
    }

    /** Subscribes the bolt to a stream. Call it once for each. */
    public Builder input(String component, String stream, Fields fields) {
      if (inputs.putIfAbsent(new GlobalStreamId(component, stream), fields) != null) {
        throw new IllegalArgumentException(
            "the stream '" + stream + "' of '" + component + "' is already an input");
      }
      return this;
    }

    /**
     * Gives one of the bolt's streams a subscriber, which the bolt can see in {@link
     * TopologyContext#getThisTargets}. Emits are recorded with or without one.
     */
    public Builder subscribe(String stream) {
      subscriptions.add(stream);
      return this;
    }

    /** Sets a topology setting, over Storm's defaults. The topology's name is {@code test}. */
    public Builder config(String key, Object value) {
      config.put(key, value);
      return this;
    }

    /** Sets several topology settings. */
    public Builder config(Map<String, ?> settings) {
      config.putAll(settings);
      return this;
    }

    /** Names the bolt in the topology. The default is {@code bolt}. */
    public Builder componentId(String componentId) {
      this.componentId = componentId;
      return this;
    }

    /** Sets how long, in real time, each await may take. The default is 30 seconds. */
    public Builder patience(Duration patience) {
      this.patience = patience;
      return this;
    }

    /**
     * Lets the bolt's clock also run by itself, for a long test that should not have to advance it
     * for each batch. Ticks and windows still come only from {@link BoltHarness#advance}.
     */
    public Builder realTime() {
      realTime = true;
      return this;
    }

    /** Prepares a fresh copy of the bolt. May be called again for another task. */
    public BoltHarness start() {
      if (inputs.isEmpty()) {
        throw new IllegalStateException("the bolt has no input; call input(fields) first");
      }
      return new BoltHarness(this);
    }
  }
}
