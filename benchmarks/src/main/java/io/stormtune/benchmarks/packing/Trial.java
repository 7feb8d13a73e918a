package io.stormtune.benchmarks.packing;

import io.stormtune.benchmarks.InThisJvm;
import io.stormtune.testbed.Waiting;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** One contestant's one run of a workload: it feeds the run, times it, and checks its counts. */
final class Trial extends InThisJvm {
  private static final long serialVersionUID = 1;
  private static final int MOST_WARM_UP_SECONDS = 10;
  private static final int RESTING_MILLIS_A_SECOND = 200;

  private final transient Workload workload;
  private final transient List<Source> sources;
  private final transient Queue<Counts> counts = new ConcurrentLinkedQueue<>();

  Trial(Workload workload) {
    this.workload = workload;
    this.sources =
        IntStream.range(0, Workload.TASKS).mapToObj(task -> new Source(workload, task)).toList();
  }

  Source source(int taskIndex) {
    return sources.get(taskIndex);
  }

  Counts newCounts() {
    Counts ofOneTask = new Counts();
    counts.add(ofOneTask);
    return ofOneTask;
  }

  Map<String, Long> counted() {
    Map<String, Long> totals = new HashMap<>();
    counts.forEach(each -> each.addTo(totals));
    return totals;
  }

  /** Warms up, returns how fast {@code progress} then grows a second, and stops the input. */
  double measure(ToLongFunction<Source> progress, Duration window) throws InterruptedException {
    Waiting.until(
        "each source has progress",
        () -> sources.stream().allMatch(source -> progress.applyAsLong(source) > 0));
    warmUp();
    long start = System.nanoTime();
    long before = sum(progress);
    Thread.sleep(window.toMillis());
    double perSecond = (sum(progress) - before) * 1e9 / (System.nanoTime() - start);
    sources.forEach(Source::stop);
    return perSecond;
  }

  /** Returns whether every message was acked or failed within that time. */
  boolean drainsIn(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!sources.stream().allMatch(Source::isDrained)) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(5);
    }
    return true;
  }

  long unsettled() {
    return sum(Source::taken) - sum(Source::acked) - sum(Source::failed);
  }

  /**
   * Throws if a message failed, or if a count is not what the input makes it.
   *
   * @param unfinished how many messages may not have been counted in full
   */
  void check(long unfinished) {
    if (sum(Source::failed) > 0) {
      throw new IllegalStateException(sum(Source::failed) + " messages failed");
    }
    Map<String, Long> missing = new HashMap<>();
    long mostKeys = 0;
    for (int position = 0; position < workload.length(); position++) {
      long times = timesTaken(position);
      long[] keys = {0};
      workload.expect(
          position,
          key -> {
            missing.merge(key, times, Long::sum);
            keys[0]++;
          });
      mostKeys = Math.max(mostKeys, keys[0]);
    }
    workload.counted(this).forEach((key, count) -> missing.merge(key, -count, Long::sum));
    long tooFew = missing.values().stream().mapToLong(count -> Math.max(count, 0)).sum();
    long tooMany = missing.values().stream().mapToLong(count -> Math.max(-count, 0)).sum();
    if (tooMany > 0 || tooFew > unfinished * mostKeys) {
      throw new IllegalStateException(
          "%s: the counts lack %,d and have %,d too many"
              .formatted(workload.title(), tooFew, tooMany));
    }
  }

  private long timesTaken(int position) {
    return sum(source -> source.timesTaken(position));
  }

  private long sum(ToLongFunction<Source> count) {
    return sources.stream().mapToLong(count).sum();
  }

  /** Lasts until the JIT compiler rests, since it would take a core from the contestant. */
  private static void warmUp() throws InterruptedException {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (int second = 0; second < MOST_WARM_UP_SECONDS; second++) {
      long before = compiler.getTotalCompilationTime();
      Thread.sleep(1_000);
      if (compiler.getTotalCompilationTime() - before < RESTING_MILLIS_A_SECOND) {
        return;
      }
    }
  }
}
