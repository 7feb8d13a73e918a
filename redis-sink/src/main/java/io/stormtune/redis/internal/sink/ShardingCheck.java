package io.stormtune.redis.internal.sink;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.RedisException;
import io.stormtune.redis.internal.client.Routes;
import io.stormtune.redis.internal.client.RoutingClient;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import redis.clients.jedis.HostAndPort;

/**
 * Keeps scripts away from a proxy that shards keys. Such a proxy runs a whole script on the shard
 * of its first key, so the other writes land where no reader looks.
 *
 * <p>Proxies do not announce themselves, so this tries it: a script writes some keys of no
 * importance, and plain commands look for them.
 */
public final class ShardingCheck {
  /** With two shards, the chance that all of them land on one is 1 in two billion. */
  private static final int PROBES = 32;

  private static final String SCRIPT =
      "for _, key in ipairs(KEYS) do redis.call('SET', key, '', 'PX', 60000) end return 1";

  private final RoutingClient client;
  private final String feature;
  private boolean passed;

  /** Makes a check whose error names the feature that needs scripts. */
  public ShardingCheck(RoutingClient client, String feature) {
    this.client = client;
    this.feature = feature;
  }

  /** Throws unless what a script writes can be read. */
  public void requireOneKeyspace() {
    Routes routes = client.routes();
    if (passed || routes.isCluster()) {
      return;
    }
    HostAndPort server = routes.nodeOf(0);
    List<String> keys =
        Stream.generate(() -> "stormtune:probe:" + UUID.randomUUID()).limit(PROBES).toList();
    Command write = Command.of("EVAL", SCRIPT, Integer.toString(PROBES));
    keys.forEach(key -> write.words.add(Bytes.utf8(key)));
    // Deleting a key tells whether it was there, and leaves nothing behind.
    List<Command> deletes = keys.stream().map(key -> Command.of("UNLINK", key)).toList();
    send(server, List.of(write));
    send(server, deletes);
    passed = deletes.stream().allMatch(delete -> delete.reply().equals(1L));
    if (!passed) {
      throw new RedisException(
          ("%s cannot work through %s: it is a proxy that shards keys, such as twemproxy, and a"
                  + " script's writes would land on the wrong shard; use one server or a Cluster")
              .formatted(feature, server));
    }
  }

  /** Has the next call try again, as whatever answers next may be another server. */
  public void forget() {
    passed = false;
  }

  private void send(HostAndPort server, List<Command> commands) {
    Pipeline pipeline = new Pipeline().addAll(server, commands);
    client.query(pipeline);
    for (Command command : commands) {
      if (command.outcome != Outcome.CONFIRMED) {
        String cause = pipeline.failure().orElse("Redis at " + server + ": " + command.error);
        throw new RedisException(
            cause + (command.error.startsWith("CROSSSLOT") ? "; it seems to shard keys" : ""));
      }
    }
  }
}
