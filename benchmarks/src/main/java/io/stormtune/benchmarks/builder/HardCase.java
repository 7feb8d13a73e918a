package io.stormtune.benchmarks.builder;

import io.stormtune.batch.BatchingBolt;
import io.stormtune.benchmarks.Shared;
import io.stormtune.benchmarks.WorkBolt;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * Bolts on which an adaptive pending limit can go wrong, each with the fixed limits that suit it.
 * The message timeout is a fifth of Storm's, and so are the calls and stalls.
 */
enum HardCase {
  STORE_STALL("A batching bolt takes 1 ms a row, and its store stalls for 3 s", 0, 100, 1_000),
  SLOW_POOL("A pool of ten threads takes 600 ms a call", 0, 10, 50),
  POOL_OUTAGE("A pool of ten takes 4 ms a call, with an outage of 2.4 s", 0, 100, 1_000),
  FROZEN_REDIS("32 sink tasks get 1 KB tuples, and Redis freezes for 3 s", 1_000, 1_000, 10_000),
  TICKS("A bolt acks 5 KB tuples on a tick of 1 s", 5_000, 20_000, 100_000),
  SLOW_KEYS("2% of the tuples go to one task that takes 40 ms", 0, 10, 100),
  MISSING_ACKS("A filter on two workers never acks half of 2,000 a second", 0, Integer.MAX_VALUE),
  SLOW_START("A task in another worker takes 3.6 s for its first tuple, then 20 ms", 0, 2, 20),
  MANY_SPOUTS("20 spout tasks start in turn, and share one task that takes 2 ms", 0, 2, 20);

  static final Duration TIMEOUT = Duration.ofSeconds(6);

  private static final String SPOUT = "source";
  private static final String BOLT = "bolt";
  private static final double WARM_UP_SECONDS = 6.5;
  private static final double SECONDS = 10;
  private static final double TROUBLE_SECOND = 9;

  /**
   * What one run came to.
   *
   * @param peakBytes the payloads that were in flight at once
   */
  record Outcome(
      double ackedPerSecond, long emitted, long timedOut, long peakInFlight, long peakBytes) {}

  private final String title;
  private final int payloadBytes;

  @SuppressWarnings("ImmutableEnumChecker")
  private final int[] fixedLimits;

  HardCase(String title, int payloadBytes, int... fixedLimits) {
    this.title = title;
    this.payloadBytes = payloadBytes;
    this.fixedLimits = fixedLimits;
  }

  String title() {
    return title;
  }

  String caseName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  int[] fixedLimits() {
    return fixedLimits.clone();
  }

  /** Returns whether the bolt leaves the cores idle, and the cluster has slots for every limit. */
  boolean limitsCanRunAtOnce() {
    return switch (this) {
      case STORE_STALL, SLOW_POOL, POOL_OUTAGE, SLOW_KEYS, MISSING_ACKS -> true;
      case FROZEN_REDIS, TICKS, SLOW_START, MANY_SPOUTS -> false;
    };
  }

  /** Runs the case under a fixed limit, or with 0 under the adaptive one. */
  Outcome run(LocalStorm storm, int fixedLimit) throws Exception {
    Source source = new Source(payloadBytes, this == MISSING_ACKS ? 2_000 : 1e9, TIMEOUT);
    try (Shared<Source> shared = new Shared<>(source);
        RedisServer redis = this == FROZEN_REDIS ? RedisServer.start() : null) {
      TunedTopologyBuilder builder = declare(shared, redis).messageTimeout(TIMEOUT);
      TunedTopology topology =
          (fixedLimit == 0 ? builder : builder.maxSpoutPending(fixedLimit)).build();
      try (var _ =
          storm.submit(
              topology.name() + "-" + fixedLimit, topology.config(), topology.stormTopology())) {
        source.awaitSecond(WARM_UP_SECONDS);
        long before = source.acked();
        if (redis != null) {
          source.awaitSecond(TROUBLE_SECOND);
          redis.freeze();
          source.awaitSecond(TROUBLE_SECOND + 3);
          redis.thaw();
        }
        source.awaitSecond(WARM_UP_SECONDS + SECONDS);
        long peak = source.peakInFlight();
        double perSecond = (source.acked() - before) / SECONDS;
        return new Outcome(
            perSecond, source.emitted(), source.timedOut(), peak, peak * payloadBytes);
      }
    }
  }

  private TunedTopologyBuilder declare(Shared<Source> source, @Nullable RedisServer redis) {
    // With a spout task in each worker, one of them is away from a bolt that has a single task.
    int spoutTasks = this == MANY_SPOUTS ? 20 : this == SLOW_START ? 2 : 1;
    TunedTopologyBuilder builder =
        TunedTopology.named(caseName())
            .workers(spoutTasks > 1 || this == MISSING_ACKS ? 2 : 1)
            .spout(SPOUT, new Source.Spout(source, 0.06), spoutTasks);
    return switch (this) {
      case STORE_STALL -> builder.bolt(BOLT, stallingStore(source), 1).from(SPOUT);
      case SLOW_POOL ->
          builder.bolt(BOLT, new AckingBolts.InPool(tuple -> WorkBolt.sleep(600)), 1).from(SPOUT);
      case POOL_OUTAGE ->
          builder
              .bolt(BOLT, new AckingBolts.InPool(t -> work(source, 4, TROUBLE_SECOND, 2.4)), 1)
              .from(SPOUT);
      case FROZEN_REDIS -> builder.bolt(BOLT, sink(Objects.requireNonNull(redis)), 32).from(SPOUT);
      case TICKS ->
          builder
              .bolt(BOLT, new AckingBolts.OnTick(), 1)
              .componentSetting(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1)
              .from(SPOUT);
      case SLOW_KEYS ->
          builder
              .bolt(BOLT, new WorkBolt(t -> WorkBolt.sleep(isSlow(t.getLong(0)) ? 40 : 0)), 4)
              .from(SPOUT, new SlowKeysToFirstTask());
      case MISSING_ACKS -> builder.bolt(BOLT, new AckingBolts.EveryOther(), 2).from(SPOUT);
      case SLOW_START ->
          builder.bolt(BOLT, new WorkBolt(t -> work(source, 20, 0, 3.6)), 1).from(SPOUT);
      case MANY_SPOUTS -> builder.bolt(BOLT, new WorkBolt(t -> WorkBolt.sleep(2)), 1).from(SPOUT);
    };
  }

  private static BatchingBolt stallingStore(Shared<Source> source) {
    return BatchingBolt.of(rows -> work(source, rows.size(), TROUBLE_SECOND, 3)).build();
  }

  private static RedisSinkBolt sink(RedisServer redis) {
    return RedisSinkBolt.atLeastOnce(
            redis.uri(), (tuple, writes) -> writes.incrBy("n:" + tuple.getLong(0) % 1_000, 1))
        .build();
  }

  /** Takes its time, and first waits for the end of a stall if one is going on. */
  private static void work(Shared<Source> source, double millis, double from, double seconds) {
    double now = source.get().seconds();
    WorkBolt.sleep(millis + (now >= from ? 1_000 * Math.max(0, from + seconds - now) : 0));
  }

  private static boolean isSlow(long n) {
    return n % 50 == 0;
  }

  private static final class SlowKeysToFirstTask implements CustomStreamGrouping {
    private static final long serialVersionUID = 1;

    private transient List<Integer> tasks;

    @Override
    public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> tasks) {
      this.tasks = tasks;
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      long n = (Long) values.get(0);
      return List.of(tasks.get(isSlow(n) ? 0 : 1 + (int) (n % (tasks.size() - 1))));
    }
  }
}
