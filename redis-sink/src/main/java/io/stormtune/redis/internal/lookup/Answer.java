package io.stormtune.redis.internal.lookup;

import io.stormtune.internal.ledger.HeapSize;
import io.stormtune.redis.internal.client.RedisException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** What Redis says to one query. Once it is known it never changes, and may be shared. */
final class Answer {
  final Query query;

  /** Whether the query must be a command of its own. */
  boolean alone;

  /** The Cluster node that is importing the key's slot, if the owner has sent us there. */
  @Nullable HostAndPort importer;

  private boolean known;
  private @Nullable Object reply;
  private @Nullable String refusal;

  Answer(Query query) {
    this.query = query;
  }

  void reply(@Nullable Object value) {
    known = true;
    reply = value;
  }

  void refuse(String error) {
    known = true;
    refusal = error;
  }

  boolean isKnown() {
    return known;
  }

  boolean isRefusal() {
    return refusal != null;
  }

  /** Returns the reply, which is null for Redis's nil, or throws Redis's refusal. */
  @Nullable Object value() {
    if (refusal != null) {
      throw new RedisException("Redis refused " + query + ": " + refusal);
    }
    return reply;
  }

  long bytes() {
    return query.bytes() + HeapSize.ofValue(reply);
  }
}
