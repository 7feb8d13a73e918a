package io.stormtune.packing;

import io.stormtune.packing.Graph.Node;
import io.stormtune.packing.Graph.Style;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;

/** Emits a fixed list of messages in bursts, with gaps between them. */
final class GeneratedSpout extends BaseRichSpout {
  static final int MESSAGES = 600;

  /** Not serializable, since Storm lets a message id be any object. */
  private record Id(String message, boolean replay) {}

  private final Graph graph;
  private final Node node;
  private transient GeneratedTask task;
  private transient SpoutOutputCollector collector;
  private transient Thread thread;
  private transient SplittableRandom pace;
  private transient Queue<Id> unsent;
  private int pending;

  GeneratedSpout(Graph graph, Node node) {
    this.graph = graph;
    this.node = node;
  }

  @Override
  public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector out) {
    task = new GeneratedTask(graph, node, config, context);
    collector = out;
    thread = Thread.currentThread();
    pace = new SplittableRandom(task.name.hashCode());
    unsent = new ArrayDeque<>();
    for (int n = 0; n < MESSAGES; n++) {
      unsent.add(new Id(task.name + "." + n, false));
    }
    task.journal.addWork(MESSAGES);
    task.journal.prepared();
  }

  @Override
  public void nextTuple() {
    if (!task.journal.isPrepared() || pace.nextInt(100) == 0) {
      return;
    }
    // Storm holds an executor to the sum of its tasks' limits.
    int limit = Graph.SMALL_PENDING_LIMIT * node.tasks() / node.executors();
    if (node.style() == Style.SPOUT_WITH_A_LIMIT && pending >= limit) {
      task.journal.fault(task.name + " was asked for more with " + pending + " pending");
    }
    for (int burst = pace.nextInt(10) == 0 ? 20 : 1; burst > 0 && !unsent.isEmpty(); burst--) {
      emit(unsent.remove());
      task.journal.addWork(-1);
    }
  }

  @Override
  public void ack(Object id) {
    settled((Id) id, true);
  }

  @Override
  public void fail(Object id) {
    Id failed = (Id) id;
    if (node.style() == Style.SPOUT_THAT_REPLAYS && !failed.replay()) {
      task.journal.addWork(1);
      unsent.add(new Id(failed.message() + "again", true));
    }
    settled(failed, false);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    Graph.declareStreams(declarer);
  }

  private void emit(Id message) {
    SplittableRandom random = new SplittableRandom(message.message().hashCode());
    boolean tracked =
        node.style() != Style.SPOUT_WITHOUT_IDS
            && (node.style() != Style.SPOUT_WITH_SOME_IDS || random.nextBoolean());
    Id id = tracked ? message : null;
    if (tracked) {
      pending++;
      task.journal.emittedWithId();
    }
    String stream = task.pickStream(random);
    List<Object> values =
        new Item(random.nextLong(), 0, tracked ? message.message() : "").values(stream);
    task.send(
        stream,
        values,
        random,
        () -> collector.emit(stream, values, id),
        target -> collector.emitDirect(target, stream, values, id));
  }

  private void settled(Id id, boolean ack) {
    if (Thread.currentThread() != thread || !id.message().startsWith(task.name + ".")) {
      task.journal.fault(id + " came to " + task.name + " on " + Thread.currentThread());
    }
    pending--;
    task.journal.settled(id.message(), ack);
  }
}
