package io.stormtune.benchmarks.packing;

import static io.stormtune.benchmarks.packing.Workload.SPOUT;
import static io.stormtune.benchmarks.packing.Workload.TASKS;

import io.stormtune.benchmarks.packing.Bolts.CountAll;
import io.stormtune.benchmarks.packing.Bolts.Forward;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Workloads whose bolts only pass tuples on. They differ in their shape and in their tuples. */
final class Pipelines {
  private static final int LENGTH = 1 << 14;
  private static final Fields NUMBER = new Fields("n");
  private static final String LAST = "last";

  private Pipelines() {}

  /** Each message arrives once in each of {@code arrivals}, which are ids of last bolts. */
  private record Pipeline(
      String title,
      Fields fields,
      IntFunction<List<Object>> messages,
      List<String> arrivals,
      BiConsumer<TopologyBuilder, Trial> bolts)
      implements Workload {
    @Override
    public int length() {
      return LENGTH;
    }

    @Override
    public List<Object> message(int position) {
      return messages.apply(position);
    }

    @Override
    public void addBolts(TopologyBuilder builder, Trial trial) {
      bolts.accept(builder, trial);
    }

    @Override
    public void expect(int position, Consumer<String> key) {
      arrivals.forEach(key);
    }
  }

  static Workload chain() {
    return chainOf("Three empty bolts", NUMBER, Pipelines::number);
  }

  static Workload wide() {
    int width = 50;
    List<List<Object>> rows =
        IntStream.range(0, LENGTH)
            .mapToObj(row -> IntStream.range(0, width).mapToObj(at -> cell(row, at)).toList())
            .toList();
    return chainOf(
        "Three empty bolts, tuples of 50 fields",
        new Fields(IntStream.range(0, width).mapToObj(column -> "f" + column).toList()),
        position -> new ArrayList<>(rows.get(position)));
  }

  static Workload large() {
    return chainOf(
        "Three empty bolts, tuples of 16 KB",
        new Fields("payload"),
        position -> new Values((Object) new byte[16 << 10]));
  }

  static Workload fanOut() {
    List<String> subscribers = List.of("a", "b", "c", "d");
    List<String> arrivals = new ArrayList<>(subscribers);
    arrivals.addAll(Collections.nCopies(4, "everywhere"));
    return new Pipeline(
        "Fan-out to four bolts, and to all four tasks of a fifth",
        NUMBER,
        Pipelines::number,
        arrivals,
        (builder, trial) -> {
          builder.setBolt("hub", new Forward(NUMBER), TASKS).shuffleGrouping(SPOUT);
          for (String id : subscribers) {
            builder.setBolt(id, new CountAll(trial), TASKS).shuffleGrouping("hub");
          }
          builder.setBolt("everywhere", new CountAll(trial), 4).allGrouping("hub");
        });
  }

  static Workload manyTasks() {
    return new Pipeline(
        "Two bolts of 100 tasks, the second keyed",
        NUMBER,
        Pipelines::number,
        List.of(LAST),
        (builder, trial) -> {
          builder.setBolt("first", new Forward(NUMBER), 100).shuffleGrouping(SPOUT);
          builder.setBolt(LAST, new CountAll(trial), 100).fieldsGrouping("first", NUMBER);
        });
  }

  static Workload python() {
    return new Pipeline(
        "An empty Python bolt, then an empty bolt",
        NUMBER,
        Pipelines::number,
        List.of(LAST),
        (builder, trial) -> {
          builder.setBolt("python", new PythonForward(NUMBER), TASKS).shuffleGrouping(SPOUT);
          builder.setBolt(LAST, new CountAll(trial), TASKS).shuffleGrouping("python");
        });
  }

  private static Workload chainOf(String title, Fields fields, IntFunction<List<Object>> messages) {
    return new Pipeline(
        title,
        fields,
        messages,
        List.of(LAST),
        (builder, trial) -> {
          builder.setBolt("first", new Forward(fields), TASKS).shuffleGrouping(SPOUT);
          builder.setBolt("second", new Forward(fields), TASKS).shuffleGrouping("first");
          builder.setBolt(LAST, new CountAll(trial), TASKS).shuffleGrouping("second");
        });
  }

  private static List<Object> number(int position) {
    return new Values((long) position);
  }

  private static Object cell(int row, int column) {
    return switch (column % 3) {
      case 0 -> Long.valueOf((long) row * column);
      case 1 -> Double.valueOf((double) row / column);
      default -> "value " + (row + column);
    };
  }
}
