package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisServer;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an ack waits for when a node's replica has stopped answering. */
@Tag("slow")
class ReplicatedClusterTest {
  private static final Consumer<RedisWrites> SET = writes -> writes.set("k", "v");
  private static RedisCluster cluster;
  private RedisServer primary;
  private RedisServer replica;

  @BeforeAll
  static void startCluster() {
    cluster = RedisCluster.start("--repl-diskless-sync-delay", "0");
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @BeforeEach
  void freezeAReplica() {
    cluster.flushAll();
    primary = cluster.ownerOf("k");
    replica = RedisServer.start("--replicaof", "127.0.0.1", "" + primary.port());
    await().until(() -> replication().contains("port=" + replica.port() + ",state=online"));
    replica.freeze();
  }

  @AfterEach
  void stopReplica() {
    replica.close();
    primary.call(client -> client.aclSetUser("default", "+@all"));
  }

  @Test
  void byDefaultItWaitsForTheReplica() {
    try (SinkTask task = start(RedisEndpoint.standalone(primary.uri()))) {
      task.send(SET);
      assertThat(task.awaitError()).contains("0 of 1 replicas");
      assertThat(task.harness().acked()).isEmpty();

      replica.thaw();

      task.harness().awaitAcked(1);
      assertThat(replica.<String>call(client -> client.get("k"))).isEqualTo("v");
    }
  }

  @Test
  void byDefaultItGoesOnOnceTheReplicaIsGone() {
    try (SinkTask task = start(Endpoints.of(cluster))) {
      task.send(SET);
      task.awaitError();

      replica.kill();

      task.harness().awaitAcked(1);
      assertThat(task.deadLetters()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-info", "-wait"})
  void byDefaultAServerThatCannotBeAskedIsNotWaitedFor(String aclRule) {
    primary.call(client -> client.aclSetUser("default", aclRule));

    assertAcksAtOnce(Endpoints.of(cluster));
  }

  @Test
  void theWaitCanBeTurnedOff() {
    assertAcksAtOnce(Endpoints.of(cluster).waitForReplicas(0));
  }

  private static void assertAcksAtOnce(RedisEndpoint.Builder endpoint) {
    try (SinkTask task = start(endpoint)) {
      task.write(SET);

      assertThat(task.harness().acked()).hasSize(1);
      assertThat(task.harness().errors()).isEmpty();
    }
  }

  private String replication() {
    return primary.call(client -> client.info("replication"));
  }

  private static SinkTask start(RedisEndpoint.Builder endpoint) {
    return SinkTask.start(Mode.AT_LEAST_ONCE.to(endpoint.build()));
  }
}
