package io.stormtune.metrics.internal.stamp;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Gauge;
import com.codahale.metrics.Histogram;
import com.codahale.metrics.Meter;
import com.codahale.metrics.Metric;
import com.codahale.metrics.MetricSet;
import com.codahale.metrics.Timer;
import io.stormtune.internal.plan.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;

/**
 * A task's context as the wrapped code sees it: no stream has the stamp among its fields. Multilang
 * components get their field names from here, and Storm's state store checks tuples against it.
 *
 * <p>What cannot change is copied from the real context; the rest is forwarded to it.
 */
public final class UnstampedContext extends TopologyContext {
  private static final Pattern KAFKA_PARTITION = Pattern.compile(".+/partition_\\d+(?=/)");

  private final TopologyContext real;
  private final Map<GlobalStreamId, Fields> fields = new ConcurrentHashMap<>();
  private final Set<String> kafkaPartitions = ConcurrentHashMap.newKeySet();

  private UnstampedContext(TopologyContext real) {
    super(
        real.getRawTopology(),
        real.getConf(),
        real.getTaskToComponent(),
        null,
        null,
        real.getBlobToLastKnownVersion(),
        real.getStormId(),
        real.getCodeDir(),
        real.getPIDDir(),
        real.getThisTaskId(),
        real.getThisWorkerPort(),
        real.getThisWorkerTasks(),
        null,
        null,
        null,
        null,
        null,
        null);
    this.real = real;
    this.doSanityCheck = false; // Storm has already checked the tuples that we make copies of.
  }

  /** Returns the context for the wrapped code, and hides the stamp from the task's hooks too. */
  public static UnstampedContext of(TopologyContext real) {
    UnstampedContext unstamped = new UnstampedContext(real);
    real.getHooks().replaceAll(hook -> new StampHidingHook(hook, unstamped));
    return unstamped;
  }

  /** Returns {@link Stamps#stampedSize} for a stream of this task. */
  int stampedSize(String stream) {
    return Names.isStormsOwn(stream) ? -1 : Stamps.stampedSize(real.getThisOutputFields(stream));
  }

  /**
   * Returns a plain tuple with other values that can be anchored to and acked in place of {@code
   * tuple}.
   */
  public Tuple copyOf(Tuple tuple, List<Object> values) {
    TupleImpl copy =
        new TupleImpl(
            this,
            values,
            tuple.getSourceComponent(),
            tuple.getSourceTask(),
            tuple.getSourceStreamId(),
            tuple.getMessageId());
    if (tuple instanceof TupleImpl original && original.getProcessSampleStartTime() != null) {
      copy.setProcessSampleStartTime(original.getProcessSampleStartTime());
    }
    return copy;
  }

  /** Returns the number of partitions for which a Kafka spout has registered its metrics. */
  public int kafkaPartitions() {
    return kafkaPartitions.size();
  }

  @Override
  public Fields getComponentOutputFields(String component, String stream) {
    return fields.computeIfAbsent(
        new GlobalStreamId(component, stream),
        id -> Stamps.without(real.getComponentOutputFields(id)));
  }

  @Override
  public void addTaskHook(ITaskHook hook) {
    real.addTaskHook(new StampHidingHook(hook, this));
  }

  @Override
  public void registerMetricSet(String prefix, MetricSet set) {
    Map<String, Metric> metrics = set.getMetrics();
    real.registerMetricSet(prefix, () -> metrics);
    if ("kafkaOffset".equals(prefix)) {
      metrics.keySet().stream()
          .map(KAFKA_PARTITION::matcher)
          .filter(Matcher::lookingAt)
          .map(Matcher::group)
          .forEach(kafkaPartitions::add);
    }
  }

  @Override
  public List<ITaskHook> getHooks() {
    return real.getHooks();
  }

  @Override
  public List<Integer> getComponentTasks(String component) {
    return real.getComponentTasks(component);
  }

  @Override
  public Object getResource(String name) {
    return real.getResource(name);
  }

  @Override
  public ExecutorService getSharedExecutor() {
    return real.getSharedExecutor();
  }

  @Override
  public void setTaskData(String name, Object data) {
    real.setTaskData(name, data);
  }

  @Override
  public Object getTaskData(String name) {
    return real.getTaskData(name);
  }

  @Override
  public void setExecutorData(String name, Object data) {
    real.setExecutorData(name, data);
  }

  @Override
  public Object getExecutorData(String name) {
    return real.getExecutorData(name);
  }

  @Deprecated
  @Override
  public <T extends IMetric> T registerMetric(String name, T metric, int seconds) {
    return real.registerMetric(name, metric, seconds);
  }

  @Deprecated
  @Override
  public IMetric getRegisteredMetricByName(String name) {
    return real.getRegisteredMetricByName(name);
  }

  @Override
  public Timer registerTimer(String name) {
    return real.registerTimer(name);
  }

  @Override
  public Histogram registerHistogram(String name) {
    return real.registerHistogram(name);
  }

  @Override
  public Meter registerMeter(String name) {
    return real.registerMeter(name);
  }

  @Override
  public Counter registerCounter(String name) {
    return real.registerCounter(name);
  }

  @Override
  public <T> Gauge<T> registerGauge(String name, Gauge<T> gauge) {
    return real.registerGauge(name, gauge);
  }
}
