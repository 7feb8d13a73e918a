package io.stormtune.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RedisSentinelsTest {
  @Test
  void swapsRolesOnEitherKindOfFailover() {
    try (RedisSentinels redis = RedisSentinels.start("--requirepass", "p")) {
      RedisServer first = redis.primary();

      redis.crashPrimary();
      assertThat(redis.replica()).isSameAs(first);
      assertThat(redis.primary().client().incr("n")).isOne();

      redis.failover();
      assertThat(redis.primary()).isSameAs(first);
      assertThat(first.client().incr("n")).isEqualTo(2);
    }
  }
}
