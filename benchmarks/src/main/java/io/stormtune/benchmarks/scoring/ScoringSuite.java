package io.stormtune.benchmarks.scoring;

import io.stormtune.benchmarks.KafkaListener;
import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Rounds;
import io.stormtune.benchmarks.Table;
import io.stormtune.benchmarks.scoring.Progress.Speed;
import io.stormtune.examples.Payments;
import io.stormtune.examples.ScoringPipeline;
import io.stormtune.testbed.KafkaBroker;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;

/**
 * What each block adds to the scoring pipeline, with Redis 1 ms away and on loopback.
 *
 * <p>Each run drains a whole topic. A window of time would flatter a pipeline with no pending
 * limit, whose early stages run far ahead of the store and then leave it the cores.
 */
public final class ScoringSuite {

  private static @Nullable ScoringSuite started;

  private final boolean quick;
  private final int roundCount;
  private final Path folder = Files.createTempDirectory("scoring");
  private final KafkaBroker kafka = KafkaBroker.start();
  private final RedisServer redis = RedisServer.start();
  private final LocalStorm storm = LocalStorm.start();
  private final Payments many;
  private final Payments few;
  private int runs;

  /** The servers end with the JVM. */
  private ScoringSuite(Options options) throws Exception {
    quick = options.quick();
    roundCount = options.rounds(1);
    many = Payments.send(kafka.address(), "many", 60_000, folder);
    few = Payments.send(kafka.address(), "few", 6_000, folder);
    run(Setup.AFTER, many, redis.uri());
    if (!quick) {
      run(Setup.BY_HAND, many, redis.uri());
    }
  }

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("far", () -> started(options).far());
    cases.put("loopback", () -> started(options).loopback());
    options.runAndExit(cases, "far");
  }

  /** The cases share the servers, the topics and the warm-up. */
  private static ScoringSuite started(Options options) throws Exception {
    if (started == null) {
      started = new ScoringSuite(options);
    }
    return started;
  }

  private void far() throws Exception {
    try (LoopbackProxy proxy = LoopbackProxy.to(redis.port()).delay(Duration.ofMillis(1))) {
      compare("1 ms away", proxy.uri(), few);
    }
  }

  private void loopback() throws Exception {
    compare("on loopback", redis.uri(), many);
  }

  /** {@code forSlow} is small enough for a store that waits for Redis to cause no timeouts. */
  private void compare(String distance, String uri, Payments forSlow) throws Exception {
    Map<String, Callable<Speed>> contestants = new LinkedHashMap<>();
    for (Setup setup :
        quick ? List.of(Setup.BEFORE, Setup.AFTER, Setup.CEILING) : List.of(Setup.values())) {
      contestants.put(setup.label(), () -> run(setup, setup.waitsForRedis() ? forSlow : many, uri));
    }
    Rounds<Speed> rounds = Rounds.run(roundCount, contestants);

    Table table =
        new Table(
            "The scoring pipeline, with Redis " + distance,
            "Pipeline",
            "Messages a second",
            "Over before",
            "Cores",
            "Of them Python");
    double before = rounds.median(Setup.BEFORE.label(), Speed::perSecond);
    for (String name : rounds.names()) {
      double rate = rounds.median(name, Speed::perSecond);
      table.row(
          name,
          rate,
          Table.times(rate / before),
          rounds.median(name, Speed::cores),
          rounds.median(name, Speed::pythonCores));
    }
    table.print();
  }

  private Speed run(Setup setup, Payments input, String uri) throws Exception {
    ScoringPipeline pipeline = new ScoringPipeline("scoring-" + runs++, input, uri);
    KafkaSpout<String, String> spout =
        new KafkaSpout<>(
            pipeline
                .kafka()
                .setPollTimeoutMs(KafkaListener.POLL_MILLIS)
                .setTupleListener(Progress.listener())
                .build());
    Setup.Submission submission = setup.build(pipeline, spout, folder);
    try (Jedis client = redis.client()) {
      client.flushAll();
      Progress progress = Progress.expect(input.messages());
      try (var _ = storm.submit(pipeline.name(), submission.config(), submission.topology())) {
        Speed speed = progress.await();
        Tally tally = Tally.of(input, client);
        if (setup != Setup.CEILING && !tally.isExact(input)) {
          throw new IllegalStateException(setup.label() + " left a wrong result: " + tally);
        }
        return speed;
      }
    }
  }
}
