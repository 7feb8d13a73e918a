package io.stormtune.testbed;

import static io.stormtune.testbed.Ports.LOOPBACK;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;

/**
 * A private Kafka broker in KRaft mode, on free loopback ports, in a JVM of its own.
 *
 * <pre>{@code
 * try (KafkaBroker kafka = KafkaBroker.start()) {
 *   run(kafka.address());
 * }
 * }</pre>
 *
 * <p>The broker runs from the caller's classpath, so only a module that starts one declares {@code
 * org.apache.kafka:kafka_2.13}. It ends with this JVM at the latest.
 */
public final class KafkaBroker implements AutoCloseable {
  private static final String CONFIG_FILE = "server.properties";
  private static final String CLUSTER_ID = "stormtune-testbed-000A";

  private final JavaServer server = new JavaServer("Kafka");
  private final int port = Ports.free();

  private KafkaBroker() {}

  /** Starts a broker with no topics, and waits for it. */
  public static KafkaBroker start() {
    KafkaBroker broker = new KafkaBroker();
    try {
      broker.format();
      broker.server.launch("kafka.Kafka", CONFIG_FILE);
      broker.server.awaitPort(broker.port);
      return broker;
    } catch (RuntimeException e) {
      broker.close();
      throw e;
    }
  }

  /** Returns the value for a client's {@code bootstrap.servers}. */
  public String address() {
    return LOOPBACK + ":" + port;
  }

  @Override
  public void close() {
    server.close();
  }

  private void format() {
    try {
      Files.writeString(
          server.folder().resolve(CONFIG_FILE),
          """
          process.roles=broker,controller
          node.id=1
          listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
          controller.listener.names=CONTROLLER
          controller.quorum.voters=1@%2$s
          log.dirs=data
          auto.create.topics.enable=false
          offsets.topic.num.partitions=1
          offsets.topic.replication.factor=1
          broker.session.timeout.ms=60000
          """
              .formatted(address(), LOOPBACK + ":" + Ports.free()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.launch("kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", CONFIG_FILE);
    String output = server.awaitExit();
    if (!Files.exists(server.folder().resolve("data/meta.properties"))) {
      throw new IllegalStateException("Kafka could not format its storage:\n" + output);
    }
  }
}
