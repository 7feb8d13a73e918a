package io.stormtune.redis;

import static io.stormtune.redis.Mode.AT_LEAST_ONCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.stormtune.testbed.Certificates;
import io.stormtune.testbed.RedisCluster;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.TlsRedis;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Finding a Cluster's nodes from what a managed service hands out. */
@Tag("slow")
class ClusterDiscoveryTest {
  private static final List<String> KEYS = IntStream.range(0, 50).mapToObj(i -> "k" + i).toList();

  @TempDir static Path folder;
  private static Certificates certificates;
  private static RedisCluster cluster;
  private static RedisServer seed;

  @BeforeAll
  static void startCluster() {
    certificates = Certificates.createIn(folder, "DNS:localhost");
    cluster = RedisCluster.startWithTls(certificates, "--cluster-announce-hostname", "localhost");
    seed = cluster.nodes().get(0);
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @BeforeEach
  void empty() {
    cluster.flushAll();
  }

  @InEveryMode
  void aPlainUriLeadsToTheWholeCluster(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(seed))) {
      setAllKeys(task);

      assertThat(task.harness().errors()).isEmpty();
    }
    assertAllKeysSet();
  }

  @InEveryMode
  void aUserWhoMayNotListTheSlotsIsToldSoAndLosesNothing(Mode mode) {
    cluster.nodes().forEach(node -> allow(node, "on", ">hunter2", "~*", "+@all", "-cluster"));
    try (SinkTask task = SinkTask.start(mode.to("redis://storm:hunter2@" + seed.address()))) {
      KEYS.forEach(key -> task.send(writes -> writes.set(key, key)));
      assertThat(task.awaitError()).contains("cluster mode", "CLUSTER SLOTS");

      cluster.nodes().forEach(node -> allow(node, "+cluster"));
      task.harness().awaitAcked(KEYS.size());
    }
    assertAllKeysSet();
  }

  @InEveryMode
  void overTlsNodesAreReachedByTheNamesThatTheyAnnounceInRedirectsToo(Mode mode) {
    await().until(ClusterDiscoveryTest::seedKnowsEveryName);
    RedisEndpoint endpoint =
        RedisEndpoint.cluster("localhost:" + TlsRedis.of(seed).port())
            .trustedCertificates(certificates.ca())
            .build();
    int slot = RedisCluster.slotOf(KEYS.get(0));
    cluster.beginMove(slot);
    try (SinkTask task = SinkTask.start(mode.to(endpoint))) {
      setAllKeys(task);

      assertThat(task.harness().errors()).isEmpty();
    } finally {
      cluster.moveSlot(slot);
    }
    assertAllKeysSet();
  }

  @Test
  void aClusterWithOneDatabaseSaysSo() {
    try (SinkTask task =
        SinkTask.start(AT_LEAST_ONCE.to(Endpoints.of(cluster).database(2).build()))) {
      task.send(writes -> writes.set("k", "v"));

      assertThat(task.awaitError()).contains("cannot select database 2");
    }
  }

  @Test
  void aDatabaseOfAValkeyClusterIsWrittenTo() {
    try (RedisCluster valkey = clusterWithDatabases();
        SinkTask task =
            SinkTask.start(
                AT_LEAST_ONCE.to("valkey://" + valkey.nodes().get(0).address() + "?db=2"))) {
      setAllKeys(task);

      assertThat(keyspacesOf(valkey))
          .allMatch(each -> each.contains("db2:") && !each.contains("db0:"));
    }
  }

  @InExactModes
  void keysThatAreSentAheadOfAMovingSlotStayInTheirDatabase(Mode mode) {
    try (RedisCluster valkey = clusterWithDatabases();
        SinkTask task = SinkTask.start(mode.to(Endpoints.of(valkey).database(2).build()))) {
      task.write(writes -> writes.incrBy("n", 1));
      valkey.beginMove(RedisCluster.slotOf("n"));

      task.write(writes -> writes.incrBy("n", 1));

      assertThat(keyspacesOf(valkey)).noneMatch(keyspace -> keyspace.contains("db0:"));
    }
  }

  private static RedisCluster clusterWithDatabases() {
    assumeTrue(
        !seed.call(client -> client.configGet("cluster-databases")).isEmpty(),
        "only Valkey 9 and later have databases in a Cluster");
    return RedisCluster.start("--cluster-databases", "4");
  }

  private static List<String> keyspacesOf(RedisCluster servers) {
    return servers.nodes().stream()
        .map(node -> node.<String>call(client -> client.info("keyspace")))
        .toList();
  }

  private static boolean seedKnowsEveryName() {
    return seed.call(client -> client.clusterNodes())
        .lines()
        .allMatch(node -> node.contains("localhost"));
  }

  private static void allow(RedisServer node, String... rules) {
    node.call(client -> client.aclSetUser("storm", rules));
  }

  private static void setAllKeys(SinkTask task) {
    KEYS.forEach(key -> task.send(writes -> writes.set(key, key)));
    task.settle();
  }

  private static void assertAllKeysSet() {
    assertThat(KEYS).allMatch(key -> key.equals(cluster.ownerOf(key).call(node -> node.get(key))));
  }
}
