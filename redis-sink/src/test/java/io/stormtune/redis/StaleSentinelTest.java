package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.RedisServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sentinel that was cut off goes on naming a server that has since become a replica. */
class StaleSentinelTest {
  @ParameterizedTest
  @ValueSource(strings = {"+role", "-role"})
  void aReplicaThatWouldTakeWritesIsPassedOver(String aclRule) {
    try (RedisServer primary = RedisServer.start();
        RedisServer demoted =
            RedisServer.start(
                "--replica-read-only", "no", "--replicaof", "127.0.0.1", "" + primary.port());
        RedisServer stale = sentinelNaming(demoted);
        RedisServer current = sentinelNaming(primary)) {
      demoted.call(client -> client.aclSetUser("default", aclRule));
      RedisEndpoint endpoint =
          RedisEndpoint.sentinel("main", stale.address().toString(), current.address().toString())
              .build();

      try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(endpoint))) {
        task.write(writes -> writes.set("k", "v"));

        assertThat(primary.<String>call(client -> client.get("k"))).isEqualTo("v");
        assertThat(task.awaitError())
            .contains(demoted.address().toString(), "no longer the primary");
      }
    }
  }

  /** The quorum is out of reach, so this sentinel never changes its mind. */
  private static RedisServer sentinelNaming(RedisServer server) {
    RedisServer sentinel = RedisServer.start("--sentinel");
    sentinel.call(client -> client.sentinelMonitor("main", "127.0.0.1", server.port(), 9));
    return sentinel;
  }
}
