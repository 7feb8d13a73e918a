package io.stormtune.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A suite's command line: {@code [--quick] [--only CASE[,CASE...]] [FILE...]}.
 *
 * @param quick whether to run fewer and shorter rounds
 * @param only the cases asked for; empty for the suite's usual ones
 * @param files real inputs to run on as well
 */
public record Options(boolean quick, List<String> only, List<Path> files) {
  /** One named part of a suite, which prints its own table. */
  public interface Case {
    void run() throws Exception;
  }

  /** An endurance test, which runs only when {@code --only} names it. */
  public record OnlyIfNamed(Case test) implements Case {
    @Override
    public void run() throws Exception {
      test.run();
    }
  }

  /** A case that would leave its mark on the compiled code of the next, and so ends its JVM. */
  public record LastInJvm(Case test) implements Case {
    @Override
    public void run() throws Exception {
      test.run();
    }
  }

  public static Options parse(String... args) {
    boolean quick = false;
    List<String> only = List.of();
    List<Path> files = new ArrayList<>();
    for (int i = 0; i < args.length; i++) {
      switch (args[i]) {
        case "--quick" -> quick = true;
        case "--only" -> only = List.of(args[++i].split(",", -1));
        default -> files.add(Path.of(args[i]));
      }
    }
    return new Options(quick, only, List.copyOf(files));
  }

  /**
   * Returns the property {@code rounds}, or else one for a quick run and {@code usual} for others.
   */
  public int rounds(int usual) {
    int rounds = Integer.getInteger("rounds", quick ? 1 : usual);
    if (rounds < 1) {
      throw new IllegalArgumentException("rounds must be at least 1, but was " + rounds);
    }
    return rounds;
  }

  /** Returns whether the property {@code rows}, a pattern, is found in a row's name. */
  public static boolean wantsRow(String name) {
    return rows("").test(name);
  }

  /** Returns the test of {@link #wantsRow}, with a pattern for when the property is not set. */
  public static Predicate<String> rows(String usual) {
    return Pattern.compile(System.getProperty("rows", usual)).asPredicate();
  }

  /**
   * Runs the cases asked for and ends the JVM, which a {@code LocalCluster} would keep alive.
   *
   * <p>A failed case may leave a topology running, and Storm may end the JVM at any time. So before
   * each case, the names of those after it go to the file that {@code stormtune.remaining} names.
   * However this JVM ends, the script starts another for them.
   *
   * @param cases all of the suite's cases, in order
   * @param quickCases the names of those that {@code --quick} runs unless others are asked for
   */
  public void runAndExit(Map<String, Case> cases, String... quickCases) throws IOException {
    List<String> names = only.isEmpty() ? usual(cases, quickCases) : only;
    for (String name : names) {
      if (!cases.containsKey(name)) {
        System.err.println("There is no case " + name + ". The cases are " + cases.keySet());
        System.exit(2);
      }
    }
    String remaining = System.getProperty("stormtune.remaining");
    boolean allPassed = true;
    for (int i = 0; i < names.size(); i++) {
      if (remaining != null) {
        Files.writeString(Path.of(remaining), String.join(",", names.subList(i + 1, names.size())));
      }
      Case test = Objects.requireNonNull(cases.get(names.get(i)));
      allPassed &= passes(names.get(i), test);
      if (remaining != null && (!allPassed || test instanceof LastInJvm || heapIsCluttered())) {
        break;
      }
    }
    System.exit(allPassed ? 0 : 1);
  }

  private List<String> usual(Map<String, Case> cases, String... quickCases) {
    return quick
        ? List.of(quickCases)
        : cases.keySet().stream()
            .filter(name -> !(cases.get(name) instanceof OnlyIfNamed))
            .toList();
  }

  private static boolean passes(String name, Case test) {
    System.out.println("\n== Case " + name);
    long start = System.nanoTime();
    boolean passed = true;
    try {
      test.run();
    } catch (Exception | Error e) {
      e.printStackTrace(System.err);
      passed = false;
    }
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    System.out.printf("%n== Case %s %s %d s%n", name, passed ? "took" : "FAILED after", seconds);
    return passed;
  }

  /** A {@code LocalCluster} keeps the queues of its dead workers. */
  private static boolean heapIsCluttered() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed() > Runtime.getRuntime().maxMemory() / 6;
  }
}
