package io.stormtune.benchmarks.tools;

import io.stormtune.batch.BatchingBolt;
import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.Table;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.Waiting;
import io.stormtune.testing.BoltHarness;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Times one test of a bolt: set it up, send tuples, see them acked, and tear it down. */
final class HarnessCase {
  private static final int TUPLES = 10;

  private HarnessCase() {}

  static void run(int runs) throws Exception {
    Table table = new Table("Bolt harness: ms for one test", "Test", "Runs", "First", "Median");
    time(table, "harness, 10 tuples", 201, () -> inHarness(TUPLES));
    time(table, "harness, a batching bolt and its flush interval", 201, HarnessCase::batching);
    time(table, "harness, 10,000 tuples", 21, () -> inHarness(10_000));
    time(table, "harness, 100,000 tuples", 11, () -> inHarness(100_000));

    time(
        table,
        "a new LocalCluster, 10 tuples",
        runs,
        () -> {
          try (LocalStorm storm = LocalStorm.start()) {
            inCluster(storm);
          }
        });
    try (LocalStorm storm = LocalStorm.start()) {
      time(table, "a running LocalCluster, 10 tuples", runs, () -> inCluster(storm));
    }
    table.print();
  }

  private static void time(Table table, String name, int runs, Options.Case test) throws Exception {
    double[] millis = new double[runs];
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      test.run();
      millis[run] = (System.nanoTime() - start) / 1e6;
    }
    double first = millis[0];
    Arrays.sort(millis);
    table.row(name, runs, first, millis[runs / 2]);
  }

  private static void inHarness(int tuples) {
    try (BoltHarness harness = BoltHarness.of(new TestWordCounter()).input("word").start()) {
      words(tuples).forEach(word -> harness.send(word.toArray()));
      harness.awaitAcked(tuples);
    }
  }

  private static void batching() {
    BatchingBolt bolt = BatchingBolt.of(batch -> {}).flushInterval(Duration.ofSeconds(5)).build();
    try (BoltHarness harness = BoltHarness.of(bolt).input("word").start()) {
      words(TUPLES).forEach(word -> harness.send(word.toArray()));
      harness.advance(Duration.ofSeconds(5));
      harness.awaitAcked(TUPLES);
    }
  }

  private static void inCluster(LocalStorm storm) throws Exception {
    FixedTupleSpout spout = new FixedTupleSpout(words(TUPLES), new Fields("word"));
    TopologyBuilder topology = new TopologyBuilder();
    topology.setSpout("words", spout);
    topology.setBolt("count", new TestWordCounter()).shuffleGrouping("words");
    try (var _ = storm.submit("test", new Config(), topology.createTopology())) {
      Waiting.until("every tuple is acked", spout::isExhausted);
    }
  }

  private static List<Values> words(int count) {
    return IntStream.range(0, count).mapToObj(n -> new Values("word" + n % 100)).toList();
  }
}
