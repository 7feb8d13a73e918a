package io.stormtune.benchmarks.lookup;

import io.stormtune.benchmarks.KafkaListener;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.examples.AdCampaigns;
import io.stormtune.examples.AdEvents;
import io.stormtune.testbed.KafkaBroker;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.Waiting;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.Config;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Tuple;
import redis.clients.jedis.RedisClient;

/** The {@link AdCampaigns} example beside the same job in plain Storm, each over a whole topic. */
final class AdCases implements AutoCloseable {
  private enum Job {
    DEFAULTS("plain Storm, with only a pending limit"),
    BY_HAND("plain Storm, tuned by hand"),
    OURS("AdCampaigns");

    private final String label;

    Job(String label) {
      this.label = label;
    }
  }

  private record Result(double perSecond, long counted, boolean exact) {}

  private static final int PENDING = 4_000;
  private static final AtomicLong ACKED = new AtomicLong();
  private static final Set<List<Object>> FAILED_ONCE = ConcurrentHashMap.newKeySet();

  private final KafkaBroker kafka = KafkaBroker.start();
  private final RedisServer server = RedisServer.start();
  private final RedisClient redis = RedisClient.create(server.uri());
  private final LocalStorm storm = LocalStorm.start();
  private final AdEvents input;
  private int runs;

  private AdCases(int messages) throws Exception {
    input = AdEvents.send(kafka.address(), "events", messages);
  }

  static void speed(int rounds) throws Exception {
    Rounds<Result> results;
    try (AdCases cases = new AdCases(Integer.getInteger("events", 1_000_000))) {
      // One unmeasured run of each kind, for the compiler.
      cases.run(Job.OURS, false);
      cases.run(Job.BY_HAND, false);
      Map<String, Callable<Result>> turns = new LinkedHashMap<>();
      for (Job job : Job.values()) {
        turns.put(job.label, () -> cases.run(job, false));
      }
      results = Rounds.run(rounds, turns);
    }
    Table table = new Table("Ad campaigns", "Job", "Events a second", "Ours over it");
    double ours = results.median(Job.OURS.label, Result::perSecond);
    for (String name : results.names()) {
      double speed = results.median(name, Result::perSecond);
      table.row(name, speed, Table.times(ours / speed));
    }
    table.print();
  }

  static void replays() throws Exception {
    Table table =
        new Table(
            "Ad campaigns, 1% of views replayed", "Job", "Views", "Counted", "Every window exact");
    try (AdCases cases = new AdCases(100_000)) {
      for (Job job : List.of(Job.BY_HAND, Job.OURS)) {
        Result result = cases.run(job, true);
        table.row(
            job.label,
            AdEvents.total(cases.input.views()),
            result.counted(),
            result.exact() ? "yes" : "no");
      }
    }
    table.print();
  }

  private Result run(Job job, boolean replaying) throws Exception {
    String name = "ads-" + runs++;
    redis.flushAll();
    input.storeCampaigns(redis);
    ACKED.set(0);
    FAILED_ONCE.clear();
    submit(name, job, replaying);
    // The first fifth is left out: it holds the start of the consumer and the filling of caches.
    Waiting.until("a fifth is acked", () -> ACKED.get() >= input.messages() / 5);
    long start = System.nanoTime();
    long before = ACKED.get();
    Waiting.until("all is acked", () -> ACKED.get() >= input.messages());
    double perSecond = (input.messages() - before) * 1e9 / (System.nanoTime() - start);
    if (job != Job.OURS) {
      // The plain job has acked counts that it has yet to flush.
      Thread.sleep(1_500);
    }
    storm.kill(name);
    Map<String, Map<String, Long>> counted = input.countedIn(redis);
    boolean exact = counted.equals(input.views());
    if (!exact && !replaying) {
      throw new IllegalStateException(job.label + " left wrong counts");
    }
    return new Result(perSecond, AdEvents.total(counted), exact);
  }

  private void submit(String name, Job job, boolean replaying) throws Exception {
    KafkaSpout<String, String> spout =
        new KafkaSpout<>(
            AdCampaigns.kafka(name, input)
                .setPollTimeoutMs(KafkaListener.POLL_MILLIS)
                .setTupleListener((KafkaListener) _ -> ACKED.incrementAndGet())
                .build());
    if (job == Job.OURS) {
      TunedTopologyBuilder builder = AdCampaigns.topology(name, spout, server.uri());
      if (replaying) {
        builder.bolt("other", AdCases::failSomeOnce, 1).from("views");
      }
      TunedTopology tuned = builder.build();
      storm.submit(name, tuned.config(), tuned.stormTopology());
      return;
    }
    TopologyBuilder builder = PlainAdCampaigns.topology(spout, server.uri());
    if (replaying) {
      builder.setBolt("other", AdCases::failSomeOnce).shuffleGrouping("views");
    }
    Config config = job == Job.BY_HAND ? PlainStorm.tunedByHand(PENDING) : new Config();
    config.setMaxSpoutPending(PENDING);
    storm.submit(name, config, builder.createTopology());
  }

  /** Another branch of the topology, which makes the spout replay what was counted already. */
  private static void failSomeOnce(Tuple view) {
    long offset = view.getLongByField("offset");
    if (offset % 100 == 0 && FAILED_ONCE.add(List.of(view.getValueByField("partition"), offset))) {
      throw new FailedException();
    }
  }

  @Override
  public void close() throws Exception {
    storm.close();
    redis.close();
    server.close();
    kafka.close();
  }
}
