package io.stormtune.internal.channel;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.ledger.WorkerLedgers;
import io.stormtune.internal.ledger.WorkerNews;
import io.stormtune.internal.plan.EffectiveSettings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker's end of the {@link Channel}. Nothing that it gets or sends is anchored. */
final class ChannelBolt implements IBolt {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(ChannelBolt.class);
  private static final long SHORTEST_PERIOD_MILLIS = 200;

  /** Every worker hears every other, so many workers must speak less often. */
  private static final long MILLIS_PER_WORKER = 10;

  private transient TopologyContext context;
  private transient WorkerLedgers ledgers;
  private transient RemoteDoorbell doorbell;
  private transient @Nullable ScheduledExecutorService timer;

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.context = context;
    ledgers = WorkerLedgers.of(context);
    int workers = context.getComponentTasks(Channel.ID).size();
    long period = Math.max(SHORTEST_PERIOD_MILLIS, MILLIS_PER_WORKER * workers);
    boolean flushes = new EffectiveSettings(conf).batchesTransfers();
    doorbell =
        new RemoteDoorbell(
            Collections.max(context.getTaskToComponent().keySet()) + 1,
            (channelTask, task) -> ring(collector, channelTask, task));
    // A ring could overtake a tuple that waits in its sender's batch.
    if (!flushes) {
      ledgers.setRemoteDoorbell(doorbell);
    }
    // Storm's ticks would be too slow: they come in whole seconds.
    timer =
        Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("stormtune-channel").daemon().factory());
    timer.scheduleWithFixedDelay(
        () -> announce(collector, flushes), 0, period, TimeUnit.MILLISECONDS);
  }

  /** Storm's collector takes one thread at a time. */
  private synchronized void ring(OutputCollector collector, int channelTask, int task) {
    collector.emitDirect(channelTask, Channel.RING_STREAM, new Values(task));
  }

  private void announce(OutputCollector collector, boolean flushes) {
    try {
      // As bytes, so that Kryo needs no registration.
      List<Object> news = new Values((Object) Utils.javaSerialize(ledgers.news()));
      synchronized (this) {
        // Direct, since Testing.completeTopology adds a bolt that gets all other emits.
        for (int task : context.getComponentTasks(Channel.ID)) {
          collector.emitDirect(task, Channel.NEWS_STREAM, news);
        }
      }
      if (flushes) {
        collector.flush();
      }
    } catch (RuntimeException e) {
      LOG.warn("This worker's queues could not be announced to the others", e);
    }
  }

  @Override
  @SuppressWarnings("unchecked") // Only Channel.listen names a resource after a stream.
  public void execute(Tuple input) {
    String stream = input.getSourceStreamId();
    if (stream.equals(Channel.NEWS_STREAM)) {
      if (ledgers.ofTask(input.getSourceTask()) == null) {
        WorkerNews news = Utils.javaDeserialize(input.getBinary(0), WorkerNews.class);
        doorbell.learn(input.getSourceTask(), news);
        ledgers.hear(news);
      }
    } else if (stream.equals(Channel.RING_STREAM)) {
      Ledger ledger = ledgers.ofTask(input.getInteger(0));
      if (ledger != null) {
        ledger.wake();
      }
    } else if (context.getResource(stream) instanceof Consumer<?> listener) {
      ((Consumer<Tuple>) listener).accept(input);
    }
  }

  @Override
  public void cleanup() {
    if (timer != null) {
      timer.shutdownNow();
    }
  }
}
