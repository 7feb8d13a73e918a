package io.stormtune.benchmarks.packing;

import java.time.Duration;
import java.util.Optional;

/** A stream processor other than Storm, which has jobs for some of the workloads. */
interface OtherEngine {
  String FLINK = "Flink";

  boolean hasJobFor(Workload workload);

  /** Runs the job, checks its counts, and returns the messages that it took a second. */
  double measure(Workload workload, Duration window) throws Exception;

  /** Returns Flink, if the benchmarks were built with the Maven profile {@code flink}. */
  static Optional<OtherEngine> flink() throws ReflectiveOperationException {
    try {
      Class<?> jobs = Class.forName(OtherEngine.class.getPackageName() + ".FlinkJobs");
      return Optional.of(jobs.asSubclass(OtherEngine.class).getDeclaredConstructor().newInstance());
    } catch (ClassNotFoundException | NoClassDefFoundError builtWithoutFlink) {
      return Optional.empty();
    }
  }
}
