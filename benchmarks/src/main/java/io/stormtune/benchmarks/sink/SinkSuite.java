package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Options;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The Redis sink's benchmarks: {@code scripts/benchmark --only sink[:CASE,...]}.
 *
 * <p>System properties, given in {@code JAVA_OPTS}, narrow a run: {@code rows} is a regular
 * expression that picks a table's rows by name, and {@code rounds}, {@code compileMillis}, {@code
 * warmUpMillis} and {@code windowMillis} say how often and how long a speed is measured.
 */
public final class SinkSuite {
  private static final String SETS = "set on Zipf 1.0 keys";
  private static final String COUNTERS = "counters on Zipf 1.0 keys (the pipelines fold too)";
  private static final String NEW_KEYS = "set on keys that never repeat";
  private static final String KILOBYTE = "set of 1 KB values on Zipf 1.0 keys";

  private SinkSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    Bench bench = new Bench(options);
    SpeedCases speed = new SpeedCases(bench);
    WideCases wide = new WideCases(bench);
    QuietCases quiet = new QuietCases(bench);
    Workload zipf = Workload.zipf();
    Workload newKeys = Workload.inTurn(Long.MAX_VALUE);
    Workload kilobyte = zipf.withValueBytes(1024);

    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("set", () -> speed.onLoopback(SETS, zipf, Write.SET));
    cases.put("set-1ms", () -> speed.oneMillisecondAway(SETS, zipf, Write.SET));
    cases.put("counters", () -> speed.onLoopback(COUNTERS, zipf, Write.COUNT));
    cases.put("counters-1ms", () -> speed.oneMillisecondAway(COUNTERS, zipf, Write.COUNT));
    cases.put("new-keys", () -> speed.onLoopback(NEW_KEYS, newKeys, Write.SET));
    cases.put("new-keys-1ms", () -> speed.oneMillisecondAway(NEW_KEYS, newKeys, Write.SET));
    cases.put("1kb", () -> speed.onLoopback(KILOBYTE, kilobyte, Write.SET));
    cases.put("1kb-1ms", () -> speed.oneMillisecondAway(KILOBYTE, kilobyte, Write.SET));
    cases.put("cluster", () -> speed.onCluster(COUNTERS, zipf, Write.COUNT));
    cases.put(
        "files",
        () -> {
          for (Path file : options.files()) {
            speed.countFile(file);
          }
        });
    cases.put("once-offsets", () -> ExactCases.speed(bench, zipf));
    cases.put("once-uuids", () -> ExactCases.speed(bench, zipf.withUuids()));
    cases.put("once-memory", () -> ExactCases.memory(bench));
    cases.put("forgetting", () -> ForgettingCase.run(bench));
    cases.put("latency", quiet::latency);
    cases.put("idle", quiet::idle);
    cases.put("bursts", quiet::bursts);
    cases.put("faults", () -> FaultCase.run(bench));
    cases.put("frozen", () -> FrozenCase.runInOwnJvm(bench));
    cases.put("commands", wide::commands);
    cases.put("value-sizes", wide::valueSizes);
    cases.put("shapes", wide::shapes);
    cases.put("tls", wide::tls);
    cases.put("cluster-modes", wide::cluster);
    options.runAndExit(cases, "set", "files");
  }
}
