package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.prometheus.jmx.JmxCollector;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.stormtune.testbed.LocalStorm;
import io.stormtune.testbed.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.Config;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/production.md: Storm's JMX reporter, Prometheus's JMX exporter, and a scrape. */
class PrometheusTest {
  private static final AtomicBoolean BROKEN = new AtomicBoolean(true);

  @TempDir Path folder;

  @Test
  @SuppressWarnings("try") // The topology only has to be up.
  void aScrapeShowsTheStatusTheAlarmAndTheComponentUntilTheFaultIsMended() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new WordSpout(200));
    builder
        .setBolt(
            "count",
            tuple -> {
              if (BROKEN.get()) {
                throw new FailedException();
              }
            })
        .shuffleGrouping("words");
    Config config = new Config();
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 2);
    TuningReport.register(config, folder, Duration.ofSeconds(1));
    config.put(
        Config.TOPOLOGY_METRICS_REPORTERS,
        List.of(Map.of("class", "org.apache.storm.metrics2.reporters.JmxStormReporter")));
    PrometheusRegistry registry = new PrometheusRegistry();
    new JmxCollector(exporterRulesOfTheManual()).register(registry);

    try (HTTPServer exporter =
            HTTPServer.builder()
                .inetAddress(InetAddress.getLoopbackAddress())
                .port(0)
                .registry(registry)
                .buildAndStart();
        LocalStorm storm = LocalStorm.start();
        LocalStorm.Running running =
            storm.submit("views", config, QueueDelay.instrument(builder.createTopology()))) {
      awaitScrape(
          exporter,
          "# TYPE stormtune_status gauge",
          "stormtune_status{topology=\"views\"} 2.0",
          "stormtune_alarm{cause=\"TUPLES_FAIL\",topology=\"views\"} 1.0",
          "stormtune_alarm{cause=\"STORE_DOWN\",topology=\"views\"} 0.0",
          "stormtune_trouble{component=\"count\",topology=\"views\"} 1.0",
          "stormtune_trouble{component=\"words\",topology=\"views\"} 0.0",
          "stormtune_report_age_seconds{topology=\"views\"} 0.0");
      BROKEN.set(false);
      awaitScrape(exporter, "stormtune_alarm{cause=\"TUPLES_FAIL\",topology=\"views\"} 0.0");
    }
  }

  private static String exporterRulesOfTheManual() throws IOException {
    String page = Files.readString(Path.of("../docs/production.md"));
    int start = page.indexOf("includeObjectNames:");
    return page.substring(start, page.indexOf("```", start));
  }

  private static void awaitScrape(HTTPServer exporter, String... lines) {
    URI metrics = URI.create("http://" + Ports.LOOPBACK + ":" + exporter.getPort() + "/metrics");
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(300))
        .untilAsserted(() -> {
          try (InputStream body = metrics.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            assertThat(new String(body.readAllBytes(), StandardCharsets.UTF_8).lines())
                .contains(lines);
          }
        });
  }
}
