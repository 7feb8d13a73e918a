package io.stormtune.redis.internal.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * TLS from PEM files, which are read for each connection, so that renewed ones are picked up.
 *
 * @param trustedFile the authorities to trust; null for the JVM's
 * @param certificateFile the client's certificate and its chain; null for none
 * @param keyFile that certificate's private key
 */
public record TlsSettings(
    @Nullable String trustedFile, @Nullable String certificateFile, @Nullable String keyFile)
    implements Serializable {
  /** Shakes hands over a connected socket, and checks that the certificate names the host. */
  Socket secure(Socket tcp, HostAndPort node) throws IOException {
    SSLSocket socket =
        (SSLSocket)
            context().getSocketFactory().createSocket(tcp, node.getHost(), node.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  private SSLContext context() throws IOException {
    try {
      if (trustedFile == null && certificateFile == null) {
        return SSLContext.getDefault();
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keyManagers(), trustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new RedisException("cannot use " + this + ": " + e);
    }
  }

  private TrustManager @Nullable [] trustManagers() throws IOException, GeneralSecurityException {
    if (trustedFile == null) {
      return null;
    }
    KeyStore store = emptyStore();
    for (Certificate authority : certificates(trustedFile)) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  private KeyManager @Nullable [] keyManagers() throws IOException, GeneralSecurityException {
    if (certificateFile == null || keyFile == null) {
      return null;
    }
    Certificate[] chain = certificates(certificateFile);
    KeyStore store = emptyStore();
    char[] noPassword = {};
    store.setKeyEntry("client", key(keyFile, chain[0]), noPassword, chain);
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, noPassword);
    return factory.getKeyManagers();
  }

  private static Certificate[] certificates(String file) throws IOException, CertificateException {
    List<Certificate> all = new ArrayList<>();
    for (byte[] block : blocks(file, "CERTIFICATE", "a certificate")) {
      all.add(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(block)));
    }
    return all.toArray(Certificate[]::new);
  }

  private static PrivateKey key(String file, Certificate certificate)
      throws IOException, GeneralSecurityException {
    String wanted = "an unencrypted PKCS #8 key; make one with openssl pkcs8 -topk8 -nocrypt";
    return KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
        .generatePrivate(new PKCS8EncodedKeySpec(blocks(file, "PRIVATE KEY", wanted).getFirst()));
  }

  /** Returns the one or more blocks of a PEM file that have this label. */
  private static List<byte[]> blocks(String file, String label, String wanted) throws IOException {
    List<byte[]> blocks =
        Pattern.compile("-----BEGIN " + label + "-----([^-]+)-----END")
            .matcher(Files.readString(Path.of(file), ISO_8859_1))
            .results()
            .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
            .toList();
    if (blocks.isEmpty()) {
      throw new RedisException(file + " must be an ASCII PEM file with " + wanted);
    }
    return blocks;
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }
}
