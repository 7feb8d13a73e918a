package io.stormtune.benchmarks.packing;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** An input that repeats, the bolts that work on it, and the counts that they must arrive at. */
interface Workload {
  String SPOUT = "input";

  /** Of each spout and bolt, unless the workload says otherwise; Flink's parallelism too. */
  int TASKS = 2;

  String title();

  Fields fields();

  /** Returns the number of messages after which the input starts again. */
  int length();

  /** Returns a new list with the values of one message. */
  List<Object> message(int position);

  /** Adds the bolts, which read from {@link #SPOUT} and count in the trial. */
  void addBolts(TopologyBuilder builder, Trial trial);

  /** Names each key whose count the message must raise, once for each time. */
  void expect(int position, Consumer<String> key);

  /** Returns the same job with a folding pipeline in place of the sink, if it has a sink. */
  default Optional<Workload> withPipeline() {
    return Optional.empty();
  }

  /** Returns what the bolts have counted. */
  default Map<String, Long> counted(Trial trial) {
    return trial.counted();
  }
}
