package io.stormtune.packing;

import static org.apache.storm.utils.Utils.DEFAULT_STREAM_ID;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.stormtune.packing.Graph.Edge;
import io.stormtune.packing.Graph.Node;
import io.stormtune.packing.Journal.Topic;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;

/** What each task of a {@link Graph} does, whatever its style, and how it keeps the journal. */
final class GeneratedTask {
  enum Verdict {
    ACK,
    FAIL,
    FORGET
  }

  private static final int MOST_HOPS = 4;
  private static final long MORE_THAN_ANY_EMIT = 1_000;

  final Journal journal;
  final String name;
  private final Graph graph;
  private final Node node;
  private final TopologyContext context;
  private final List<Edge> outputs;
  private final Object emitLock;

  GeneratedTask(Graph graph, Node node, Map<String, Object> config, TopologyContext context) {
    this.journal = Journal.of(config);
    this.graph = graph;
    this.node = node;
    this.context = context;
    this.name = nameOf(context.getThisTaskId());
    this.outputs = graph.edges().stream().filter(edge -> edge.from().equals(node.id())).toList();
    // An executor's tasks share its groupings, through which one thread at a time may emit.
    if (context.getExecutorData("emitLock") == null) {
      context.setExecutorData("emitLock", new Object());
    }
    this.emitLock = context.getExecutorData("emitLock");
    if (node.hooked()) {
      context.addTaskHook(new RecordingHook(journal, node.id()));
    }
    noteContext();
  }

  /** Picks one of the streams that have a subscriber, or seldom one that has none. */
  String pickStream(SplittableRandom random) {
    return outputs.isEmpty() || random.nextInt(20) == 0
        ? Graph.UNREAD
        : outputs.get(random.nextInt(outputs.size())).stream();
  }

  /** Emits with whichever call suits the stream, and notes where the tuple should arrive. */
  void send(
      String stream,
      List<Object> values,
      SplittableRandom random,
      Supplier<List<Integer>> emit,
      IntConsumer emitDirect) {
    journal.addWork(MORE_THAN_ANY_EMIT);
    synchronized (emitLock) {
      List<Integer> receivers;
      if (stream.equals(Graph.DIRECT)) {
        List<Integer> subscribers =
            subscribers(stream).stream()
                .flatMap(edge -> context.getComponentTasks(edge.to().id()).stream())
                .toList();
        // Storm drops what is sent to a task that does not subscribe.
        int target =
            random.nextInt(20) == 0
                ? context.getThisTaskId()
                : subscribers.get(random.nextInt(subscribers.size()));
        emitDirect.accept(target);
        receivers = subscribers.contains(target) ? List.of(target) : List.of();
      } else {
        receivers = emit.get();
      }
      receivers.forEach(task -> journal.sent(name, nameOf(task), stream, values));
    }
    journal.addWork(-MORE_THAN_ANY_EMIT);
  }

  void arrived(Tuple input) {
    String source = input.getSourceComponent();
    String stream = input.getSourceStreamId();
    journal.received(nameOf(input.getSourceTask()), name, stream, input.getValues());
    boolean repeatable =
        graph.edges().stream()
            .filter(edge -> edge.from().equals(source) && edge.stream().equals(stream))
            .anyMatch(edge -> edge.to().equals(node) && edge.routing().repeatable);
    String from = " got from " + source + "/" + stream + input.getFields();
    journal.note(
        Topic.DELIVERIES, (repeatable ? name : node.id()) + from + Item.show(input.getValues()));
    journal.note(
        Topic.WHETHER_TUPLES_ARE_TRACKED,
        node.id()
            + (Item.of(input).roots().isEmpty() ? " unanchored, " : " anchored, ")
            + (input.getMessageId().getAnchors().isEmpty() ? "untracked" : "tracked"));
  }

  /** Emits the children of an item, and decides what becomes of the tuples that it came in. */
  Verdict work(Item item, List<Tuple> anchors, IOutputCollector collector) {
    SplittableRandom random = item.choicesOf(node.id());
    int children = item.hops() >= MOST_HOPS ? 0 : List.of(0, 1, 1, 1, 2, 3).get(random.nextInt(6));
    for (int child = 0; child < children; child++) {
      String stream = pickStream(random);
      boolean anchored = node.style() == Graph.Style.BASIC || random.nextInt(8) > 0;
      boolean passOn =
          random.nextInt(4) == 0
              && anchored
              && anchors.size() == 1
              && stream.equals(DEFAULT_STREAM_ID)
              && !anchors.get(0).getSourceStreamId().equals(Item.SIDE);
      List<Object> values =
          passOn
              ? anchors.get(0).getValues()
              : new Item(random.nextLong(), item.hops() + 1, anchored ? item.roots() : "")
                  .values(stream);
      List<Tuple> to = anchored ? anchors : child % 2 == 0 ? null : List.of();
      if (random.nextDouble() * fanOut(stream) < 1.5) {
        send(
            stream,
            values,
            random,
            () -> collector.emit(stream, to, values),
            task -> collector.emitDirect(task, stream, to, values));
      }
    }
    int luck = random.nextInt(200);
    if (luck == 5) {
      misuse("an unknown stream", () -> collector.emit("unknown", anchors, List.of()));
      for (Edge edge : outputs) {
        List<Object> values = item.values(edge.stream());
        int target = context.getComponentTasks(edge.to().id()).get(0);
        misuse(
            "the wrong call for " + edge,
            edge.routing() == Routing.DIRECT
                ? () -> collector.emit(edge.stream(), anchors, values)
                : () -> collector.emitDirect(target, edge.stream(), anchors, values));
      }
    }
    return luck < 4 ? Verdict.FAIL : luck == 4 && graph.forgetful() ? Verdict.FORGET : Verdict.ACK;
  }

  /** Notes that the bolt is done with a tuple, which it does by running {@code settle}. */
  void finish(Tuple input, Verdict verdict, Runnable settle) {
    journal.settling(Item.of(input), verdict == Verdict.ACK);
    settle.run();
    journal.addWork(-1);
  }

  private void misuse(String what, Runnable call) {
    synchronized (emitLock) {
      journal.note(Topic.REFUSALS, node.id() + ", " + what + ": " + catchThrowable(call::run));
    }
  }

  private int fanOut(String stream) {
    return subscribers(stream).stream()
        .mapToInt(edge -> edge.routing() == Routing.ALL ? edge.to().tasks() : 1)
        .sum();
  }

  private List<Edge> subscribers(String stream) {
    return outputs.stream().filter(edge -> edge.stream().equals(stream)).toList();
  }

  /** Task ids move when a topology gains a component, so tasks go by their index. */
  private String nameOf(int task) {
    String component = context.getComponentId(task);
    return component + "#" + context.getComponentTasks(component).indexOf(task);
  }

  private void noteContext() {
    Map<String, Object> targets = new TreeMap<>();
    context
        .getThisTargets()
        .forEach((stream, to) -> targets.put(stream, new TreeSet<>(to.keySet())));
    journal.note(Topic.CONTEXTS, name + " has the targets " + targets);
    journal.note(
        Topic.CONTEXTS, name + " reads " + new TreeSet<>(context.getThisSources().keySet()));
    journal.note(
        Topic.CONTEXTS,
        name + " declares " + new TreeMap<>(context.getThisOutputFieldsForStreams()));
  }
}
