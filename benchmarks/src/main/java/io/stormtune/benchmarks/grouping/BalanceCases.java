package io.stormtune.benchmarks.grouping;

import io.stormtune.benchmarks.Table;
import io.stormtune.testbed.Balance;
import io.stormtune.testbed.Edge;
import io.stormtune.testbed.KeyStream;
import java.util.Locale;
import java.util.Map;

/** Routes streams with no cluster and no clock, so the figures are the same on any machine. */
final class BalanceCases {
  private static final String MEASURES =
      "busiest task over the mean / the same in the worst 50,000 tuples / tasks a key";

  private BalanceCases() {}

  static void run(String title, Map<String, KeyStream> streams, int[] senders, int... tasks) {
    Table table =
        new Table(title + ": " + MEASURES, Contestant.headings("Stream", "Tasks", "Senders"));
    streams.forEach((name, keys) -> {
      for (int taskCount : tasks) {
        for (int senderCount : senders) {
          Edge edge = new Edge(senderCount, taskCount);
          table.row(Contestant.row(each -> cell(each, edge, keys), name, taskCount, senderCount));
        }
      }
    });
    table.print();
  }

  private static String cell(Contestant contestant, Edge edge, KeyStream keys) {
    Balance balance = Balance.of(contestant.on(edge.fields()), edge, keys);
    return String.format(
        Locale.ROOT,
        "%.3f / %.3f / %.3f",
        balance.busiest(),
        balance.worstWindow(),
        balance.tasksPerKey());
  }
}
