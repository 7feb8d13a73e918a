package io.stormtune.packing;

import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.tuple.Fields;

/** Every kind of grouping that Storm has. */
enum Routing {
  SHUFFLE(false),
  LOCAL_OR_SHUFFLE(false),
  NONE(false),
  PARTIAL_KEY(false),
  ONE_FIELD(true),
  TWO_FIELDS(true),
  ALL(true),
  GLOBAL(true),
  CUSTOM(true),
  DIRECT(true);

  /** Whether the values alone decide which tasks get a tuple. */
  final boolean repeatable;

  Routing(boolean repeatable) {
    this.repeatable = repeatable;
  }

  void subscribe(BoltDeclarer bolt, String from, String stream) {
    switch (this) {
      case SHUFFLE -> bolt.shuffleGrouping(from, stream);
      case LOCAL_OR_SHUFFLE -> bolt.localOrShuffleGrouping(from, stream);
      case NONE -> bolt.noneGrouping(from, stream);
      case PARTIAL_KEY ->
          bolt.customGrouping(from, stream, new PartialKeyGrouping(new Fields("path")));
      case ONE_FIELD -> bolt.fieldsGrouping(from, stream, new Fields("key"));
      case TWO_FIELDS -> bolt.fieldsGrouping(from, stream, new Fields("hops", "key"));
      case ALL -> bolt.allGrouping(from, stream);
      case GLOBAL -> bolt.globalGrouping(from, stream);
      case CUSTOM -> bolt.customGrouping(from, stream, new UpToTwoTasks());
      case DIRECT -> bolt.directGrouping(from, stream);
    }
  }

  /** Picks no task, one, two, or one twice. */
  private static final class UpToTwoTasks implements CustomStreamGrouping {
    private List<Integer> targets;
    private int pathIndex;

    @Override
    public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> tasks) {
      targets = tasks;
      pathIndex = context.getComponentOutputFields(stream).fieldIndex("path");
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      long path = (Long) values.get(pathIndex);
      return List.of(pick(path >> 8), pick(path >> 16)).subList(0, Math.floorMod(path, 3));
    }

    private int pick(long bits) {
      return targets.get(Math.floorMod(bits, targets.size()));
    }
  }
}
