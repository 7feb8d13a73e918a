package io.stormtune.benchmarks.cluster;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonParser;
import io.stormtune.benchmarks.scoring.Tally;
import io.stormtune.examples.Payments;
import io.stormtune.examples.ScoringPipeline;
import io.stormtune.testbed.KafkaBroker;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.StormCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.topology.IRichBolt;
import redis.clients.jedis.Jedis;

/**
 * Runs the scoring pipeline on a real cluster, once with {@code oncePerOffset} and once with {@code
 * atLeastOnce}, and kills one of its two workers half-way through.
 */
public final class ClusterDemo {
  private static final int MESSAGES = 200_000;
  private static final int WORKERS = 2;
  private static final Duration MESSAGE_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(200);

  /** Leaves the script half a minute of its five for the build. */
  private static final Duration DEADLINE = Duration.ofSeconds(270);

  private final Steps steps;
  private final Path reports;
  private final StormCluster storm;
  private final Jedis redis;
  private final String redisUri;
  private final Payments input;
  private final Admin kafka;

  /** The servers end with the JVM, and the workers with the script's namespaces. */
  private ClusterDemo(Steps steps, Path folder, List<Path> workerJars) throws Exception {
    this.steps = steps;
    reports = folder.resolve("reports");
    steps.begin("starting ZooKeeper, Nimbus and a Supervisor");
    storm = StormCluster.start(folder.resolve("storm"), workerJars);
    steps.begin("starting Redis and Kafka");
    RedisServer server = RedisServer.start();
    redis = server.client();
    redisUri = server.uri();
    String broker = KafkaBroker.start().address();
    kafka = Admin.create(Map.of("bootstrap.servers", broker));
    steps.begin("sending %,d payments to %d partitions", MESSAGES, Payments.PARTITIONS);
    input = Payments.send(broker, "payments", MESSAGES, Files.createTempDirectory("key"));
  }

  /**
   * Takes a folder for logs and reports, the topology's jar, and a worker's classpath in a file.
   */
  public static void main(String[] args) {
    Path folder = Path.of(args[0]).toAbsolutePath();
    System.setProperty("storm.jar", args[1]);
    Steps steps = Steps.within(DEADLINE, folder);
    try {
      List<Path> workerJars =
          Pattern.compile(File.pathSeparator)
              .splitAsStream(Files.readString(Path.of(args[2])))
              .map(Path::of)
              .toList();
      System.exit(new ClusterDemo(steps, folder, workerJars).run() ? 0 : 1);
    } catch (Exception | Error e) {
      e.printStackTrace(System.err);
      steps.giveUp(e.toString());
    }
  }

  private boolean run() throws Exception {
    ScoringPipeline exact = new ScoringPipeline("once-per-offset", input, redisUri);
    Tally once = crash(exact, exact.exactStore());
    ScoringPipeline inexact = new ScoringPipeline("at-least-once", input, redisUri);
    Tally atLeast = crash(inexact, inexact.atLeastOnceStore());

    boolean passed = once.isExact(input) && atLeast.isComplete(input);
    int payments = input.messages() - input.damaged();
    System.out.println("The reports are in " + reports);
    System.out.printf(
        Locale.ROOT,
        "%s: %,d payments, %,d damaged messages, one worker killed. oncePerOffset: %s. atLeastOnce: %s, %.1f%% over. The report covers both workers. %d s.%n",
        passed ? "PASSED" : "FAILED",
        payments,
        input.damaged(),
        describe(once),
        describe(atLeast),
        100.0 * atLeast.extra() / payments,
        steps.seconds());
    return passed;
  }

  private Tally crash(ScoringPipeline pipeline, IRichBolt store) throws Exception {
    String name = pipeline.name();
    redis.flushAll();
    steps.begin("%s: submitting to %d workers", name, WORKERS);
    ScoringPipeline.measured(
            pipeline.tuned(new KafkaSpout<>(pipeline.kafka().build()), store), reports)
        .packed()
        .workers(WORKERS)
        .messageTimeout(MESSAGE_TIMEOUT)
        .build()
        .submit();
    await(() -> storm.workers().size() == WORKERS);
    List<ProcessHandle> first = storm.workers();
    await(() -> counted() > 0, first);
    steps.begin("%s: counting the first half", name);
    await(() -> counted() >= MESSAGES / 2, first);

    ProcessHandle victim = first.get(0);
    boolean killed = victim.destroyForcibly();
    long counted = counted();
    long committed = Payments.committedBy(name, kafka);
    if (!killed || committed == MESSAGES) {
      throw new IllegalStateException("no worker was killed while there was work to lose");
    }
    steps.begin(
        "%s: SIGKILL to worker %d, with %,d counted and %,d committed; counting the rest",
        name, victim.pid(), counted, committed);
    await(() -> Payments.committedBy(name, kafka) == MESSAGES, first.subList(1, WORKERS));

    steps.begin("%s: waiting for a report that covers both workers", name);
    await(() -> {
      Set<Long> workers = storm.workers().stream().map(ProcessHandle::pid).collect(toSet());
      return workers.size() == WORKERS
          && !workers.contains(victim.pid())
          && reportedWorkers(name).containsAll(workers);
    });
    // A copy of a tuple that timed out may still be on its way, so count once all has stopped.
    steps.begin("%s: stopping", name);
    storm.kill(name);
    return Tally.of(input, redis);
  }

  private long counted() {
    return redis.hvals(ScoringPipeline.COUNTS).stream().mapToLong(Long::parseLong).sum();
  }

  /** Returns the process ids of the workers in the topology's latest report. */
  private Set<Long> reportedWorkers(String name) throws IOException {
    Path report = reports.resolve(name + ".json");
    if (!Files.exists(report)) {
      return Set.of();
    }
    return JsonParser.parseString(Files.readString(report))
        .getAsJsonObject()
        .getAsJsonObject("figures")
        .getAsJsonArray("workers")
        .asList()
        .stream()
        .map(worker -> worker.getAsJsonObject().get("pid").getAsLong())
        .collect(toSet());
  }

  private static String describe(Tally tally) {
    return String.format(
        Locale.ROOT,
        "%,d lost, %,d counted twice, %,d accounts unscored, %,d dead letters",
        tally.lost(),
        tally.extra(),
        tally.unscored(),
        tally.deadLetters());
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    await(condition, List.of());
  }

  /** Waits for as long as the given workers live. {@link Steps} holds the deadline. */
  private static void await(Callable<Boolean> condition, List<ProcessHandle> workers)
      throws Exception {
    while (!condition.call()) {
      if (!workers.stream().allMatch(ProcessHandle::isAlive)) {
        throw new IllegalStateException("a worker died that was not killed");
      }
      Thread.sleep(POLL.toMillis());
    }
  }
}
