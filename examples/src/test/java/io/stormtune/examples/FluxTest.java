package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.metrics.QueueDelay;
import io.stormtune.metrics.TuningReport;
import io.stormtune.redis.RedisEmitter;
import io.stormtune.redis.RedisRead;
import io.stormtune.redis.RedisReader;
import io.stormtune.redis.RedisReads;
import io.stormtune.redis.RedisWriter;
import io.stormtune.redis.RedisWrites;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.RedisServer;
import io.stormtune.topology.TunedTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.storm.Config;
import org.apache.storm.flux.FluxBuilder;
import org.apache.storm.flux.model.ExecutionContext;
import org.apache.storm.flux.model.TopologyDef;
import org.apache.storm.flux.parser.FluxParser;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the YAML of docs/flux.md with Flux itself. The tag "flux" gives it its own classpath. */
@Tag("flux")
@Tag("slow")
class FluxTest {
  private static final AtomicInteger ACKED = new AtomicInteger();

  @AutoClose private final RedisServer server = RedisServer.start();
  private final Properties properties = new Properties();
  @TempDir private Path folder;
  @TempDir private Path reportFolder;
  private String yamlFile;

  /** Emits 200 views, each twice, as replays would. */
  public static final class ViewSpout extends FixedTupleSpout {
    public ViewSpout() {
      super(views(), new Fields("topic", "partition", "offset", "timestamp", "page"));
    }

    @Override
    public void ack(Object id) {
      super.ack(id);
      ACKED.incrementAndGet();
    }

    private static List<Values> views() {
      return LongStream.range(0, 400)
          .map(n -> n % 200)
          .mapToObj(offset ->
              new Values("views", 0, offset, offset, offset % 10 == 0 ? "/docs" : "/home"))
          .toList();
    }
  }

  /** Reads the page's title. */
  public static final class ReadTitle implements RedisReader<String> {
    @Override
    public RedisRead<String> read(Tuple view, RedisReads redis) {
      return redis.hget("titles", view.getStringByField("page"));
    }
  }

  /** Puts the title in place of the page. */
  public static final class EmitTitle implements RedisEmitter<String> {
    @Override
    public void emit(Tuple view, String title, Output out) {
      out.emit(
          new Values(
              view.getValue(0), view.getValue(1), view.getValue(2), view.getValue(3), title));
    }
  }

  /** Counts each title. */
  public static final class CountViews implements RedisWriter {
    @Override
    public void write(Tuple tuple, RedisWrites redis) {
      redis.hincrBy("views", tuple.getStringByField("title"), 1);
    }
  }

  @BeforeEach
  void saveTheManualsYaml() throws IOException {
    String yaml = FluxNamesTest.yaml().replace("com.example.", getClass().getName() + "$");
    yamlFile = Files.writeString(folder.resolve("views.yaml"), yaml).toString();
    properties.put("redis.uri", server.uri());
    server.call(client -> client.hset("titles", Map.of("/home", "Home", "/docs", "Manual")));
  }

  @Test
  void theBlocksRunAsFluxBuildsThem() throws Exception {
    TopologyDef definition = FluxParser.parseFile(yamlFile, false, true, properties, false);
    Config settings = FluxBuilder.buildConfig(definition);

    assertCountsOnce(
        settings, FluxBuilder.buildTopology(new ExecutionContext(definition, settings)), () -> {});
  }

  @Test
  void aFluxTopologyIsTunedPackedAndMeasured() throws Exception {
    TopologyDef definition = FluxParser.parseFile(yamlFile, false, true, properties, false);
    Config settings = FluxBuilder.buildConfig(definition);
    StormTopology declared = FluxBuilder.buildTopology(new ExecutionContext(definition, settings));

    TunedTopology topology =
        TunedTopology.of(definition.getName(), declared, settings)
            .packed()
            .with(QueueDelay::instrument)
            .configure(config -> TuningReport.register(config, reportFolder))
            .build();

    assertThat(topology.explain()).containsIgnoringCase("pack");
    assertCountsOnce(
        topology.config(),
        topology.stormTopology(),
        () -> assertThat(reportFolder).isDirectoryRecursivelyContaining("glob:**.html"));
  }

  private void assertCountsOnce(Config config, StormTopology topology, Runnable alsoAssert)
      throws Exception {
    ACKED.set(0);
    try (LocalStorm storm = LocalStorm.start();
        var _ = storm.submit("views", config, topology)) {
      await().atMost(Duration.ofMinutes(1)).until(() -> ACKED.get() == 400);
      await().atMost(Duration.ofMinutes(2)).untilAsserted(alsoAssert::run);
    }
    assertThat(server.<Map<String, String>>call(client -> client.hgetAll("views")))
        .isEqualTo(Map.of("Home", "180", "Manual", "20"));
  }
}
