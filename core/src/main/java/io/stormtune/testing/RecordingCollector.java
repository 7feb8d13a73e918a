package io.stormtune.testing;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;

/**
 * Records what a bolt does, from any thread, and the first rule that it breaks.
 *
 * <p>A broken rule is kept for the test's thread and not thrown at the bolt, which might catch it
 * or be on a thread that nobody watches.
 */
final class RecordingCollector implements IOutputCollector {
  private enum State {
    PENDING,
    ACKED,
    FAILED
  }

  private final TopologyContext context;
  private final EmitRules rules;
  private final Duration patience;
  private final List<Tuple> sent = new ArrayList<>();
  // By message id, as Storm does, so that a copy of a tuple stands for the original.
  private final IdentityHashMap<MessageId, State> states = new IdentityHashMap<>();
  private final List<Tuple> acked = new ArrayList<>();
  private final List<Tuple> failed = new ArrayList<>();
  private final List<Emit> emitted = new ArrayList<>();
  private final List<Throwable> errors = new ArrayList<>();
  private @Nullable Throwable violation;

  RecordingCollector(TopologyContext context, Duration patience) {
    this.patience = patience;
    this.context = context;
    this.rules = new EmitRules(context);
  }

  synchronized void expect(Tuple input) {
    sent.add(input);
    states.put(input.getMessageId(), State.PENDING);
  }

  @Override
  public List<Integer> emit(
      String stream, @Nullable Collection<Tuple> anchors, List<Object> values) {
    record(stream, anchors, values, OptionalInt.empty());
    return context.getThisTargets().getOrDefault(stream, Map.of()).keySet().stream()
        .flatMap(subscriber -> context.getComponentTasks(subscriber).stream())
        .toList();
  }

  @Override
  public void emitDirect(
      int task, String stream, @Nullable Collection<Tuple> anchors, List<Object> values) {
    record(stream, anchors, values, OptionalInt.of(task));
  }

  @Override
  public void ack(Tuple input) {
    settle(input, State.ACKED, acked);
  }

  @Override
  public void fail(Tuple input) {
    settle(input, State.FAILED, failed);
  }

  @Override
  public synchronized void reportError(@Nullable Throwable error) {
    if (error == null) {
      broke("reported null as an error");
      return;
    }
    errors.add(error);
    notifyAll();
  }

  /** There is no spout here whose timeout could be put off. */
  @Override
  public void resetTimeout(Tuple input) {}

  /** Nothing is held back here. */
  @Override
  public void flush() {}

  synchronized List<Tuple> acked() {
    return snapshot(acked);
  }

  synchronized List<Tuple> failed() {
    return snapshot(failed);
  }

  synchronized List<Emit> emitted() {
    return snapshot(emitted);
  }

  synchronized List<Throwable> errors() {
    return snapshot(errors);
  }

  synchronized List<Tuple> pending() {
    checkRules();
    return sent.stream().filter(t -> states.get(t.getMessageId()) == State.PENDING).toList();
  }

  List<Tuple> awaitAcked(int count) {
    return awaitSize(acked, count, "acks");
  }

  List<Tuple> awaitFailed(int count) {
    return awaitSize(failed, count, "fails");
  }

  List<Emit> awaitEmitted(int count) {
    return awaitSize(emitted, count, "emits");
  }

  List<Throwable> awaitErrors(int count) {
    return awaitSize(errors, count, "reported errors");
  }

  void awaitSettled() {
    await("every tuple to be acked or failed", () -> acked.size() + failed.size() == sent.size());
  }

  synchronized void checkRules() {
    if (violation != null) {
      throw new AssertionError("the bolt " + violation.getMessage(), violation);
    }
  }

  private synchronized <T> List<T> awaitSize(List<T> log, int count, String what) {
    await(count + " " + what, () -> log.size() >= count);
    return snapshot(log);
  }

  private synchronized void await(String what, BooleanSupplier done) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (violation == null && !done.getAsBoolean()) {
      long remaining = deadline - System.nanoTime();
      if (remaining <= 0) {
        throw gaveUp(what);
      }
      try {
        NANOSECONDS.timedWait(this, remaining);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AssertionError("interrupted while waiting for " + what, e);
      }
    }
    checkRules();
  }

  private AssertionError gaveUp(String what) {
    return new AssertionError(
        ("waited %d ms for %s, but of %d tuples %d were acked and %d failed, with %d emits and %d"
                + " errors. If the bolt waits for a tick or a flush interval, call advance() first")
            .formatted(
                patience.toMillis(),
                what,
                sent.size(),
                acked.size(),
                failed.size(),
                emitted.size(),
                errors.size()),
        errors.isEmpty() ? null : errors.getLast());
  }

  private synchronized void record(
      String stream, @Nullable Collection<Tuple> anchors, List<Object> values, OptionalInt task) {
    String refusal = rules.refusal(stream, anchors, values, task.isPresent());
    if (refusal != null) {
      broke(refusal);
      return;
    }
    List<Tuple> inputs = anchors == null ? List.of() : List.copyOf(anchors);
    for (Tuple anchor : inputs) {
      if (stateOf(anchor) == State.ACKED) {
        broke("anchored to " + anchor.getValues() + " after acking it; emit first, then ack");
      }
    }
    emitted.add(
        new Emit(stream, Collections.unmodifiableList(new ArrayList<>(values)), inputs, task));
    notifyAll();
  }

  private synchronized void settle(Tuple input, State outcome, List<Tuple> log) {
    State state = stateOf(input);
    if (state == State.PENDING) {
      states.put(input.getMessageId(), outcome);
      log.add(input);
      notifyAll();
    } else if (state != null) {
      broke(
          "%s %s, which it had already %s"
              .formatted(verb(outcome), input.getValues(), verb(state)));
    }
  }

  /** Returns null for a tuple that is not tracked, which only a tick may be. */
  private @Nullable State stateOf(Tuple input) {
    if (!(input instanceof TupleImpl)) {
      broke("gave the collector " + input + ", but Storm takes only the tuples that it delivered");
      return null;
    }
    State state = states.get(input.getMessageId());
    if (state == null && !TupleUtils.isTick(input)) {
      broke("gave the collector " + input.getValues() + ", which it was never sent");
    }
    return state;
  }

  private synchronized void broke(String rule) {
    if (violation == null) {
      violation = new IllegalStateException(rule);
    }
    notifyAll();
  }

  private <T> List<T> snapshot(List<T> log) {
    checkRules();
    return List.copyOf(log);
  }

  private static String verb(State outcome) {
    return outcome == State.ACKED ? "acked" : "failed";
  }
}
