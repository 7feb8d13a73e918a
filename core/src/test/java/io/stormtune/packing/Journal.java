package io.stormtune.packing;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.Config;

/**
 * All that the spouts and bolts of one run observe. It also counts the work that is left, so that
 * the test knows when the run is over, with or without acking.
 */
final class Journal implements AutoCloseable {
  /** What must be the same in two runs, apart from its order. */
  enum Topic {
    DELIVERIES,
    WHETHER_TUPLES_ARE_TRACKED,
    ACKS_AND_FAILS,
    HOOK_CALLS,
    REFUSALS,
    CONTEXTS
  }

  private record Kept(List<Object> values, String atFirst) {}

  private static final Map<Object, Journal> OPEN = new ConcurrentHashMap<>();

  private final String topology;
  private final Map<Topic, Map<String, Integer>> facts = new EnumMap<>(Topic.class);
  private final Map<String, List<String>> sent = new HashMap<>();
  private final Map<String, List<String>> received = new HashMap<>();
  private final List<Kept> kept = new ArrayList<>();
  private final Set<String> acked = new HashSet<>();
  private final Set<String> doomed = new HashSet<>();
  private final List<String> faults = new ArrayList<>();
  private final boolean acking;
  private volatile int unpreparedTasks;
  private volatile int wave;
  private long work;
  private int held;
  private int unsettledMessages;

  Journal(String topology, int tasks, boolean acking) {
    this.topology = topology;
    this.unpreparedTasks = tasks;
    this.acking = acking;
    OPEN.put(topology, this);
  }

  static Journal of(Map<String, Object> config) {
    return OPEN.get(config.get(Config.TOPOLOGY_NAME));
  }

  synchronized void note(Topic topic, String fact) {
    facts.computeIfAbsent(topic, _ -> new HashMap<>()).merge(fact, 1, Integer::sum);
  }

  private synchronized Map<String, Integer> facts(Topic topic) {
    return new HashMap<>(facts.getOrDefault(topic, Map.of()));
  }

  synchronized void fault(String what) {
    faults.add(what);
  }

  synchronized void sent(String from, String to, String stream, List<Object> values) {
    log(sent, from, to, stream, values);
    work++;
  }

  synchronized void received(String from, String to, String stream, List<Object> values) {
    log(received, from, to, stream, values);
  }

  /** Call before a bolt acks, fails or forgets the item's tuple. */
  synchronized void settling(Item item, boolean ack) {
    if (!ack) {
      doomed.addAll(item.messages());
    }
    for (String message : item.messages()) {
      if (acking && acked.contains(message)) {
        fault(message + " was acked before " + item);
      }
    }
  }

  synchronized void emittedWithId() {
    unsettledMessages++;
  }

  synchronized void settled(String message, boolean ack) {
    note(Topic.ACKS_AND_FAILS, (ack ? "acked " : "failed ") + message);
    if (ack) {
      acked.add(message);
    } else if (!doomed.contains(message)) {
      fault(message + " failed, though no bolt failed or forgot a tuple of it");
    }
    unsettledMessages--;
  }

  synchronized void prepared() {
    unpreparedTasks--;
  }

  boolean isPrepared() {
    return unpreparedTasks == 0;
  }

  synchronized void addWork(long amount) {
    work += amount;
  }

  /** Sets a tuple aside until all else is done, and returns the wave in which it came. */
  synchronized int hold() {
    work--;
    held++;
    return wave;
  }

  int wave() {
    return wave;
  }

  /** Starts the next wave if only held tuples are left, and returns whether nothing is. */
  synchronized boolean advance() {
    if (!isPrepared() || work != 0) {
      return false;
    }
    if (held > 0) {
      work = held;
      held = 0;
      wave++;
      return false;
    }
    return unsettledMessages == 0;
  }

  /** Returns a number that grows for as long as anything happens. */
  synchronized long progress() {
    return kept.size() + acked.size() + doomed.size() - unpreparedTasks;
  }

  synchronized long deliveries() {
    return received.values().stream().mapToLong(List::size).sum();
  }

  /** Returns what went wrong in this run, which shows without a second run. */
  synchronized List<String> faults() {
    List<String> all = new ArrayList<>(faults);
    if (!advance()) {
      all.add(
          "%d tasks never started, %d tuples are not done, and %d messages have no ack or fail"
              .formatted(unpreparedTasks, work + held, unsettledMessages));
    }
    Set<String> pairs = new TreeSet<>(sent.keySet());
    pairs.addAll(received.keySet());
    for (String pair : pairs) {
      List<String> out = sent.getOrDefault(pair, List.of());
      List<String> in = received.getOrDefault(pair, List.of());
      int same = 0;
      while (same < Math.min(out.size(), in.size()) && out.get(same).equals(in.get(same))) {
        same++;
      }
      if (same < Math.max(out.size(), in.size())) {
        all.add(
            "%s: %d sent, %d received; number %d was sent as %s and received as %s"
                .formatted(pair, out.size(), in.size(), same, at(out, same), at(in, same)));
      }
    }
    kept.stream()
        .filter(each -> !Item.show(each.values()).equals(each.atFirst()))
        .forEach(each -> all.add(each.atFirst() + " later became " + Item.show(each.values())));
    return all;
  }

  /** Returns each fact that this run has more or less often than the other. */
  List<String> differences(Topic topic, Journal other) {
    Map<String, Integer> surplus = facts(topic);
    other.facts(topic).forEach((fact, times) -> surplus.merge(fact, -times, Integer::sum));
    surplus.values().removeIf(times -> times == 0);
    return new TreeMap<>(surplus)
        .entrySet().stream()
            .map(fact -> "%+d %s".formatted(fact.getValue(), fact.getKey()))
            .toList();
  }

  @Override
  public void close() {
    OPEN.remove(topology);
  }

  private void log(
      Map<String, List<String>> log, String from, String to, String stream, List<Object> values) {
    String shown = Item.show(values);
    log.computeIfAbsent(from + " to " + to, pair -> new ArrayList<>()).add(stream + shown);
    kept.add(new Kept(values, shown));
  }

  private static String at(List<String> tuples, int index) {
    return index < tuples.size() ? tuples.get(index) : "nothing";
  }
}
