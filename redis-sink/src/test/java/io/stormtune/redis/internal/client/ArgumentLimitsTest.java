package io.stormtune.redis.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stormtune.testbed.RedisServer;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArgumentLimitsTest {
  private static final int LIMIT = 2 << 20;

  private final RedisServer server = RedisServer.start("--proto-max-bulk-len", "2mb");
  private final ConnectionPool pool = ConnectionPool.share(ConnectionPoolTest.SETTINGS);
  private final ArgumentLimits limits = new ArgumentLimits(pool);

  @AfterEach
  void stop() {
    pool.release();
    server.close();
  }

  @Test
  void theLimitIsReadAndNamed() {
    assertThat(limits.refusal(server.address(), LIMIT)).isEmpty();
    assertThat(limits.refusal(server.address(), LIMIT + 1).orElseThrow())
        .contains("proto-max-bulk-len of " + LIMIT, LIMIT + 1 + " bytes");
  }

  @Test
  void aServerThatHidesItsSettingsIsTried() {
    server.call(client -> client.aclSetUser("default", "-config"));

    assertThat(limits.refusal(server.address(), LIMIT)).isEmpty();
    // On a busy machine an objection may come late, and then the sink too asks again.
    Optional<String> refusal =
        await()
            .until(
                () -> {
                  limits.forget();
                  return limits.refusal(server.address(), LIMIT + 1);
                },
                Optional::isPresent);
    assertThat(refusal.orElseThrow()).contains("proto-max-bulk-len");
  }

  @Test
  void aRaisedLimitCountsAtOnce() {
    assertThat(limits.refusal(server.address(), LIMIT + 1)).isPresent();

    server.call(client -> client.configSet("proto-max-bulk-len", "3mb"));

    assertThat(limits.refusal(server.address(), LIMIT + 1)).isEmpty();
  }

  @Test
  void aServerThatIsDownRefusesNothing() {
    server.kill();

    assertThatThrownBy(() -> limits.refusal(server.address(), LIMIT + 1))
        .isInstanceOf(RedisException.class)
        .hasMessageContaining(server.address().toString());
  }
}
