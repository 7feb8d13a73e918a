package io.stormtune.packing;

import static org.apache.storm.utils.Utils.DEFAULT_STREAM_ID;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.storm.Config;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;

/**
 * A few spouts and bolts, wired at random. Several graphs fit side by side in one topology.
 *
 * @param forgetful whether bolts leave some tuples unacked, so that their messages time out
 */
record Graph(long seed, boolean forgetful, List<Node> nodes, List<Edge> edges)
    implements Serializable {
  static final String DIRECT = "direct";
  static final String BACK = "back";
  static final String UNREAD = "unread";
  static final int SMALL_PENDING_LIMIT = 200;

  enum Style {
    SPOUT,
    SPOUT_WITHOUT_IDS,
    SPOUT_WITH_SOME_IDS,
    SPOUT_WITH_A_LIMIT,
    SPOUT_THAT_REPLAYS,
    PLAIN,
    BASIC,
    WORKS_ON_TWO_THREADS,
    ACKS_ON_ANOTHER_THREAD,
    ACKS_ON_TICKS,
    WINDOWED,
    MERGES_ON_TICKS,
    MERGES_ON_ANOTHER_THREAD;

    boolean isSpout() {
      return compareTo(PLAIN) < 0;
    }

    boolean holdsTuples() {
      return compareTo(ACKS_ON_TICKS) >= 0;
    }

    boolean merges() {
      return compareTo(MERGES_ON_TICKS) >= 0;
    }
  }

  record Node(String id, Style style, int executors, int tasks, boolean hooked)
      implements Serializable {}

  record Edge(String from, String stream, Node to, Routing routing) implements Serializable {
    @Override
    public String toString() {
      return "%s/%s -%s-> %s".formatted(from, stream, routing, to.id());
    }
  }

  static Graph generate(long seed, boolean forgetful) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    Graph graph = new Graph(seed, forgetful, new ArrayList<>(), new ArrayList<>());
    // A merge waits for the whole input, so neither a limit nor a replay may wait for the merge.
    boolean holding = random.nextBoolean();
    List<Style> spouts = new ArrayList<>(List.of(Style.SPOUT, Style.SPOUT));
    List<Style> bolts = new ArrayList<>(List.of(Style.PLAIN, Style.PLAIN));
    for (Style style : Style.values()) {
      boolean waitsForAcks = style == Style.SPOUT_WITH_A_LIMIT || style == Style.SPOUT_THAT_REPLAYS;
      if (waitsForAcks
          ? !holding && !forgetful
          : (holding || !style.holdsTuples()) && !(forgetful && style.merges())) {
        (style.isSpout() ? spouts : bolts).add(style);
      }
    }
    int spoutCount = 1 + random.nextInt(2);
    int size = spoutCount + 2 + random.nextInt(3);
    for (int i = 0; i < size; i++) {
      graph.addNode(oneOf(i < spoutCount ? spouts : bolts, random), random);
    }
    if (random.nextInt(3) == 0) {
      int to = spoutCount + random.nextInt(size - spoutCount);
      graph.connect(
          graph.nodes.get(to + random.nextInt(size - to)), BACK, graph.nodes.get(to), random);
    }
    return graph;
  }

  static void declareStreams(OutputFieldsDeclarer declarer) {
    for (String stream : List.of(DEFAULT_STREAM_ID, Item.SIDE, DIRECT, BACK, UNREAD)) {
      declarer.declareStream(stream, stream.equals(DIRECT), Item.fields(stream));
    }
  }

  boolean hasCycle() {
    return edges.stream().anyMatch(edge -> edge.stream().equals(BACK));
  }

  void addTo(TopologyBuilder builder) {
    for (Node node : nodes) {
      if (node.style().isSpout()) {
        var spout = builder.setSpout(node.id(), new GeneratedSpout(this, node), node.executors());
        spout.setNumTasks(node.tasks());
        if (node.style() == Style.SPOUT_WITH_A_LIMIT) {
          spout.setMaxSpoutPending(SMALL_PENDING_LIMIT);
        } else if (forgetful || nodes.stream().anyMatch(each -> each.style().holdsTuples())) {
          spout.setMaxSpoutPending(GeneratedSpout.MESSAGES + 1);
        }
      } else {
        BoltDeclarer bolt = GeneratedBolts.add(builder, this, node).setNumTasks(node.tasks());
        if (node.style() == Style.ACKS_ON_TICKS || node.style() == Style.MERGES_ON_TICKS) {
          bolt.addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
        }
        edges.stream()
            .filter(edge -> edge.to().equals(node))
            .forEach(edge -> edge.routing().subscribe(bolt, edge.from(), edge.stream()));
      }
    }
  }

  private void addNode(Style style, Random random) {
    int executors = 1 + random.nextInt(style.isSpout() ? 2 : 3);
    // The timer threads of two windows would share one executor's groupings, which is not safe.
    boolean extraTasks = random.nextInt(4) == 0 && style != Style.WINDOWED;
    Node node =
        new Node(
            "g%d-%s%d".formatted(seed, style.isSpout() ? "s" : "b", nodes.size()),
            style,
            executors,
            extraTasks ? 2 * executors : executors,
            random.nextInt(5) == 0);
    for (int input = style.isSpout() ? 0 : 1 + random.nextInt(3); input > 0; input--) {
      Node from = input == 1 ? nodes.getLast() : oneOf(nodes, random);
      List<String> streams = List.of(DEFAULT_STREAM_ID, DEFAULT_STREAM_ID, Item.SIDE, DIRECT);
      connect(from, oneOf(streams, random), node, random);
    }
    nodes.add(node);
  }

  private void connect(Node from, String stream, Node to, Random random) {
    List<Routing> possible =
        Arrays.stream(Routing.values())
            .filter(routing -> (routing == Routing.DIRECT) == stream.equals(DIRECT))
            .filter(routing -> routing.repeatable || !to.style().merges())
            .toList();
    edges.removeIf(e -> e.from().equals(from.id()) && e.stream().equals(stream) && e.to() == to);
    edges.add(new Edge(from.id(), stream, to, oneOf(possible, random)));
  }

  private static <T> T oneOf(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
