package io.stormtune.redis.internal.once;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.LuaScript;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RedisException;
import io.stormtune.redis.internal.client.Routes;
import io.stormtune.redis.internal.client.RoutingClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.storm.tuple.Tuple;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops the record from ageing while some message keeps failing.
 *
 * <p>Such a message keeps {@code KafkaSpout} from committing, so a restart replays everything after
 * it, however old. Its replays may reach any task, so the tasks pool their failing ids in Redis
 * ({@code hold.lua}), and each asks about once a second whether one has been failing for long.
 */
final class RetentionHold {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionHold.class);
  private static final LuaScript SCRIPT = new LuaScript(RetentionHold.class, "hold.lua");

  /** Ids past this many between two visits are left to be told when they fail again. */
  private static final int MOST_UNTOLD = 3_000;

  private final RoutingClient client;
  private final String namespace;
  private final Duration retention;
  private final IdDigester digester;
  private final long intervalNanos;
  private final Set<Mark> untold = new HashSet<>();
  private long nextVisit = System.nanoTime();
  private boolean on;

  RetentionHold(RoutingClient client, String namespace, Duration retention, List<String> idFields) {
    this.client = client;
    this.namespace = namespace;
    this.retention = retention;
    this.digester = new IdDigester(idFields);
    this.intervalNanos = TimeUnit.MILLISECONDS.toNanos(Math.min(1_000, retention.toMillis() / 20));
  }

  void failing(Tuple tuple) {
    if (untold.size() < MOST_UNTOLD) {
      untold.add(idOf(tuple));
    }
    visitIfDue();
  }

  boolean isOn() {
    visitIfDue();
    return on;
  }

  private Mark idOf(Tuple tuple) {
    try {
      return digester.of(tuple);
    } catch (IllegalArgumentException e) {
      return digester.ofValues(tuple);
    }
  }

  private void visitIfDue() {
    long start = System.nanoTime();
    if (start - nextVisit < 0) {
      return;
    }
    // In doubt, hold: remembering too long costs memory, but forgetting too soon costs exactness.
    on = true;
    try {
      Routes routes = client.routes();
      int home = routes.slotOf(new Bytes(Bytes.utf8(namespace)));
      Command visit = visit(IdRecord.prefix(namespace, new RecordSlot(home, routes.isCluster())));
      client.query(new Pipeline().add(routes.nodeOf(home), visit));
      if (visit.hasReply()) {
        on = (Long) visit.reply() == 1;
        untold.clear();
      } else {
        LOG.debug("Could not learn whether a message keeps failing: {}", visit.error);
      }
    } catch (RedisException e) {
      LOG.debug("Could not learn whether a message keeps failing", e);
    }
    long end = System.nanoTime();
    nextVisit = end + Math.max(intervalNanos, 2 * (end - start));
  }

  private Command visit(String prefix) {
    List<byte[]> arguments = new ArrayList<>();
    arguments.add(Bytes.decimal(retention.toMillis()));
    for (Mark id : untold) {
      byte[] field = id.word().owner().data;
      arguments.add(ByteBuffer.allocate(field.length + 4).put(field).putInt(id.bit()).array());
    }
    return SCRIPT.call(
        true, List.of(Bytes.utf8(prefix + "failing"), Bytes.utf8(prefix + "hold")), arguments);
  }
}
