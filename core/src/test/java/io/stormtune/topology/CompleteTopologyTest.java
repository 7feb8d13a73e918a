package io.stormtune.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.Testing;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FixedTuple;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.testing.MockedSources;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users test their topologies with Storm's own helper, and must be able to go on doing so. */
@Tag("slow")
class CompleteTopologyTest {
  private static LocalCluster cluster;

  @BeforeAll
  static void startStorm() throws Exception {
    cluster = new LocalCluster.Builder().withSimulatedTime().withSupervisors(1).build();
  }

  @AfterAll
  static void closeStorm() throws Exception {
    cluster.close();
  }

  @ParameterizedTest(name = "packed {0}, mocked sources {1}, {2} workers")
  @CsvSource({"false,false,1", "false,true,2", "true,false,2", "true,true,1"})
  void aTunedTopologyGivesWhatThePlainOneDoes(boolean packed, boolean mocked, int workers)
      throws Exception {
    Values[] words = {new Values("a"), new Values("b"), new Values("a")};
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "words", new FixedTupleSpout(mocked ? List.of() : List.of(words), new Fields("word")));
    builder.setBolt("count", new TestWordCounter(), 2).fieldsGrouping("words", new Fields("word"));
    TunedTopologyBuilder tuning =
        TunedTopology.of("t", builder.createTopology(), Map.of()).workers(workers);
    TunedTopology tuned = (packed ? tuning.packed() : tuning).build();
    MockedSources sources = new MockedSources();
    if (mocked) {
      sources.addMockData("words", words);
    }

    Map<String, List<FixedTuple>> results =
        complete(tuned.stormTopology(), tuned.config(), sources);

    assertThat(Testing.readTuples(results, "words")).containsExactlyInAnyOrder(words);
    assertThat(Testing.readTuples(results, "count"))
        .containsExactlyInAnyOrder(new Values("a", 1), new Values("b", 1), new Values("a", 2));
  }

  private static Map<String, List<FixedTuple>> complete(
      StormTopology topology, Config config, MockedSources sources) throws Exception {
    CompleteTopologyParam param = new CompleteTopologyParam();
    param.setStormConf(config);
    param.setMockedSources(sources);
    param.setTimeoutMs(60_000);
    return Testing.completeTopology(cluster, topology, param);
  }
}
