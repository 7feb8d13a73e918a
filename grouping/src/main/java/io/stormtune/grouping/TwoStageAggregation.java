package io.stormtune.grouping;

import io.stormtune.batch.BatchLimits;
import io.stormtune.batch.BatchingBuilder;
import io.stormtune.grouping.Stage.Output;
import io.stormtune.internal.plan.Serialization;
import java.io.Serializable;
import java.util.Objects;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a running result for each key, with the work spread evenly however hot some keys are.
 *
 * <pre>{@code
 * TwoStageAggregation.count().by("page").tasks(16, 2).addTo(builder, "views", "events");
 * builder.setBolt("show", new ShowBolt()).fieldsGrouping("views", new Fields("page"));
 * }</pre>
 *
 * <p>This declares two bolts. {@code views-partial} reads {@code events} through a {@link
 * SkewAwareGrouping}, and folds each batch into one partial result a key. {@code views} merges
 * those by key, and emits the key's fields and its total so far whenever that has taken in more.
 *
 * <p>Delivery is at least once. A tuple is acked once it is merged, and counts twice only if
 * another part of the topology has its message replayed after that. A consumer that fails a total
 * changes nothing: each key's newest total is sent a few more times, so consumers must replace the
 * one before it. Totals are held in the heap, up to {@link #maxKeys a limit}, and start again when
 * their worker does; {@link #increments} leaves them to a store. A tuple that makes a function
 * throw goes to the stage's {@code dead-letters} stream, or is failed if no bolt subscribes to
 * that.
 *
 * <p>The inherited settings bound the batches of partial results. This builder is not thread-safe.
 */
public final class TwoStageAggregation extends BatchingBuilder<TwoStageAggregation> {
  private final Stage<?> partial;
  private int partialTasks = 4;
  private int mergingTasks = 1;
  private Output output = Output.TOTAL;
  private @Nullable Integer maxKeys;

  private TwoStageAggregation(Stage<?> partial) {
    this.partial = partial;
  }

  /** Counts tuples, as a {@code Long} in the field {@code count}. */
  public static Unkeyed count() {
    return of("count", tuple -> 1L, Long::sum);
  }

  /**
   * Adds up a field, in the field {@code sum}. Whole numbers give a {@code Long}, floating-point
   * ones a {@code Double}, and {@code BigDecimal}s or {@code BigInteger}s a {@code BigDecimal}.
   */
  public static Unkeyed sum(String field) {
    Objects.requireNonNull(field, "field must not be null");
    return of("sum", tuple -> Sums.term(tuple, field), Sums::add);
  }

  /**
   * Aggregates with your own functions. Storm must be able to send a {@code V} between workers.
   *
   * @param resultField the name of the output field that holds the result
   */
  public static <V> Unkeyed of(String resultField, Extractor<V> extractor, Merger<V> merger) {
    Objects.requireNonNull(resultField, "resultField must not be null");
    Objects.requireNonNull(extractor, "extractor must not be null");
    Objects.requireNonNull(merger, "merger must not be null");
    Serialization.requireSerializable(extractor, "the extractor");
    Serialization.requireSerializable(merger, "the merger");
    return keyFields -> {
      KeyFields key = KeyFields.of(keyFields);
      if (key.names().contains(resultField)) {
        throw new IllegalArgumentException(
            "'%s' cannot name both a field of the key and the result".formatted(resultField));
      }
      return new TwoStageAggregation(
          new Stage<>(key, resultField, extractor, merger, Output.PARTIAL));
    };
  }

  /** Sets the parallelism of the two bolts. The defaults are 4 and 1. */
  public TwoStageAggregation tasks(int partial, int merging) {
    if (partial < 1 || merging < 1) {
      throw new IllegalArgumentException(
          "tasks must be at least 1 for each stage, but were " + partial + " and " + merging);
    }
    partialTasks = partial;
    mergingTasks = merging;
    return this;
  }

  /**
   * Limits the totals that each merging task keeps. Tuples with further keys are rejected. By
   * default, the totals in a worker may take a third of its heap, as estimated from each key and
   * its first result.
   */
  public TwoStageAggregation maxKeys(int keys) {
    if (keys < 1) {
      throw new IllegalArgumentException("maxKeys must be at least 1, but was " + keys);
    }
    maxKeys = keys;
    return this;
  }

  /**
   * Emits what each batch adds to a key, in place of the key's total. No task then keeps anything,
   * so there may be any number of keys and a restart forgets none: let a store do the adding up.
   * Each increment is anchored to its tuples, so one that is failed has them replayed.
   */
  public TwoStageAggregation increments() {
    output = Output.INCREMENT;
    return this;
  }

  /** Declares the bolts {@code id-partial} and {@code id} behind a source's default stream. */
  public void addTo(TopologyBuilder builder, String id, String source) {
    addTo(builder, id, source, Utils.DEFAULT_STREAM_ID);
  }

  /**
   * Declares the bolts {@code id-partial} and {@code id} behind one of a source's streams.
   *
   * @throws IllegalArgumentException if a setting is wrong or an id is taken
   */
  public void addTo(TopologyBuilder builder, String id, String source, String stream) {
    if (maxKeys != null && output == Output.INCREMENT) {
      throw new IllegalArgumentException("maxKeys is for totals; increments() keeps no keys");
    }
    BatchLimits limits = limits();
    // Merging waits for nothing, and gathers batches only while it is behind.
    BatchLimits eager =
        new BatchLimits(1, limits.flushInterval(), limits.maxBatchSize(), limits.maxBatchBytes());
    String partialId = id + "-partial";
    builder
        .setBolt(id, new FoldingBolt(partial.mergedInto(output), eager, maxKeys), mergingTasks)
        .fieldsGrouping(partialId, new Fields(FoldingBolt.KEY_HASH));
    builder
        .setBolt(partialId, new FoldingBolt(partial, limits, null), partialTasks)
        .customGrouping(source, stream, SkewAwareGrouping.on(new Fields(partial.key().names())));
  }

  /** An aggregation that still needs its key. */
  public interface Unkeyed {
    /** Keeps one result for each key that these fields make up. */
    TwoStageAggregation by(String... keyFields);
  }

  /**
   * Makes the result for a single tuple. It runs on the partial task's executor, so slow work for
   * each tuple belongs here.
   *
   * @param <V> the type of a result
   */
  @FunctionalInterface
  public interface Extractor<V> extends Serializable {
    /** Returns the result, which must not be null. */
    V extract(Tuple tuple);
  }

  /**
   * Combines two results. Neither their order nor the order of the calls may matter. It runs on a
   * thread of the task's own, beside the extractor.
   *
   * @param <V> the type of a result
   */
  @FunctionalInterface
  public interface Merger<V> extends Serializable {
    /**
     * Returns the combined result. If the extractor makes a new object for each tuple, this may
     * change and return {@code first}. It must never change {@code second}.
     */
    V merge(V first, V second);
  }
}
