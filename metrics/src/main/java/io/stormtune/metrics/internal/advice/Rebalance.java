package io.stormtune.metrics.internal.advice;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the changes of size, and makes the {@code storm rebalance} commands that make them. */
final class Rebalance {
  private final String topology;

  Rebalance(String topology) {
    this.topology = topology;
  }

  /**
   * Returns advice to give {@code bolt} at least {@code servers} threads or processes, then {@code
   * more}.
   */
  Advice resize(Cause cause, Figures.Bolt bolt, int servers, String evidence, String more) {
    int executors = evenExecutors(bolt, servers);
    if (executors > 0) {
      String change =
          "Run it on "
              + Wording.count(executors, "executor")
              + " instead of "
              + bolt.executors()
              + "."
              + more;
      return new Advice(cause, bolt.id(), evidence, change)
          .withParallelism(executors, command(List.of("-e", bolt.id() + "=" + executors)));
    }
    return resubmit(cause, bolt, servers, evidence, more);
  }

  /** Returns advice to change the number of tasks of {@code bolt}, then {@code more}. */
  Advice resubmit(Cause cause, Figures.Bolt bolt, int tasks, String evidence, String more) {
    String change =
        "Submit it again with a parallelism of "
            + tasks
            + " instead of "
            + bolt.servers()
            + "; a rebalance cannot change the number of tasks."
            + more;
    return new Advice(cause, bolt.id(), evidence, change).withParallelism(tasks, null);
  }

  /** Returns whether {@link #resize} would leave the bolt its number of tasks. */
  static boolean keepsTasks(Figures.Bolt bolt, int servers) {
    return evenExecutors(bolt, servers) > 0;
  }

  /**
   * Returns the executors over which the bolt's tasks spread so that none has more than one in
   * {@code servers} of them, or 0 if no rebalance does that with at most a quarter more executors
   * than {@code servers}.
   */
  private static int evenExecutors(Figures.Bolt bolt, int servers) {
    if (bolt.kind() == ComponentKind.MULTILANG || servers > bolt.tasks()) {
      return 0;
    }
    int tasksEach = bolt.tasks() / servers;
    int executors = (bolt.tasks() + tasksEach - 1) / tasksEach;
    return executors <= 1.25 * servers && executors != bolt.executors() ? executors : 0;
  }

  Advice addWorkers(Cause cause, String subject, int workers, String evidence, String change) {
    return new Advice(cause, subject, evidence, change)
        .withWorkers(workers, command(List.of("-n", Integer.toString(workers))));
  }

  /** Returns one command for all the advice that has one, so that the topology pauses only once. */
  @Nullable String combine(List<Advice> advice) {
    List<String> options = new ArrayList<>();
    advice.stream()
        .map(Advice::workers)
        .filter(Objects::nonNull)
        .max(Integer::compare)
        .ifPresent(workers -> options.addAll(List.of("-n", workers.toString())));
    advice.stream()
        .filter(item -> item.parallelism() != null && item.command() != null)
        .forEach(item -> options.addAll(List.of("-e", item.subject() + "=" + item.parallelism())));
    return options.isEmpty() ? null : command(options);
  }

  /** Returns no command if a name in it could not be copied from a page or a log unharmed. */
  private @Nullable String command(List<String> options) {
    List<String> words =
        Stream.concat(Stream.of("storm", "rebalance", topology), options.stream()).toList();
    boolean printable = words.stream().allMatch(word -> Wording.printable(word).equals(word));
    return printable
        ? words.stream().map(Wording::forShell).collect(Collectors.joining(" "))
        : null;
  }
}
