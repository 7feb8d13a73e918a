package io.stormtune.grouping;

import io.stormtune.grouping.TwoStageAggregation.Extractor;
import io.stormtune.grouping.TwoStageAggregation.Merger;
import java.io.Serializable;
import java.util.Objects;

/** What one stage of an aggregation computes. */
record Stage<V>(
    KeyFields key, String resultField, Extractor<V> extractor, Merger<V> merger, Output output)
    implements Serializable {

  V merge(V first, V second) {
    return Objects.requireNonNull(merger.merge(first, second), "the merger returned null");
  }

  /** Returns a stage that merges this one's results. */
  @SuppressWarnings("unchecked") // This stage puts nothing else into the field.
  Stage<V> mergedInto(Output merged) {
    String field = resultField;
    return new Stage<>(key, field, tuple -> (V) tuple.getValueByField(field), merger, merged);
  }

  /** What a stage emits for each key of a batch. */
  enum Output {
    /** The batch's result, with the key's hash for the next stage to be grouped on. */
    PARTIAL,
    /** The batch's result. */
    INCREMENT,
    /** The result of all batches so far. */
    TOTAL
  }
}
