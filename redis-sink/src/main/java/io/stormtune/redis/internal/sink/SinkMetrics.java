package io.stormtune.redis.internal.sink;

import com.codahale.metrics.Counter;
import org.apache.storm.task.TopologyContext;

/** The metrics that the sink has beyond those of any batching bolt. */
public final class SinkMetrics {
  /** The weight that the batches so far keep when one more is written. */
  private static final double DECAY = 0.95;

  public final Counter duplicates;
  private double tuples;
  private double commands;
  private volatile double tuplesPerCommand;

  public SinkMetrics(TopologyContext context) {
    duplicates = context.registerCounter("duplicates");
    context.registerGauge("tuples-per-command", () -> tuplesPerCommand);
  }

  public void wrote(int batchTuples, int batchCommands) {
    tuples = DECAY * tuples + batchTuples;
    commands = DECAY * commands + batchCommands;
    if (batchCommands > 0) {
      tuplesPerCommand = tuples / commands;
    }
  }
}
