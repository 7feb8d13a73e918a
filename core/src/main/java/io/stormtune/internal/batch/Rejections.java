package io.stormtune.internal.batch;

import com.codahale.metrics.Counter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;

/**
 * Ends the tuples that can never be written: as dead letters if anyone listens, else as fails.
 *
 * <p>When tuple after tuple is rejected and none is written, the fault is more likely in the
 * program than in the data, and the whole stream would drain away. So after a long run, rejected
 * tuples wait here and leave in a trickle. The spout's pending limit, or this queue's own, then
 * keeps the backlog in the source. They wait here and not in the batch, so that later tuples are
 * still tried, and the first that is written ends the trickle.
 *
 * <p>It is passive, is told the time, and is used by one thread at a time.
 */
public final class Rejections {
  private static final int LONG_RUN = 1_000;
  private static final int TRICKLE_A_SECOND = 10;
  private static final int MOST_WAITING = 10_000;

  /** Spouts replay at once, so a bad tuple that is failed at once spins. */
  private static final long PAUSE_BEFORE_FAIL = TimeUnit.SECONDS.toNanos(1);

  private final OutputCollector collector;
  private final MessageTimeout timeout;
  private final StoreWatch watch;
  private final Consumer<Tuple> fail;
  private final boolean deadLetters;
  private final Counter rejected;
  private final Deque<Rejected> waiting = new ArrayDeque<>();
  private volatile int size;
  private long bytes;
  private long run;
  private boolean trickling;
  private long nextDrop;

  /** Takes the task's way to fail a tuple. */
  public Rejections(
      TopologyContext context,
      OutputCollector collector,
      MessageTimeout timeout,
      StoreWatch watch,
      Consumer<Tuple> fail) {
    this.collector = collector;
    this.timeout = timeout;
    this.watch = watch;
    this.fail = fail;
    this.deadLetters = context.getThisTargets().containsKey(DeadLetters.STREAM);
    this.rejected = context.registerCounter("rejected");
  }

  /** Takes a tuple, which a later {@link #release} ends. */
  public void add(Tuple tuple, Throwable cause, long tupleBytes, long arrival, long now) {
    rejected.inc();
    watch.rejected(cause);
    long due = deadLetters ? now : now + PAUSE_BEFORE_FAIL;
    waiting.add(new Rejected(tuple, Causes.describe(cause), tupleBytes, arrival, due, ++run));
    size = waiting.size();
    bytes += tupleBytes;
  }

  /** Learns that a tuple was written, so that the program can work. */
  public void wrote() {
    run = 0;
    trickling = false;
  }

  /** Ends the tuples whose time has come, and returns how many. */
  public int release(long now) {
    int released = 0;
    while (!waiting.isEmpty() && now - waiting.element().due() >= 0) {
      Rejected next = waiting.element();
      if (!isSlowed(next)) {
        end(take());
      } else if (timeout.hasPassed(next.tuple(), 2 * (now - next.arrival()))) {
        // Half the timeout is gone. If it ran out, the replay would be a second dead letter.
        fail.accept(take().tuple());
      } else if (mayDrop(next, now)) {
        end(take());
      } else {
        break;
      }
      released++;
    }
    return released;
  }

  /** Ends all that wait, as the task closes. */
  public void releaseAll() {
    while (!waiting.isEmpty()) {
      end(take());
    }
  }

  /** Returns when {@link #release} will next end a tuple. */
  public OptionalLong nextDue() {
    Rejected next = waiting.peek();
    if (next == null) {
      return OptionalLong.empty();
    }
    boolean dropIsLater = trickling && isSlowed(next) && nextDrop - next.due() > 0;
    return OptionalLong.of(dropIsLater ? nextDrop : next.due());
  }

  /** Returns whether the task should take only one new tuple for each that leaves here. */
  public boolean isFull(long mostBytes) {
    return size >= MOST_WAITING || (size > 0 && bytes >= mostBytes);
  }

  /** Returns the number of tuples that wait. Any thread may ask. */
  public int size() {
    return size;
  }

  private boolean isSlowed(Rejected tuple) {
    return run > LONG_RUN && tuple.placeInRun() > LONG_RUN;
  }

  private boolean mayDrop(Rejected next, long now) {
    if (trickling && now - nextDrop < 0) {
      return false;
    }
    if (!trickling) {
      trickling = true;
      watch.slowedDown(
          new IllegalStateException(
              ("More than %d tuples in a row were rejected, and none was written. Until one is, only"
                      + " %d a second are let go, so that the backlog stays in the source. The"
                      + " cause: %s")
                  .formatted(LONG_RUN, TRICKLE_A_SECOND, next.cause())));
    }
    nextDrop = now + TimeUnit.SECONDS.toNanos(1) / TRICKLE_A_SECOND;
    return true;
  }

  private Rejected take() {
    Rejected next = waiting.remove();
    size = waiting.size();
    bytes -= next.bytes();
    return next;
  }

  private void end(Rejected rejection) {
    Tuple tuple = rejection.tuple();
    if (deadLetters && emitDeadLetter(tuple, rejection.cause())) {
      watch.sentDeadLetter();
      collector.ack(tuple);
    } else {
      fail.accept(tuple);
    }
  }

  private boolean emitDeadLetter(Tuple tuple, String cause) {
    try {
      collector.emit(DeadLetters.STREAM, tuple, DeadLetters.of(tuple, cause));
      return true;
    } catch (RuntimeException e) {
      // A value that has never left its worker may be one that Kryo cannot serialize.
      watch.troubled(e);
      return false;
    }
  }

  private record Rejected(
      Tuple tuple, String cause, long bytes, long arrival, long due, long placeInRun) {}
}
