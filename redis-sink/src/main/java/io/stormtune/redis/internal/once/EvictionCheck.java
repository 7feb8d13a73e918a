package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RoutingClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.HostAndPort;

/**
 * Keeps {@code oncePerId} away from servers that can evict, and so silently forget ids. It reads
 * {@code INFO}, since hosted servers often hide {@code CONFIG}, and reads it again now and then.
 */
final class EvictionCheck {
  private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final Pattern POLICY = Pattern.compile("maxmemory_policy:(\\S+)");
  private static final String WAY_OUT = ", or call assumeNoEviction() if it will never evict";

  private final RoutingClient client;
  private final boolean vouchedFor;
  private final Map<HostAndPort, Long> passedAt = new HashMap<>();

  EvictionCheck(RoutingClient client, boolean vouchedFor) {
    this.client = client;
    this.vouchedFor = vouchedFor;
  }

  /** Returns the nodes that must not be written to now, each with the reason. */
  Map<HostAndPort, String> unfitAmong(Set<HostAndPort> nodes) {
    Map<HostAndPort, String> unfit = new HashMap<>();
    long now = System.nanoTime();
    for (HostAndPort node : nodes) {
      Long passed = passedAt.get(node);
      if (!vouchedFor && (passed == null || now - passed > TRUSTED_NANOS)) {
        objection(node)
            .ifPresentOrElse(reason -> unfit.put(node, reason), () -> passedAt.put(node, now));
      }
    }
    return unfit;
  }

  void forget() {
    passedAt.clear();
  }

  private Optional<String> objection(HostAndPort node) {
    Command info = Command.of("INFO", "memory");
    Pipeline pipeline = new Pipeline().add(node, info);
    client.query(pipeline);
    if (info.outcome == Outcome.UNANSWERED) {
      return pipeline.failure();
    }
    Matcher policy = POLICY.matcher(info.hasReply() ? Bytes.text(info.reply()) : "");
    if (!policy.find()) {
      return Optional.of(
          "oncePerId cannot read the eviction policy of Redis at %s (%s); allow INFO%s"
              .formatted(node, info.hasReply() ? "INFO omits it" : info.error, WAY_OUT));
    }
    if (!policy.group(1).equals("noeviction")) {
      return Optional.of(
          "Redis at %s can evict the ids that oncePerId records, as its maxmemory-policy is %s; set it to noeviction%s"
              .formatted(node, policy.group(1), WAY_OUT));
    }
    return Optional.empty();
  }
}
