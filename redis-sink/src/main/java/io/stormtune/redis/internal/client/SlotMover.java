package io.stormtune.redis.internal.client;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import redis.clients.jedis.HostAndPort;

/**
 * Lets a script run while its slot migrates.
 *
 * <p>Redis runs a script only on a node that has all of its keys, and the old node creates no key.
 * So the script's keys are sent ahead to the new node, with the {@code MIGRATE} that whoever moves
 * the slot would call for them anyway. They cannot come back while the move lasts.
 */
public final class SlotMover {
  private static final int MOST_KEYS_A_COMMAND = 1_000;

  /** A transfer that times out may leave a key on both nodes, so the old node is patient. */
  private static final String TRANSFER_TIMEOUT_MILLIS = "60000";

  private SlotMover() {}

  /**
   * Moves keys of one slot to the node that is importing it.
   *
   * @return that node, or nothing if the slot is not moving any more
   * @throws RedisException if the keys could not be moved
   */
  public static Optional<HostAndPort> sendAhead(
      RoutingClient client, int slot, Collection<Bytes> keys) {
    Routes routes = client.routes();
    HostAndPort owner = routes.nodeOf(slot);
    String absent = "stormtune:" + SlotTags.of(slot) + ":absent";
    Command probe = Command.of("EXISTS", absent);
    client.query(new Pipeline().add(owner, probe));
    if (probe.outcome != Outcome.ASK) {
      return Optional.empty();
    }
    HostAndPort importer = routes.redirectIn(probe.error, new Bytes(Bytes.utf8(absent)));
    for (List<Bytes> some :
        keys.stream().gather(Gatherers.windowFixed(MOST_KEYS_A_COMMAND)).toList()) {
      Command migrate = migrateTo(importer, client.settings());
      some.forEach(key -> migrate.words.add(key.data));
      client.query(new Pipeline().add(owner, migrate));
      if (migrate.outcome != Outcome.CONFIRMED) {
        // A server that does not know the command repeats its arguments, the password among them.
        String cause = migrate.error.isEmpty() ? "no answer" : migrate.error.split(", with", 2)[0];
        throw new RedisException(
            "slot %d is moving from %s to %s, and its writes wait for that to end, as MIGRATE failed: %s"
                .formatted(slot, owner, importer, cause));
      }
    }
    return Optional.of(importer);
  }

  private static Command migrateTo(HostAndPort node, ConnectionSettings login) {
    String port = Integer.toString(node.getPort());
    String database = Integer.toString(login.database());
    Command migrate =
        Command.of("MIGRATE", node.getHost(), port, "", database, TRANSFER_TIMEOUT_MILLIS);
    Password password = login.password();
    if (password != null) {
      String user = login.user() == null ? "default" : login.user();
      migrate.words.addAll(Command.of("AUTH2", user, password.read()).words);
    }
    migrate.words.add(Bytes.utf8("KEYS"));
    return migrate;
  }
}
