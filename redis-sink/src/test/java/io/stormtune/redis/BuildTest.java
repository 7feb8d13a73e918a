package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.stormtune.redis.internal.client.RedisUri;
import java.time.Duration;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.HostAndPort;

/** Bad settings fail before submission. Nothing here connects. */
class BuildTest {
  private static final String URI = "redis://127.0.0.1:1";
  private static final RedisWriter WRITER = (tuple, redis) -> redis.incrBy("n", 1);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost:6379",
        "http://:hunter2@localhost",
        "redis://",
        "redis://:hunter2@",
        "redis://:hunter2@localhost:0",
        "redis://:hunter2@localhost:70000",
        "redis://:hunter2@localhost/one",
        "redis://:hunter2%zz@localhost",
        "redis://user:hunter2",
        "redis://:hunter2@localhost/1?db=2",
        "redis://:hunter2@localhost?db=",
        "redis://localhost?db=2&password=hunter2",
        "redis://localhost?password=hunter2"
      })
  void aBadUriIsRefusedWithoutQuotingIt(String uri) {
    assertThatIllegalArgumentException()
        .isThrownBy(RedisSinkBolt.atLeastOnce(uri, WRITER)::build)
        .withMessageContaining("URI")
        .withMessageNotContaining("hunter2")
        .withNoCause();
  }

  @ParameterizedTest
  @CsvSource({
    "redis://cache_1, cache_1, 6379, 0, false, , ",
    "REDISS://cache:7000/3, cache, 7000, 3, true, , ",
    "valkey://cache, cache, 6379, 0, false, , ",
    "valkeys://cache:7000?db=2, cache, 7000, 2, true, , ",
    "redis://:what?db=1@cache/?database=2, cache, 6379, 2, false, , what?db=1",
    "redis://cache/2?db=2, cache, 6379, 2, false, , ",
    "redis://[::1]:7000/, ::1, 7000, 0, false, , ",
    "redis://:p@ss/w+rd@cache, cache, 6379, 0, false, , p@ss/w+rd",
    "redis://storm:a%3Ab@cache, cache, 6379, 0, false, storm, a:b"
  })
  void aUriIsReadAsPeopleWriteIt(
      String uri, String host, int port, int database, boolean tls, String user, String password) {
    assertThat(RedisUri.parse(uri))
        .isEqualTo(
            new RedisUri(
                tls,
                user,
                password == null ? null : RedisPassword.of(password).password(),
                new HostAndPort(host, port),
                database));
  }

  @Test
  void badLimitsNameTheSettingAndTheValue() {
    refused(atLeastOnce().flushSize(0)::build, "flushSize must be at least 1, but was 0");
    refused(atLeastOnce().flushInterval(Duration.ZERO)::build, "flushInterval must be positive");
    refused(atLeastOnce().flushSize(10).maxBatchSize(5)::build, "maxBatchSize must be at least");
  }

  @Test
  void aWriterThatCapturesSomethingUnserializableIsRefused() {
    Thread captured = Thread.currentThread();
    refused(
        RedisSinkBolt.atLeastOnce(URI, (tuple, redis) -> redis.del(captured.getName()))::build,
        "java.lang.Thread");
  }

  @Test
  void badIdSettingsAreRefused() {
    refused(RedisSinkBolt.oncePerId(URI, new Fields(), WRITER)::build, "idFields");
    refused(oncePerId().retention(Duration.ZERO)::build, "retention");
    refused(oncePerId().namespace(" ")::build, "namespace");
    refused(atLeastOnce().retention(Duration.ofHours(1))::build, "for oncePerId");
    refused(oncePerId().recordBudget(-1)::build, "recordBudget");
    refused(oncePerId().offsetWindow(10)::build, "offsetWindow is for oncePerOffset");
  }

  @Test
  void badOffsetSettingsAreRefused() {
    refused(RedisSinkBolt.oncePerOffset(URI, " ", WRITER)::build, "name");
    refused(oncePerOffset().offsetWindow(0)::build, "offsetWindow must be from 1");
    refused(oncePerOffset().positionFields(new Fields("p"), "n", "n")::build, "each field once");
    refused(oncePerOffset().namespace("views")::build, "namespace is for oncePerId");
    refused(atLeastOnce().assumeNoEviction()::build, "keeps no record");
  }

  @Test
  void badEndpointsAreRefused() {
    refused(RedisEndpoint::cluster, "at least one Cluster node");
    refused(() -> RedisEndpoint.sentinel("main", "host:port"), "each sentinel");
    refused(RedisEndpoint.cluster("node").database(-1)::build, "database must not be negative");
    refused(RedisEndpoint.standalone(URI).user("storm")::build, "needs a password");
    refused(RedisEndpoint.standalone(URI).poolSize(0)::build, "poolSize");
    refused(RedisEndpoint.standalone(URI).timeout(Duration.ZERO)::build, "timeout");
    refused(RedisEndpoint.standalone(URI).waitForReplicas(-1)::build, "waitForReplicas");
  }

  private static RedisSinkBolt.Builder atLeastOnce() {
    return RedisSinkBolt.atLeastOnce(URI, WRITER);
  }

  private static RedisSinkBolt.Builder oncePerId() {
    return RedisSinkBolt.oncePerId(URI, new Fields("id"), WRITER);
  }

  private static RedisSinkBolt.Builder oncePerOffset() {
    return RedisSinkBolt.oncePerOffset(URI, "views", WRITER);
  }

  private static void refused(Executable building, String cause) {
    assertThatIllegalArgumentException().isThrownBy(building::execute).withMessageContaining(cause);
  }
}
