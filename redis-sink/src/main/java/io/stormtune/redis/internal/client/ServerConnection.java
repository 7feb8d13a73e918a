package io.stormtune.redis.internal.client;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.IOUtils;
import redis.clients.jedis.util.RedisInputStream;
import redis.clients.jedis.util.RedisOutputStream;

/**
 * One connection that has logged in and answered {@code PING}.
 *
 * <p>It uses Jedis's sockets and its protocol streams, which are alike in Jedis 7 and 8, but not
 * its {@code Connection}. That silently reconnects a closed socket without logging in, wakes Redis
 * for every 8 KB, and cannot tell a slow write from a stuck one.
 */
final class ServerConnection {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final long REPLICAS_TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final Command ASKING = Command.of("ASKING");

  final HostAndPort node;
  private final int timeoutMillis;
  private final @Nullable String password;
  private final Socket tcp;
  private final RedisInputStream in;
  private final RedisOutputStream out;

  /** When the write that is now blocking began, or null. */
  private volatile @Nullable Long writingSince;

  private volatile boolean stuck;
  private boolean hasReplica;
  private long replicasTrustedUntil = System.nanoTime();

  ServerConnection(HostAndPort node, ConnectionSettings settings) {
    this.node = node;
    this.timeoutMillis = settings.timeoutMillis();
    this.password = settings.password() == null ? null : settings.password().read();
    JedisClientConfig config =
        DefaultJedisClientConfig.builder()
            .connectionTimeoutMillis(settings.connectTimeoutMillis())
            .socketTimeoutMillis(timeoutMillis)
            .build();
    this.tcp = new DefaultJedisSocketFactory(node, config).createSocket();
    try {
      Socket socket = settings.tls() == null ? tcp : settings.tls().secure(tcp, node);
      this.out = new RedisOutputStream(new TimedStream(socket.getOutputStream()), BUFFER_BYTES);
      this.in = new RedisInputStream(socket.getInputStream(), BUFFER_BYTES);
      Handshake.perform(this, settings, password);
    } catch (IOException | RuntimeException e) {
      close();
      throw new RedisException(describe(e));
    }
  }

  int timeoutMillis() {
    return timeoutMillis;
  }

  void send(List<Command> commands) {
    try {
      for (Command command : commands) {
        if (command.asking) {
          write(ASKING);
        }
        write(command);
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the next reply into the command that it answers. */
  void receive(Command command) {
    if (command.asking) {
      // If this is refused, the command itself is redirected.
      receive(Command.of("ASKING"));
    }
    try {
      command.succeed(Protocol.read(in));
    } catch (JedisDataException e) {
      command.fail(String.valueOf(e.getMessage()));
    }
  }

  /** Runs one command and returns its reply, or throws. */
  Object call(String... words) {
    send(List.of(Command.of(words)));
    return Protocol.read(in);
  }

  /** Runs one command and returns its reply, or nothing if the server answers with an error. */
  Optional<Object> callIfAllowed(String... words) {
    try {
      return Optional.ofNullable(call(words));
    } catch (JedisDataException _) {
      return Optional.empty();
    }
  }

  /** Throws unless the server is serving. An ACL that denies {@code PING} still shows that. */
  void ping() {
    try {
      call("PING");
    } catch (JedisDataException e) {
      if (!String.valueOf(e.getMessage()).startsWith("NOPERM")) {
        throw e;
      }
    }
  }

  /**
   * Returns whether a replica follows the server, as of a second ago at most. A server that denies
   * {@code INFO} or {@code WAIT} counts as having none.
   */
  boolean hasReplicaToWaitFor() {
    long now = System.nanoTime();
    if (now - replicasTrustedUntil >= 0) {
      hasReplica =
          callIfAllowed("INFO", "replication").map(Bytes::text).orElse("").contains("state=online")
              && callIfAllowed("WAIT", "0", "1").isPresent();
      replicasTrustedUntil = now + REPLICAS_TRUSTED_NANOS;
    }
    return hasReplica;
  }

  /**
   * Announces an argument of this length but does not send it, which leaves the connection of no
   * further use. Returns the server's objection, if one comes in time.
   */
  Optional<String> objectionToArgument(int length, int waitMillis) {
    try {
      out.write(Bytes.utf8("*2\r\n$4\r\nECHO\r\n$" + length + "\r\n"));
      out.flush();
      tcp.setSoTimeout(waitMillis);
      Protocol.read(in);
    } catch (JedisDataException e) {
      return Optional.ofNullable(e.getMessage());
    } catch (IOException | JedisConnectionException _) {
      // A server with no objection waits in silence for the rest.
    }
    return Optional.empty();
  }

  /** Closes the socket under a write that has made no progress, as Java cannot time one out. */
  void closeIfStuck() {
    Long since = writingSince;
    if (since != null && System.nanoTime() - since > TimeUnit.MILLISECONDS.toNanos(timeoutMillis)) {
      stuck = true;
      close();
    }
  }

  /** Closes at once, from any thread, and sends nothing more. */
  void close() {
    IOUtils.closeQuietly(tcp);
  }

  /**
   * Says what went wrong on this connection. A server may echo the password, so that is taken out.
   */
  String describe(Exception failure) {
    String cause = stuck ? "Write timed out" : causeOf(failure);
    return password == null ? cause : cause.replace(password, "***");
  }

  /** Returns whether the failure is that the other side has closed the connection. */
  static boolean isHangUp(RuntimeException failure) {
    return failure instanceof JedisConnectionException
        && !(failure.getCause() instanceof SocketTimeoutException);
  }

  /** Returns the message at the bottom of the wrappers that Jedis and the pool add. */
  static String causeOf(Throwable failure) {
    Throwable[] attempts = failure.getSuppressed();
    Throwable inner = attempts.length > 0 ? attempts[0] : failure.getCause();
    if (inner != null) {
      return causeOf(inner);
    }
    return failure instanceof RedisException || failure instanceof JedisDataException
        ? Objects.toString(failure.getMessage())
        : failure.toString();
  }

  private void write(Command command) throws IOException {
    List<byte[]> words = command.words;
    out.write((byte) '*');
    out.writeIntCrLf(words.size());
    for (int i = 0; i < words.size(); i++) {
      byte[] word = words.get(i);
      out.write((byte) '$');
      out.writeIntCrLf(word.length);
      out.write(word);
      out.writeCrLf();
    }
  }

  /** Writes in pieces, and notes when each began. */
  private final class TimedStream extends OutputStream {
    private final OutputStream socket;

    TimedStream(OutputStream socket) {
      this.socket = socket;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; done += BUFFER_BYTES) {
        writingSince = System.nanoTime();
        socket.write(bytes, offset + done, Math.min(BUFFER_BYTES, length - done));
      }
      writingSince = null;
    }
  }
}
