package io.stormtune.benchmarks.together;

import io.stormtune.benchmarks.Table;
import io.stormtune.redis.RedisLookupBolt;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import io.stormtune.topology.TunedTopology;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.Jedis;

/**
 * Looks views up and counts them, packed on two workers, while Redis meets one fault after another,
 * and a second branch fails tuples that the sink has written. Counts must be exact, and heap,
 * threads and connections flat.
 */
final class Soak {
  private static final int PER_SECOND = 20_000;
  private static final Duration CALM = Duration.ofSeconds(8);

  /** Longer than the sink waits for a reply. */
  private static final Duration OUTAGE = Duration.ofSeconds(7);

  private record Reading(long heapMegabytes, long threads, long connections) {}

  private final RedisServer redis;
  private final List<Runnable> faults;
  private final List<Reading> readings = new ArrayList<>();

  private Soak(RedisServer redis, LoopbackProxy proxy) {
    this.redis = redis;
    this.faults =
        List.of(
            proxy::loseNextReply,
            proxy::cutConnections,
            redis::restart,
            () -> outage(redis::freeze, redis::thaw),
            () -> outage(() -> limitMemory(1), () -> limitMemory(0)),
            () -> redis.call(Jedis::scriptFlush));
  }

  static void run(LocalStorm storm, Duration length) throws Exception {
    long views = length.toSeconds() * PER_SECOND;
    try (RedisServer redis = RedisServer.start("--appendonly", "yes", "--appendfsync", "always");
        LoopbackProxy proxy = LoopbackProxy.to(redis.port())) {
      TunedTopology topology =
          Views.measured(
                  new SteadySpout(views, PER_SECOND), lookup(proxy), Views.oncePerId(proxy.uri()))
              .bolt("spoiler", new Spoiler(), 1)
              .from(Views.PARSE)
              .workers(2)
              .packed()
              .build();
      redis.call(client ->
          client.mset(
              IntStream.range(0, Views.PAGES)
                  .mapToObj(Views::nameOf)
                  .flatMap(page -> Stream.of("name:" + page, page))
                  .toArray(String[]::new)));
      Soak soak = new Soak(redis, proxy);
      try (var _ = storm.submit("views", topology.config(), topology.stormTopology())) {
        soak.disturbUntilAcked(views, length.multipliedBy(2));
      }
      soak.judge(views);
    }
  }

  /**
   * The sink counts the name that was looked up, so a wrong or missing answer shows in the counts.
   */
  private static IRichBolt lookup(LoopbackProxy proxy) {
    return RedisLookupBolt.reading(
            proxy.uri(), (view, redis) -> redis.get("name:" + Views.page(view)))
        .emitting(
            Views.FIELDS,
            (view, page, out) -> out.emit(new Values(page, view.getValue(1), view.getValue(2))))
        .build();
  }

  private void disturbUntilAcked(long views, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    Random random = new Random(1);
    while (SteadySpout.ACKED.get() < views) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException(SteadySpout.ACKED + " of " + views + " views were acked");
      }
      LockSupport.parkNanos(CALM.toNanos());
      readings.add(read());
      faults.get(random.nextInt(faults.size())).run();
    }
  }

  private Reading read() {
    System.gc();
    return new Reading(
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        redis.call(Jedis::clientList).lines().count() - 1);
  }

  private void judge(long views) {
    long wrong = wrongCounts(views);
    Table table =
        new Table(
            "Soak: %,d views, %,d replays, %d faults, %d wrong counts (medians)"
                .formatted(views, SteadySpout.REPLAYED.get(), readings.size(), wrong),
            "Quarter",
            "Live heap, MB",
            "Threads",
            "Connections");
    for (int quarter = 1; quarter <= 4; quarter++) {
      table.row(
          quarter,
          median(quarter, Reading::heapMegabytes),
          median(quarter, Reading::threads),
          median(quarter, Reading::connections));
    }
    table.print();
    if (wrong > 0
        || median(4, Reading::heapMegabytes) > 1.1 * median(2, Reading::heapMegabytes)
        || median(4, Reading::threads) > 2 + median(2, Reading::threads)
        || median(4, Reading::connections) > 1 + median(2, Reading::connections)) {
      throw new IllegalStateException("A count is wrong, or something has grown");
    }
  }

  private long wrongCounts(long views) {
    long[] expected = new long[Views.PAGES];
    for (long view = 0; view < views; view++) {
      expected[Views.pageOf(view)]++;
    }
    String[] pages = IntStream.range(0, Views.PAGES).mapToObj(Views::nameOf).toArray(String[]::new);
    List<String> counts = redis.call(client -> client.mget(pages));
    return IntStream.range(0, Views.PAGES)
        .filter(i -> Long.parseLong(Objects.requireNonNullElse(counts.get(i), "0")) != expected[i])
        .count();
  }

  private long median(int quarter, ToLongFunction<Reading> measure) {
    long[] sorted =
        readings
            .subList((quarter - 1) * readings.size() / 4, quarter * readings.size() / 4)
            .stream()
            .mapToLong(measure)
            .sorted()
            .toArray();
    return sorted[sorted.length / 2];
  }

  private void limitMemory(int bytes) {
    redis.call(client -> client.configSet("maxmemory", Integer.toString(bytes)));
  }

  private static void outage(Runnable begin, Runnable end) {
    begin.run();
    LockSupport.parkNanos(OUTAGE.toNanos());
    end.run();
  }

  /** Fails one tuple in a thousand, so that the sink sees it again. */
  private static final class Spoiler extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    @Override
    public void execute(Tuple view, BasicOutputCollector collector) {
      if (ThreadLocalRandom.current().nextInt(1_000) == 0) {
        throw new FailedException();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
