package io.stormtune.metrics;

import io.stormtune.metrics.internal.advice.Advisor;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.aggregate.ReportSchedule;
import io.stormtune.metrics.internal.aggregate.SampleWindow;
import io.stormtune.metrics.internal.aggregate.TopologyLayout;
import io.stormtune.metrics.internal.meter.SampleCourier;
import io.stormtune.metrics.internal.meter.TaskSample;
import io.stormtune.metrics.internal.meter.WorkerReading;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.spout.ISpout;
import org.apache.storm.task.IBolt;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/**
 * A minute in the life of a spout and one bolt, played through the real wrappers and the real
 * report on set clocks. Tuples arrive at random, and each task serves its own queue in order.
 */
final class Simulation {
  private static final long SAMPLE_NANOS = 10_000_000_000L;
  private static final long RUN_NANOS = 6 * SAMPLE_NANOS;
  private static final WorkerReading CALM_WORKER =
      new WorkerReading(1, 0, 8, 0, 0, 200 << 20, 768 << 20);

  /** The time that a task takes for one tuple. */
  interface Service {
    double millis(int task, Random random);
  }

  private record Sent(long at, IMetricsConsumer.TaskInfo task, TaskSample sample) {}

  private final double rate;
  private final Service service;
  private final Map<Integer, FakeWorker.Task> tasksById = new HashMap<>();
  private String name = "work";
  private double hotShare;
  private boolean multilang;
  private boolean roundRobin;

  Simulation(double tuplesASecond, Service service) {
    this.rate = tuplesASecond;
    this.service = service;
  }

  Simulation named(String bolt) {
    name = bolt;
    return this;
  }

  /** Groups by a key of which one value has the given share. */
  Simulation hotKey(double share) {
    hotShare = share;
    return this;
  }

  Simulation multilang() {
    multilang = true;
    return this;
  }

  Simulation roundRobin() {
    roundRobin = true;
    return this;
  }

  Report run(int tasks, long seed) {
    FakeWorker worker = worker(tasks);
    SampleCourier courier = SampleCourier.of(worker.start(() -> 0));
    Random arrivals = new Random(seed);
    Random choices = new Random(~seed);
    LastCall emitted = new LastCall();
    FakeWorker.Task sender = worker.task("numbers", 0);
    ISpout spout = sender.open(emitted);
    List<FakeWorker.Task> receivers =
        IntStream.range(0, tasks).mapToObj(i -> worker.task(name, i)).toList();
    receivers.forEach(task -> tasksById.put(task.context.getThisTaskId(), task));
    tasksById.put(sender.context.getThisTaskId(), sender);
    List<Sent> sent = new ArrayList<>();
    List<IBolt> bolts =
        IntStream.range(0, tasks)
            .mapToObj(i -> prepare(receivers.get(i), i, choices, sent))
            .toList();

    long count = 0;
    for (long tick = SAMPLE_NANOS, now = 0; tick <= RUN_NANOS; tick += SAMPLE_NANOS) {
      for (; now < tick; now += (long) (exponential(arrivals) * 1e9 / rate)) {
        sender.clock.set(now);
        spout.nextTuple();
        int task =
            roundRobin
                ? (int) (count++ % tasks)
                : choices.nextDouble() < hotShare ? 0 : choices.nextInt(tasks);
        catchUp(receivers.get(task), now);
        bolts.get(task).execute(sender.tuple(emitted.values));
        if (receivers.get(task).clock.nanoTime() > tick) {
          courier.patrol();
        }
      }
      sample(sender, tick).ifPresent(sent::add);
      for (FakeWorker.Task receiver : receivers) {
        sample(receiver, tick).ifPresent(sent::add);
      }
    }
    return report(TopologyLayout.of(worker.conf, sender.context), sent);
  }

  static double exponential(Random random) {
    return -Math.log(1 - random.nextDouble());
  }

  private FakeWorker worker(int tasks) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Puppets.NumberSpout());
    BoltDeclarer bolt =
        builder.setBolt(
            name, multilang ? new Puppets.ScriptedShellBolt() : new Puppets.ScriptedBolt(), tasks);
    if (hotShare > 0) {
      bolt.fieldsGrouping("numbers", new Fields("key"));
    } else {
      bolt.shuffleGrouping("numbers");
    }
    FakeWorker worker = new FakeWorker(QueueDelay.instrument(builder.createTopology()));
    worker.conf.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, roundRobin);
    return worker;
  }

  private IBolt prepare(FakeWorker.Task task, int index, Random random, List<Sent> sent) {
    AtomicLong freeAt = new AtomicLong();
    Puppets.script(
        task,
        (tuple, collector) -> {
          long start = task.clock.nanoTime();
          freeAt.set(Math.max(freeAt.get(), start) + (long) (service.millis(index, random) * 1e6));
          task.clock.set(freeAt.get());
          collector.ack(tuple);
          if (multilang) {
            task.clock.set(start); // Only the process was busy; the executor goes straight on.
          }
        });
    LastCall collector = new LastCall();
    collector.unaskedSamples =
        (from, sample) -> sent.add(sent(tasksById.get(from.srcTaskId), sample));
    return task.prepare(collector);
  }

  private static void catchUp(FakeWorker.Task task, long now) {
    task.clock.set(Math.max(now, task.clock.nanoTime()));
  }

  /** As in Storm, the call for a sample waits in the task's queue like any tuple. */
  private static Optional<Sent> sample(FakeWorker.Task task, long tick) {
    catchUp(task, tick);
    return Optional.ofNullable(task.sample()).map(sample -> sent(task, sample));
  }

  private static Sent sent(FakeWorker.Task task, TaskSample sample) {
    return new Sent(
        task.clock.nanoTime(),
        task.info(),
        new TaskSample(
            sample.executor(), sample.nanos(), sample.emitted(), sample.work(), CALM_WORKER));
  }

  private static Report report(TopologyLayout layout, List<Sent> sent) {
    Instant start = Instant.parse("2026-03-01T12:00:00Z");
    Instant end = start.plusNanos(RUN_NANOS + SAMPLE_NANOS / 2);
    SampleWindow window = new ReportSchedule(Duration.ofSeconds(30)).open(layout, start);
    sent.stream()
        .filter(each -> start.plusNanos(each.at()).isBefore(end))
        .sorted(Comparator.comparingLong(Sent::at))
        .forEach(each -> window.add(each.task(), each.sample(), start.plusNanos(each.at())));
    return Advisor.report(window.observe(end), end);
  }
}
