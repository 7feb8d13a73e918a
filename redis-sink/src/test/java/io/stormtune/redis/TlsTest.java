package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.Certificates;
import io.stormtune.testbed.TlsRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @TempDir static Path folder;
  private static Certificates certificates;

  @BeforeAll
  static void makeCertificates() {
    certificates = Certificates.createIn(folder);
  }

  @InEveryMode
  void aPrivateAuthorityAndAClientCertificateAreUsed(Mode mode) {
    try (TlsRedis redis = TlsRedis.start(certificates, "--tls-auth-clients", "yes")) {
      Certificates.Identity client = certificates.client();
      assertWrites(
          mode, redis, trusting(redis).clientCertificate(client.certificate(), client.key()));
      assertThat(errorOf(trusting(redis))).contains(redis.address().toString());
    }
  }

  @Test
  void pemFilesMayComeFromWindows() throws IOException {
    try (TlsRedis redis = TlsRedis.start(certificates, "--tls-auth-clients", "yes")) {
      Certificates.Identity client = certificates.client();
      assertWrites(
          Mode.AT_LEAST_ONCE,
          redis,
          RedisEndpoint.standalone(redis.uri())
              .trustedCertificates(resaved(certificates.ca()))
              .clientCertificate(resaved(client.certificate()), resaved(client.key())));
    }
  }

  @Test
  void anUnknownAuthorityIsRefused() {
    try (TlsRedis redis = TlsRedis.start(certificates)) {
      assertThat(errorOf(RedisEndpoint.standalone(redis.uri()))).contains("certification path");
    }
  }

  @Test
  void aCertificateForAnotherHostIsRefused(@TempDir Path otherFolder) {
    Certificates other = Certificates.createIn(otherFolder, "DNS:elsewhere.invalid");
    try (TlsRedis redis = TlsRedis.start(other)) {
      assertThat(errorOf(RedisEndpoint.standalone(redis.uri()).trustedCertificates(other.ca())))
          .contains("No subject alternative names matching");
    }
  }

  @Test
  void aFileThatIsMissingOrHoldsSomethingElseIsNamed() throws IOException {
    Path missing = folder.resolve("missing.pem");
    Path text = Files.writeString(folder.resolve("text.pem"), "not a certificate");
    try (TlsRedis redis = TlsRedis.start(certificates)) {
      assertThat(errorOf(trusting(redis).trustedCertificates(missing))).contains("missing.pem");
      assertThat(errorOf(trusting(redis).trustedCertificates(text))).contains("text.pem");
      assertThat(
              errorOf(trusting(redis).clientCertificate(certificates.client().certificate(), text)))
          .contains("text.pem", "PKCS #8");
    }
  }

  private static RedisEndpoint.Builder trusting(TlsRedis redis) {
    return RedisEndpoint.standalone(redis.uri()).trustedCertificates(certificates.ca());
  }

  private static Path resaved(Path pem) throws IOException {
    String content = "\uFEFF" + Files.readString(pem).replace("\n", "\r\n") + "\r\n";
    return Files.writeString(Files.createTempFile(folder, "resaved", ".pem"), content);
  }

  private static void assertWrites(Mode mode, TlsRedis redis, RedisEndpoint.Builder endpoint) {
    try (SinkTask task = SinkTask.start(mode.to(endpoint.build()).flushSize(1))) {
      task.write(writes -> writes.set("k", "v".repeat(100_000)));
    }
    assertThat(redis.server().<Long>call(client -> client.strlen("k"))).isEqualTo(100_000);
  }

  private static String errorOf(RedisEndpoint.Builder endpoint) {
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(endpoint.build()))) {
      task.send(writes -> writes.set("k", "v"));
      return task.awaitError();
    }
  }
}
