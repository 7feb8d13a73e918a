package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RoutingClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.HostAndPort;

/**
 * Keeps the exact modes away from servers that can evict their record. The record has no TTL, so
 * only an {@code allkeys} policy can, and only under a memory limit.
 *
 * <p>It reads {@code INFO}, since hosted servers often hide {@code CONFIG}, and reads it again now
 * and then. The user's word counts only where that does not show the policy.
 */
final class EvictionCheck {
  private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final Pattern POLICY = Pattern.compile("maxmemory_policy:(\\S+)");
  private static final Pattern NO_LIMIT = Pattern.compile("^maxmemory:0$", Pattern.MULTILINE);

  private final RoutingClient client;
  private final String mode;
  private final boolean vouchedFor;
  private final Map<HostAndPort, Long> passedAt = new HashMap<>();

  EvictionCheck(RoutingClient client, String mode, boolean vouchedFor) {
    this.client = client;
    this.mode = mode;
    this.vouchedFor = vouchedFor;
  }

  /** Returns why the node must not be written to now, if it must not. */
  Optional<String> objectionTo(HostAndPort node) {
    long now = System.nanoTime();
    Long passed = passedAt.get(node);
    if (passed != null && now - passed <= TRUSTED_NANOS) {
      return Optional.empty();
    }
    Optional<String> objection = ask(node);
    if (objection.isEmpty()) {
      passedAt.put(node, now);
    }
    return objection;
  }

  void forget() {
    passedAt.clear();
  }

  private Optional<String> ask(HostAndPort node) {
    Command info = Command.of("INFO", "memory");
    Pipeline pipeline = new Pipeline().add(node, info);
    client.query(pipeline);
    if (info.outcome == Outcome.UNANSWERED) {
      return pipeline.failure();
    }
    String memory = info.hasReply() ? Bytes.text(info.reply()) : "";
    Matcher policy = POLICY.matcher(memory);
    if (!policy.find()) {
      if (vouchedFor) {
        return Optional.empty();
      }
      return Optional.of(
          "%s cannot read the eviction policy of Redis at %s (%s); allow INFO, or call assumeNoEviction() if it never evicts a key that has no TTL"
              .formatted(mode, node, info.hasReply() ? "INFO omits it" : info.error));
    }
    String name = policy.group(1);
    if (name.equals("noeviction")
        || name.startsWith("volatile-")
        || NO_LIMIT.matcher(memory).find()) {
      return Optional.empty();
    }
    return Optional.of(
        "Redis at %s can evict the record of %s, as its maxmemory-policy is %s; set it to noeviction or a volatile-* policy"
            .formatted(node, mode, name));
  }
}
