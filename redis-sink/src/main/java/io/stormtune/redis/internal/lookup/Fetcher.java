package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.internal.client.Bytes;
import io.stormtune.redis.internal.client.Command;
import io.stormtune.redis.internal.client.Outcome;
import io.stormtune.redis.internal.client.Pipeline;
import io.stormtune.redis.internal.client.Routes;
import io.stormtune.redis.internal.client.RoutingClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * Gets distinct queries answered in as few commands and trips as it can. Gets within one slot are
 * fused into {@code MGET}, and fields of one hash into {@code HMGET}. What is redirected goes again
 * in the next trip, as a command of its own.
 *
 * <p>{@code MGET} says nil for a key of the wrong type, where {@code GET} gives an error. So a nil
 * is believed only if an {@code EXISTS} of the same keys agrees; otherwise that key is read alone.
 * {@link MissChecks} says when to send the {@code EXISTS} along.
 */
final class Fetcher {
  /** One command holds up Redis's other clients, and some servers limit its arguments. */
  private static final int MOST_FUSED = 1_000;

  private static final byte[] MGET = Bytes.utf8("MGET");
  private static final byte[] HMGET = Bytes.utf8("HMGET");

  private final RoutingClient client;
  private final MissChecks missChecks = new MissChecks();

  Fetcher(RoutingClient client) {
    this.client = client;
  }

  /** Makes all the answers known, or throws for a failure that may pass. */
  void fetch(Collection<Answer> answers) {
    boolean checkMisses = missChecks.areWorthIt();
    Collection<Answer> unknown = answers;
    while (!unknown.isEmpty()) {
      Routes routes = client.routes();
      Pipeline pipeline = new Pipeline();
      List<Request> requests = new ArrayList<>();
      for (List<Answer> group : groups(unknown, routes)) {
        requests.add(request(group, checkMisses, routes, pipeline));
      }
      client.query(pipeline);
      List<Answer> left = new ArrayList<>();
      requests.forEach(request -> settle(request, routes, left));
      client.throwIfFailed(pipeline);
      unknown = left;
    }
  }

  private static List<List<Answer>> groups(Collection<Answer> answers, Routes routes) {
    List<List<Answer>> groups = new ArrayList<>();
    Map<Object, List<Answer>> growing = new HashMap<>();
    for (Answer answer : answers) {
      Query query = answer.query;
      if (answer.alone || (query.verb != Verb.GET && query.verb != Verb.HGET)) {
        groups.add(List.of(answer));
        continue;
      }
      Object slotOrHash = query.verb == Verb.GET ? (Object) routes.slotOf(query.key) : query.key;
      List<Answer> group = growing.get(slotOrHash);
      if (group == null || group.size() == MOST_FUSED) {
        group = new ArrayList<>();
        growing.put(slotOrHash, group);
        groups.add(group);
      }
      group.add(answer);
    }
    return groups;
  }

  private static Request request(
      List<Answer> group, boolean checkMisses, Routes routes, Pipeline pipeline) {
    Answer first = group.getFirst();
    HostAndPort node = first.importer != null ? first.importer : routes.ownerOf(first.query.key);
    Command command = new Command(wordsOf(group));
    command.asking = first.importer != null;
    pipeline.add(node, command);
    Command check = null;
    if (checkMisses && group.size() > 1 && first.query.verb == Verb.GET) {
      List<byte[]> words = new ArrayList<>(command.words);
      words.set(0, Verb.EXISTS.word());
      check = new Command(words);
      pipeline.add(node, check);
    }
    return new Request(group, command, check);
  }

  private static List<byte[]> wordsOf(List<Answer> group) {
    Query first = group.getFirst().query;
    List<byte[]> words = new ArrayList<>(group.size() + 3);
    if (group.size() == 1) {
      words.add(first.verb.word());
      words.add(first.key.data);
      words.addAll(List.of(first.arguments));
    } else if (first.verb == Verb.GET) {
      words.add(MGET);
      group.forEach(answer -> words.add(answer.query.key.data));
    } else {
      words.add(HMGET);
      words.add(first.key.data);
      group.forEach(answer -> words.add(answer.query.arguments[0]));
    }
    return words;
  }

  private void settle(Request request, Routes routes, List<Answer> left) {
    Command command = request.command();
    if (request.check() != null) {
      missChecks.ended(request.check().outcome);
    }
    if (command.outcome == Outcome.CONFIRMED) {
      distribute(request, left);
      return;
    }
    boolean moving = command.outcome == Outcome.ASK || command.outcome == Outcome.TRYAGAIN;
    for (Answer answer : request.group()) {
      if (command.outcome == Outcome.LASTING) {
        answer.refuse(command.error);
      } else {
        answer.alone |= moving;
        answer.importer =
            command.outcome == Outcome.ASK && routes.isCluster()
                ? routes.redirectIn(command.error, answer.query.key)
                : null;
        left.add(answer);
      }
    }
  }

  private void distribute(Request request, List<Answer> left) {
    List<Answer> group = request.group();
    Command command = request.command();
    if (group.size() == 1) {
      group.getFirst().reply(command.hasReply() ? command.reply() : null);
      return;
    }
    List<?> replies = (List<?>) command.reply();
    boolean believeNils =
        group.getFirst().query.verb != Verb.GET || areMisses(replies, request.check());
    for (int i = 0; i < group.size(); i++) {
      Answer answer = group.get(i);
      if (believeNils || replies.get(i) != null) {
        answer.reply(replies.get(i));
      } else {
        answer.alone = true;
        left.add(answer);
      }
    }
  }

  /** Returns whether every nil of an {@code MGET} is known to stand for a missing key. */
  private boolean areMisses(List<?> replies, @Nullable Command check) {
    if (!replies.contains(null)) {
      return true;
    }
    missChecks.sawMiss();
    return check != null
        && check.outcome == Outcome.CONFIRMED
        && (Long) check.reply() == replies.stream().filter(Objects::nonNull).count();
  }

  /** The command that answers a group, and the {@code EXISTS} that goes with it, if one does. */
  private record Request(List<Answer> group, Command command, @Nullable Command check) {}
}
