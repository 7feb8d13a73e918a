package io.stormtune.grouping;

import io.stormtune.batch.Delivery;
import io.stormtune.batch.Destination;
import io.stormtune.grouping.Stage.Output;
import io.stormtune.internal.batch.Timed;
import io.stormtune.internal.ledger.Tracked;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * Folds each batch into one result a key, and keeps nothing itself. It emits the result, anchored
 * to all that went into it, or adds it to the task's {@link Totals}.
 *
 * @param <V> the type of a result
 */
final class Fold<V> implements Destination<Fold.Input<V>>, Timed {
  private final Stage<V> stage;
  private final List<String> keyFields;
  private final int[] keyPositions;
  private final OutputCollector collector;
  private final @Nullable Totals<V> totals;
  private boolean anchoredStream;
  private int lastGroups;

  // Where the key was in the last input. These belong to the executor's thread.
  private @Nullable Fields inputFields;
  private int[] inputPositions = {};

  Fold(Stage<V> stage, OutputCollector collector, @Nullable Totals<V> totals) {
    this.stage = stage;
    this.keyFields = stage.key().names();
    this.keyPositions = IntStream.range(0, keyFields.size()).toArray();
    this.collector = collector;
    this.totals = totals;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  public Input<V> convert(Tuple tuple) {
    V value =
        Objects.requireNonNull(stage.extractor().extract(tuple), "the extractor returned null");
    if (tuple.getFields() != inputFields) {
      inputPositions = keyFields.stream().mapToInt(tuple::fieldIndex).toArray();
      inputFields = tuple.getFields();
    }
    return new Input<>(tuple, GroupKey.of(tuple.getValues(), inputPositions), value);
  }

  @Override
  public void write(List<Delivery<Input<V>>> batch) {
    Map<Object, Group> groups = new LinkedHashMap<>(2 * lastGroups);
    for (Delivery<Input<V>> delivery : batch) {
      try {
        Group group = groups.get(delivery.value().key());
        if (group == null) {
          groups.put(delivery.value().key(), new Group(delivery));
        } else {
          group.add(delivery);
        }
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        delivery.reject(e);
      }
    }
    lastGroups = groups.size();
    groups.forEach(this::settle);
  }

  @Override
  public String storeName() {
    return "the merger";
  }

  @Override
  public OptionalLong nextDue() {
    return totals == null ? OptionalLong.empty() : totals.nextRepeat();
  }

  @Override
  public void runDue(long now) {
    Objects.requireNonNull(totals).repeat(now);
  }

  @Override
  public void close() {
    if (totals != null) {
      totals.close();
    }
  }

  private void settle(Object key, Group group) {
    try {
      emit(key, group);
      group.members.forEach(Delivery::confirm);
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      group.members.forEach(member -> member.reject(e));
    }
  }

  private void emit(Object key, Group group) {
    Tuple first = group.members.get(0).value().tuple();
    Values output = keyOf(first);
    if (totals != null) {
      anchoredStream = anchoredStream || Tracked.isAnchored(first);
      totals.add(key, output, group.result, anchoredStream);
      return;
    }
    List<Tuple> inputs = new ArrayList<>(group.members.size());
    group.members.forEach(member -> inputs.add(member.value().tuple()));
    output.add(group.result);
    if (stage.output() == Output.PARTIAL) {
      output.add(KeyKind.hashOf(output, keyPositions));
    }
    collector.emit(inputs, output);
  }

  private Values keyOf(Tuple tuple) {
    Values key = new Values();
    for (int i = 0; i < keyFields.size(); i++) {
      key.add(tuple.getValueByField(keyFields.get(i)));
    }
    return key;
  }

  /** A tuple, what stands for its key in a map, and what it adds to the result. */
  record Input<V>(Tuple tuple, Object key, V value) {}

  /** The tuples of one key in one batch. */
  private final class Group {
    final List<Delivery<Input<V>>> members = new ArrayList<>(2);
    V result;

    Group(Delivery<Input<V>> first) {
      members.add(first);
      result = first.value().value();
    }

    void add(Delivery<Input<V>> next) {
      result = stage.merge(result, next.value().value());
      members.add(next);
    }
  }
}
