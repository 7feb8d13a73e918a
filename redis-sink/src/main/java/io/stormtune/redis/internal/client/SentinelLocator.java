package io.stormtune.redis.internal.client;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.HostAndPort;

/**
 * Asks the sentinels for the primary. It also asks while all is well, because a primary that has
 * been replaced goes on taking writes, which it then loses, until the sentinels demote it.
 */
final class SentinelLocator implements ServerLocator {
  private static final Logger LOG = LoggerFactory.getLogger(SentinelLocator.class);
  private static final long TRUSTED_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final String primaryName;
  private final ConnectionPool toSentinels;
  private final ConnectionPool toPrimaries;
  private final DiscoveryNodes sentinels;
  private @Nullable Routes routes;
  private long trustedUntil;

  SentinelLocator(
      String primaryName,
      List<HostAndPort> addresses,
      ConnectionSettings settings,
      ConnectionPool toPrimaries) {
    this.toPrimaries = toPrimaries;
    this.primaryName = primaryName;
    this.toSentinels = ConnectionPool.share(settings);
    this.sentinels = new DiscoveryNodes("sentinel for " + primaryName, addresses, toSentinels);
  }

  @Override
  public Routes routes() {
    long start = System.nanoTime();
    if (routes != null && start - trustedUntil < 0) {
      return routes;
    }
    try {
      Routes named =
          sentinels.ask(SentinelLocator::parse, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", primaryName);
      if (routes != null && !routes.nodeOf(0).equals(named.nodeOf(0))) {
        // Should it be named again, it must confirm its role on a new connection.
        toPrimaries.distrust(routes.nodeOf(0), null);
      }
      routes = named;
    } catch (RedisException e) {
      if (routes == null) {
        throw e;
      }
      LOG.debug("Staying with the known primary", e);
    }
    // Sentinels that are slow to answer may take a tenth of our time, and no more.
    long end = System.nanoTime();
    trustedUntil = end + Math.max(TRUSTED_NANOS, 10 * (end - start));
    return routes;
  }

  @Override
  public void failed() {
    trustedUntil = System.nanoTime();
    sentinels.rotate();
  }

  @Override
  public void close() {
    toSentinels.release();
  }

  private static Routes parse(HostAndPort sentinel, Object reply) {
    List<?> address = (List<?>) reply;
    return new Routes(
        new HostAndPort(Bytes.text(address.get(0)), Integer.parseInt(Bytes.text(address.get(1)))));
  }
}
