package io.stormtune.redis.internal.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import redis.clients.jedis.HostAndPort;

/** Servers of which any can say where the primaries are. The one that answered is asked first. */
final class DiscoveryNodes {
  private final String role;
  private final List<HostAndPort> nodes;
  private final ConnectionPool pool;

  DiscoveryNodes(String role, List<HostAndPort> nodes, ConnectionPool pool) {
    this.role = role;
    this.nodes = new ArrayList<>(nodes);
    this.pool = pool;
  }

  /** Returns the first answer, parsed, or throws with what each of the servers said. */
  Routes ask(BiFunction<HostAndPort, Object, Routes> parser, String... question) {
    StringJoiner failures = new StringJoiner("; ", "No " + role + " could be asked: ", "");
    for (HostAndPort node : List.copyOf(nodes)) {
      Command command = Command.of(question);
      Pipeline pipeline = new Pipeline().add(node, command);
      pipeline.run(pool, ReplicaWait.NONE);
      if (command.hasReply()) {
        prefer(node);
        return parser.apply(node, command.reply());
      }
      failures.add(pipeline.failure().orElse(node + " does not know it"));
    }
    throw new RedisException(failures.toString());
  }

  void prefer(HostAndPort node) {
    nodes.remove(node);
    nodes.addFirst(node);
  }

  void rotate() {
    Collections.rotate(nodes, -1);
  }

  /** Changes the members, and keeps the order of those that stay. */
  void replace(Set<HostAndPort> members) {
    nodes.retainAll(members);
    members.stream().filter(member -> !nodes.contains(member)).forEach(nodes::add);
  }
}
