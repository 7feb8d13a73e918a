package io.stormtune.metrics;

import io.stormtune.internal.ledger.StoreStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import org.apache.storm.tuple.Tuple;

/** One task of a batching bolt with its store: one batch fills while another is written. */
final class SimulatedStore implements Consumer<Tuple> {
  static final String NAME = "Redis at cache-1:6379";
  static final String REFUSAL = "WRONGTYPE Operation against a key holding the wrong kind of value";
  static final String OUTAGE = "Connection refused";

  /** What the store does with a batch while the scene is broken. */
  enum Fault {
    NONE,
    DOWN,
    FROZEN,
    REFUSES,
    DEAD_LETTERS,
    DUPLICATES
  }

  private final Actors.Stage stage;
  private final DoubleUnaryOperator millisForBatch;
  private final int mostTuples;
  private final Fault fault;
  private final double badShare;
  private final List<Tuple> filling = new ArrayList<>();
  private boolean writing;
  private boolean failing;
  private long writingSince;
  private long busyNanos;
  private long stored;
  private long duplicates;
  private long rejected;
  private long deadLetters;
  private String lastError;

  private SimulatedStore(
      Actors.Stage stage,
      DoubleUnaryOperator millisForBatch,
      int mostTuples,
      Fault fault,
      double badShare) {
    this.stage = stage;
    this.millisForBatch = millisForBatch;
    this.mostTuples = mostTuples;
    this.fault = fault;
    this.badShare = badShare;
    StoreStatus.publish(stage.executor().task.context, this::status);
    flushOnTime();
  }

  /** Returns a quick store that has the fault for a share of the tuples. */
  static Actors.Role with(Fault fault, double badShare) {
    return stage -> new SimulatedStore(stage, tuples -> 2, Integer.MAX_VALUE, fault, badShare);
  }

  /** With a limit on its batches, {@code execute} blocks, so the bolt must have only one task. */
  static Actors.Role of(DoubleUnaryOperator millisForBatch, int mostTuples, Fault fault) {
    return stage -> new SimulatedStore(stage, millisForBatch, mostTuples, fault, 1);
  }

  @Override
  public void accept(Tuple tuple) {
    stage.executor().spend(0.01);
    if (filling.size() >= mostTuples) {
      stage.executor().blockWhile(() -> filling.size() >= mostTuples);
    }
    filling.add(tuple);
  }

  private void flushOnTime() {
    flush();
    stage.later(100, this::flushOnTime);
  }

  private void flush() {
    if (!writing && !filling.isEmpty()) {
      List<Tuple> batch = List.copyOf(filling);
      filling.clear();
      writing = true;
      writingSince = stage.scene().now();
      stage.later(millisForBatch.applyAsDouble(batch.size()), () -> answer(batch));
    }
  }

  private void answer(List<Tuple> batch) {
    Fault now = stage.scene().isBroken() ? fault : Fault.NONE;
    failing = now == Fault.DOWN;
    if (now == Fault.DOWN || now == Fault.FROZEN) {
      lastError = failing ? OUTAGE : lastError;
      stage.later(200, () -> answer(batch));
      return;
    }
    batch.forEach(
        tuple -> settle(tuple, stage.scene().random.nextDouble() < badShare ? now : Fault.NONE));
    writing = false;
    busyNanos += stage.scene().now() - writingSince;
    if (filling.size() >= 10) {
      flush();
    }
  }

  private void settle(Tuple tuple, Fault outcome) {
    boolean bad = outcome == Fault.REFUSES || outcome == Fault.DEAD_LETTERS;
    lastError = bad ? REFUSAL : lastError;
    rejected += bad ? 1 : 0;
    stored += bad ? 0 : 1;
    duplicates += outcome == Fault.DUPLICATES ? 1 : 0;
    deadLetters += outcome == Fault.DEAD_LETTERS ? 1 : 0;
    if (outcome == Fault.REFUSES) {
      stage.out().fail(tuple);
    } else {
      stage.out().ack(tuple);
    }
  }

  private StoreStatus status() {
    long waiting = writing ? stage.scene().now() - writingSince : 0;
    return new StoreStatus(
        NAME,
        waiting,
        busyNanos + waiting,
        failing,
        stored,
        duplicates,
        rejected,
        deadLetters,
        lastError);
  }
}
