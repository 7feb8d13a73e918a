package io.stormtune.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * The input of {@link ScoringPipeline}: a Kafka topic of made-up, encrypted payments.
 *
 * @param kafka the value for {@code bootstrap.servers}
 * @param keyFile where the Python bolt reads its key, so that the key is not in the topology that
 *     Nimbus stores
 * @param messages how many the topic holds, of which one in a thousand is damaged
 * @param counts the number of undamaged payments of each account, which Redis must end up with
 */
public record Payments(
    String kafka, String topic, Path keyFile, int messages, Map<String, Integer> counts) {

  /** The number of partitions of the topic. */
  public static final int PARTITIONS = 20;

  private static final int ACCOUNTS = 10_000;
  private static final int DAMAGE_EVERY = 1_000;
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 16;
  private static final SecureRandom SECRETS = new SecureRandom();

  /** Creates {@code topic} and fills it, under a new key that it keeps in {@code folder}. */
  public static Payments send(String kafka, String topic, int messages, Path folder)
      throws IOException, GeneralSecurityException, ExecutionException, InterruptedException {
    byte[] key = randomBytes(2 * KEY_BYTES);
    Path keyFile = Files.write(Files.createTempFile(folder, topic, ".key"), key);
    Mac cipher = mac("HmacSHA512", key, 0);
    Mac tagger = mac("HmacSHA256", key, KEY_BYTES);

    Map<String, Integer> counts = new HashMap<>();
    try (NewKafkaTopic output = new NewKafkaTopic(kafka, topic, PARTITIONS)) {
      Random random = new Random(1);
      for (int i = 1; i <= messages; i++) {
        String account = "account-" + random.nextInt(ACCOUNTS);
        byte[] sealed = seal(payment(account, random), cipher, tagger);
        if (i % DAMAGE_EVERY == 0) {
          sealed[NONCE_BYTES] ^= 1;
        } else {
          counts.merge(account, 1, Integer::sum);
        }
        output.send(account, Base64.getEncoder().encodeToString(sealed));
      }
    }
    return new Payments(kafka, topic, keyFile.toAbsolutePath(), messages, counts);
  }

  /** Returns how many messages cannot be decrypted. */
  public int damaged() {
    return messages / DAMAGE_EVERY;
  }

  /** Returns how many messages a consumer group has committed, and so will not read again. */
  public static long committedBy(String group, Admin kafka)
      throws ExecutionException, InterruptedException {
    var offsets = kafka.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get();
    return offsets.values().stream().mapToLong(OffsetAndMetadata::offset).sum();
  }

  private static byte[] payment(String account, Random random) {
    return """
    {"account":"%s","merchant":"merchant-%s","cents":%s,"abroad":%s}\
    """
        .formatted(account, random.nextInt(500), random.nextInt(100_000), random.nextInt(10) == 0)
        .getBytes(UTF_8);
  }

  /** The reverse of {@code decrypt} in decrypt.py. */
  private static byte[] seal(byte[] text, Mac cipher, Mac tagger) {
    byte[] nonce = randomBytes(NONCE_BYTES);
    ByteBuffer sealed = ByteBuffer.allocate(NONCE_BYTES + text.length + tagger.getMacLength());
    sealed.put(nonce);
    for (int start = 0; start < text.length; start += cipher.getMacLength()) {
      cipher.update(nonce);
      byte[] keyStream = cipher.doFinal(ByteBuffer.allocate(Integer.BYTES).putInt(start).array());
      for (int i = 0; i < keyStream.length && start + i < text.length; i++) {
        sealed.put((byte) (text[start + i] ^ keyStream[i]));
      }
    }
    tagger.update(sealed.array(), 0, sealed.position());
    return sealed.put(tagger.doFinal()).array();
  }

  private static Mac mac(String algorithm, byte[] key, int from) throws GeneralSecurityException {
    Mac mac = Mac.getInstance(algorithm);
    mac.init(new SecretKeySpec(key, from, KEY_BYTES, algorithm));
    return mac;
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    SECRETS.nextBytes(bytes);
    return bytes;
  }
}
