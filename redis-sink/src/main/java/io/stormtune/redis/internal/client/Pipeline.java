package io.stormtune.redis.internal.client;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * Commands for several servers, pipelined to all of them before any reply is read. Running it never
 * throws: each command gets its {@link Outcome}, and one server's failure leaves the others alone.
 */
public final class Pipeline {
  static final String CLUSTER_HINT =
      " (if this lasts and the server is in cluster mode, allow the command CLUSTER SLOTS)";

  /** Tasks borrow connections in one order, so that two never wait for each other's. */
  private static final Comparator<HostAndPort> BORROWING_ORDER =
      Comparator.comparingInt(HostAndPort::getPort).thenComparing(HostAndPort::getHost);

  private final Map<HostAndPort, List<Command>> commands = new TreeMap<>(BORROWING_ORDER);

  private int size;
  private @Nullable String failure;
  private @Nullable String detour;
  private @Nullable HostAndPort redirector;

  public Pipeline add(HostAndPort node, Command command) {
    return addAll(node, List.of(command));
  }

  public Pipeline addAll(HostAndPort node, List<Command> more) {
    if (!more.isEmpty()) {
      commands.computeIfAbsent(node, _ -> new ArrayList<>()).addAll(more);
      size += more.size();
    }
    return this;
  }

  public int size() {
    return size;
  }

  /** Returns the first failure that calls for a pause. */
  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  /** Returns the first answer that calls for another try at once, elsewhere or in another way. */
  Optional<String> detour() {
    return Optional.ofNullable(detour);
  }

  /** Returns a node whose answer shows that the routes are wrong. */
  Optional<HostAndPort> redirector() {
    return Optional.ofNullable(redirector);
  }

  void run(ConnectionPool pool, ReplicaWait replicas) {
    List<Sent> sent = new ArrayList<>(commands.size());
    commands.forEach((node, list) -> {
      ServerConnection connection = null;
      try {
        connection = pool.borrow(node);
        ReplicaWait wait = replicas.on(connection);
        connection.send(list);
        sent.add(new Sent(connection, list, wait));
      } catch (RuntimeException e) {
        fail(node, connection == null ? ServerConnection.causeOf(e) : connection.describe(e));
        pool.distrust(node, connection);
      }
    });
    for (Sent part : sent) {
      ServerConnection connection = part.connection();
      if (receive(connection, part.commands(), part.replicas())) {
        pool.giveBack(connection);
      } else {
        pool.distrust(connection.node, connection);
      }
    }
  }

  /** Reads the replies, and returns whether the server is well. */
  private boolean receive(ServerConnection connection, List<Command> list, ReplicaWait replicas) {
    boolean well = true;
    try {
      for (Command command : list) {
        connection.receive(command);
        if (command.outcome != Outcome.CONFIRMED && command.outcome != Outcome.LASTING) {
          well &= noteTrouble(connection.node, command);
        }
      }
      replicas.await(connection);
      return well;
    } catch (RuntimeException e) {
      fail(connection.node, connection.describe(e));
      if (replicas.needed() > 0) {
        list.forEach(command -> command.outcome = Outcome.UNANSWERED);
      }
      return false;
    }
  }

  private boolean noteTrouble(HostAndPort node, Command command) {
    boolean crossSlot = command.error.startsWith("CROSSSLOT");
    if (command.outcome == Outcome.MOVED || crossSlot) {
      redirector = node;
    }
    if (command.outcome == Outcome.PASSING) {
      fail(node, command.error + (crossSlot ? CLUSTER_HINT : ""));
      return false;
    }
    if (detour == null) {
      detour = "Redis at " + node + " keeps answering " + command.error;
    }
    return true;
  }

  private void fail(HostAndPort node, String cause) {
    if (failure == null) {
      failure = RedisException.describe(node, cause);
    }
  }

  /** One server's commands, whose replies are still to be read. */
  private record Sent(ServerConnection connection, List<Command> commands, ReplicaWait replicas) {}
}
