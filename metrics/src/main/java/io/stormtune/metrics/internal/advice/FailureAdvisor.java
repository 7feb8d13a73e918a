package io.stormtune.metrics.internal.advice;

import static io.stormtune.metrics.internal.advice.Wording.count;
import static io.stormtune.metrics.internal.advice.Wording.percent;
import static io.stormtune.metrics.internal.advice.Wording.time;

import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a bolt whose tuples come to nothing, however short its queues are. */
final class FailureAdvisor {
  private static final double BAD_SHARE = 0.05;
  private static final long PASSING_FAULT_MICROS = 1_000_000;
  private static final long LONG_SILENCE_MICROS = 10_000_000;

  private final BoltView bolt;
  private final double patienceMicros;

  FailureAdvisor(BoltView bolt, int timeoutSeconds) {
    this.bolt = bolt;
    this.patienceMicros = Math.max((double) LONG_SILENCE_MICROS, timeoutSeconds * 1e6 / 2);
  }

  /** Returns whether the bad tuples are more than the odd one that any stream has. */
  static boolean areTooMany(long bad, long good) {
    return good == 0 ? bad >= 3 : bad >= 10 && bad >= BAD_SHARE * (bad + good);
  }

  Optional<Advice> advise() {
    return storeDown()
        .or(() -> rejections(outcomes()))
        .or(() -> failures(outcomes()))
        .or(this::duplicates)
        .or(this::stuckCall);
  }

  /** Returns the shortest span that has outcomes enough to judge. */
  private Figures.Bolt outcomes() {
    return Stream.of(bolt.latest(), bolt.sustained())
        .filter(span -> span.acked() + span.failed() >= 20)
        .findFirst()
        .orElse(bolt.whole());
  }

  private Optional<Advice> storeDown() {
    Figures.Store store = bolt.latest().store();
    if (store == null) {
      return Optional.empty();
    }
    String evidence;
    if (store.failingTasks() > 0
        && (store.waitingMicros() >= PASSING_FAULT_MICROS || store.stored() == 0)) {
      evidence =
          store.failingTasks()
              + " of "
              + count(bolt.whole().tasks(), "task")
              + " cannot use "
              + Wording.printable(store.name())
              + "."
              + lastError(store.lastError());
    } else if (store.waitingMicros()
        >= Math.max(patienceMicros, 3.0 * bolt.whole().timeToAck().max())) {
      evidence =
          "A batch has waited "
              + time(store.waitingMicros())
              + " for an answer from "
              + Wording.printable(store.name())
              + ".";
    } else {
      return Optional.empty();
    }
    return bolt.found(
        Cause.STORE_DOWN,
        evidence,
        "Bring the store back, or mend the way to it. The bolt goes on trying, so the topology needs no restart.");
  }

  private Optional<Advice> rejections(Figures.Bolt span) {
    Figures.Store store = span.store();
    if (store == null) {
      return Optional.empty();
    }
    // After a long run of rejections, the bolt fails the rejected tuples slowly. A short span may
    // then have those failures or dead letters, and no new rejection.
    long rejected =
        store.rejected() > 0 || store.stored() > 0
            ? store.rejected()
            : Math.max(store.deadLetters(), span.failed());
    if (!areTooMany(rejected, store.stored())) {
      return Optional.empty();
    }
    String share = shareOf(rejected, store.stored(), "tuple");
    String destination = " on the way to " + Wording.printable(store.name()) + ".";
    if (store.deadLetters() > span.failed()) {
      return bolt.found(
          Cause.DEAD_LETTERS,
          share + " became dead letters" + destination + lastError(store.lastError()),
          "Fix what the error names, then feed the dead letters back. Their messages were acked, so the source will not replay them.");
    }
    return bolt.found(
        Cause.WRITES_REFUSED,
        share + " were rejected" + destination + lastError(store.lastError()),
        "Fix what the error names, in the store or in the writer. These tuples are failed, and a replay meets the same error.");
  }

  private Optional<Advice> failures(Figures.Bolt span) {
    if (!areTooMany(span.failed(), span.acked())) {
      return Optional.empty();
    }
    Figures.Store store = span.store();
    String error =
        store == null || store.lastError() == null ? bolt.whole().lastError() : store.lastError();
    return bolt.found(
        Cause.TUPLES_FAIL,
        "It failed " + shareOf(span.failed(), span.acked(), "tuple") + "." + lastError(error),
        error == null
            ? "Look in its worker's log for the reason. What it passes to reportError will show here."
            : "Fix what the error names.");
  }

  /** A restart replays a few seconds of input, so this takes the longer span. */
  private Optional<Advice> duplicates() {
    Figures.Store store = bolt.sustained().store();
    if (store == null || store.duplicates() < Math.max(20, 0.9 * store.stored())) {
      return Optional.empty();
    }
    return bolt.found(
        Cause.DUPLICATES,
        shareOf(store.duplicates(), store.stored() - store.duplicates(), "tuple")
            + " were acked unwritten, because "
            + Wording.printable(store.name())
            + " has seen their ids.",
        "If the source is being read again on purpose, this will pass. If not, new messages reuse old ids and their writes are lost: check the id fields.");
  }

  private Optional<Advice> stuckCall() {
    Figures.Standstill call = bolt.latest().stuck();
    Figures.Store store = bolt.latest().store();
    long longest = bolt.whole().service().max();
    if (call == null
        || call.micros() < Math.max(patienceMicros, 3.0 * longest)
        || (store != null && store.waitingMicros() > 0)) {
      return Optional.empty();
    }
    return bolt.found(
        Cause.STUCK_CALL,
        Wording.task(call)
            + " has been in one call of execute for "
            + time(call.micros())
            + Wording.place(call)
            + ".",
        "Find what the call waits for, and give it a time limit. A restart of that worker frees the task.");
  }

  static String shareOf(long bad, long good, String noun) {
    return Wording.whole(bad)
        + " of "
        + count(bad + good, noun)
        + " ("
        + percent((double) bad / (double) (bad + good))
        + ")";
  }

  private static String lastError(@Nullable String error) {
    return error == null ? "" : " The last error was: " + Wording.printable(error);
  }
}
