package io.stormtune.benchmarks.builder;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.builder.QuietCase.Senders;
import io.stormtune.testbed.LocalStorm;
import java.util.LinkedHashMap;
import java.util.Map;

/** Run with {@code scripts/benchmark --only builder}. */
public final class BuilderSuite {
  private BuilderSuite() {}

  public static void main(String[] args) throws Exception {
    Options options = Options.parse(args);
    LocalStorm storm = LocalStorm.start();
    WaitCases waits = new WaitCases(storm, options);
    OverloadCases overloads = new OverloadCases(storm, options);

    Map<String, Options.Case> cases = new LinkedHashMap<>();
    cases.put("wait", waits::plain);
    cases.put("stalls", waits::stalls);
    cases.put("workers", waits::twoWorkers);
    cases.put("sink", waits::withSink);
    int rounds = options.rounds(1);
    cases.put("slow-worker", () -> SlowWorkerCase.compare(storm, rounds));
    cases.put("quiet-remote", () -> QuietCase.compare(storm, Senders.IN_OTHER_WORKERS, rounds));
    cases.put("quiet-unwrapped", () -> QuietCase.compare(storm, Senders.NOT_WRAPPED, rounds));
    for (HardCase each : HardCase.values()) {
      cases.put(each.caseName(), () -> overloads.besideFixedLimits(each));
    }
    cases.put("timeouts", overloads::timeouts);
    cases.put("slowdown", overloads::slowdown);
    cases.putAll(new ThroughputCases(storm, options).cases());
    cases.put("build", () -> BuildCase.run(options.rounds(3)));
    options.runAndExit(cases, "wait", "chain");
  }
}
