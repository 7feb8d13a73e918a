package io.stormtune.grouping;

import io.stormtune.batch.BatchLimits;
import io.stormtune.batch.Destination;
import io.stormtune.batch.DestinationBolt;
import io.stormtune.batch.TaskClock;
import io.stormtune.internal.batch.MessageTimeout;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;

/** Runs either stage of a {@link TwoStageAggregation} as a {@link Fold} over batches. */
final class FoldingBolt extends DestinationBolt {
  /**
   * The field by which partial results are grouped. Storm's own hash of the key would send an enum
   * or a negative number to different tasks from different senders.
   */
  static final String KEY_HASH = "stormtune-key-hash";

  private static final long serialVersionUID = 1;

  private final Stage<?> stage;
  private final @Nullable Integer maxKeys;

  FoldingBolt(Stage<?> stage, BatchLimits limits, @Nullable Integer maxKeys) {
    super(limits);
    this.stage = stage;
    this.maxKeys = maxKeys;
  }

  @Override
  protected Destination<?> open(
      Map<String, Object> config,
      TopologyContext context,
      OutputCollector collector,
      Consumer<Throwable> errors) {
    return fold(stage, MessageTimeout.in(config), TaskClock.of(context), collector);
  }

  /**
   * Storm's Kryo does not know the class of an exact sum. Storm merges this into the topology's.
   */
  @Override
  public Map<String, Object> getComponentConfiguration() {
    Config config = new Config();
    config.registerSerialization(BigDecimal.class);
    return config;
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    List<String> fields = new ArrayList<>(stage.key().names());
    fields.add(stage.resultField());
    if (stage.output() == Stage.Output.PARTIAL) {
      fields.add(KEY_HASH);
    }
    declarer.declare(new Fields(fields));
    super.declareOutputFields(declarer);
  }

  private <V> Fold<V> fold(
      Stage<V> typed, MessageTimeout timeout, TaskClock clock, OutputCollector collector) {
    Totals<V> totals =
        typed.output() == Stage.Output.TOTAL
            ? new Totals<>(typed, new KeyLimit(maxKeys), timeout, clock, collector)
            : null;
    return new Fold<>(typed, collector, totals);
  }
}
