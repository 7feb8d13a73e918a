package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Load;
import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Table;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.Waiting;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * Freezes Redis under four sink tasks, in a JVM with the heap of a default Storm worker. There is
 * no pending limit, and every tuple has a 1 KB value of its own.
 */
final class FrozenCase {
  private static final String HEAP = "-Xmx768m";
  private static final int TASKS = 4;
  private static final int VALUE_BYTES = 1024;
  private static final int SAMPLES = 10;
  private static final Duration MEASURE = Duration.ofSeconds(3);

  private FrozenCase() {}

  static void runInOwnJvm(Bench bench) throws Exception {
    bench.closeArena();
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            HEAP,
            "-XX:+ExitOnOutOfMemoryError",
            "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
            "-Dstormtune.log="
                + System.getProperty("stormtune.log", "target/storm.log")
                + ".frozen",
            "-cp",
            System.getProperty("java.class.path"),
            FrozenCase.class.getName());
    if (bench.quick()) {
      java.command().add("--quick");
    }
    int status = java.inheritIO().start().waitFor();
    if (status != 0) {
      throw new IllegalStateException("The worker's JVM ended with status " + status);
    }
  }

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    options.runAndExit(Map.of("frozen", () -> run(new Bench(options))), "frozen");
  }

  private static void run(Bench bench) throws Exception {
    Duration frozen = Duration.ofSeconds(bench.quick() ? 10 : 60);
    LongFunction<List<Object>> tuples = Workload.zipf().tuples();
    LongFunction<List<Object>> withOwnValues =
        n -> {
          List<Object> values = tuples.apply(n);
          values.set(Workload.VALUE, "v".repeat(VALUE_BYTES));
          return values;
        };
    try (RedisServer redis = RedisServer.start();
        Load load = Load.of(Workload.FIELDS, withOwnValues)) {
      Contestant sink = Contestant.atLeastOnce(Target.at(redis.port()), Write.SET);
      try (var _ = bench.submit(load.spout(), sink.bolt(), TASKS, Map.of())) {
        double before = load.ackedPerSecond(MEASURE, MEASURE);
        redis.freeze();
        long mostBytes = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
          Thread.sleep(frozen.toMillis() / SAMPLES);
          mostBytes = Math.max(mostBytes, liveHeapBytes());
        }
        long acked = load.acked();
        long thawed = System.nanoTime();
        redis.thaw();
        Waiting.until("acks resume", () -> load.acked() > acked);
        double recovery = (System.nanoTime() - thawed) / 1e9;
        double after = load.ackedPerSecond(MEASURE, MEASURE);
        load.pause(true);
        new Table(
                "Redis sink: Redis frozen for %d s under %d tasks, with %s for the whole LocalCluster"
                    .formatted(frozen.toSeconds(), TASKS, HEAP),
                "Tuples a second before",
                "Most live heap, MB",
                "Failed",
                "Seconds to the next ack",
                "Tuples a second after")
            .row(before, mostBytes >> 20, load.failed(), recovery, after)
            .print();
      }
    }
  }

  private static long liveHeapBytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
