package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.metrics.QueueDelay;
import io.stormtune.metrics.TuningReport;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.topology.TunedTopology;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes the README's steps, from a plain topology to a packed one with a report. */
@Tag("slow")
class ReadmeTest {
  private static final int VIEWS = 200;

  @TempDir private Path folder;

  @Test
  void aPlainTopologyIsPackedAndGetsAPageWithItsName() throws Exception {
    FixedTupleSpout spout =
        new FixedTupleSpout(
            IntStream.range(0, VIEWS).mapToObj(n -> new Values("/page/" + n)).toList(),
            new Fields("page"));
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("events", spout);
    builder.setBolt("count", new TestWordCounter(), 2).fieldsGrouping("events", new Fields("page"));
    Config config = new Config();

    TunedTopology topology =
        TunedTopology.of("views", builder.createTopology(), config)
            .packed()
            .with(QueueDelay::instrument)
            .configure(settings -> TuningReport.register(settings, folder, Duration.ofSeconds(5)))
            .build();

    try (LocalStorm storm = LocalStorm.start()) {
      LocalCluster cluster = storm.cluster();
      cluster.submitTopology(topology.name(), topology.config(), topology.stormTopology());

      await().atMost(Duration.ofMinutes(1)).until(() -> spout.getCompleted() == VIEWS);
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> assertThat(folder.resolve("views.html")).content().contains("count"));
    }
  }
}
