package io.stormtune.metrics;

import static io.stormtune.metrics.SimulatedWorker.SECOND;

import io.stormtune.metrics.Actors.WindowedBolt;
import io.stormtune.metrics.SimulatedStore.Fault;
import io.stormtune.metrics.internal.advice.Cause;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.apache.storm.topology.base.BaseWindowedBolt;

/**
 * A fault, or something awkward that is none, to put in a {@link Scene}.
 *
 * @param cause what the report must name first, or null if it must raise no alarm
 * @param words what it must say of that
 */
record Plant(String name, Cause cause, String subject, String words, Consumer<Scene> setUp) {
  static final List<Plant> FAILURES = failures();
  static final List<Plant> BOTTLENECKS =
      Stream.of(queues(), unevenWork(), heldWork()).flatMap(List::stream).toList();
  static final List<Plant> HEALTHY =
      Stream.concat(awkwardInput().stream(), awkwardBolts().stream()).toList();

  Scene scene(long seed) {
    Scene scene = new Scene(seed + name.hashCode());
    setUp.accept(scene);
    return scene;
  }

  @Override
  public String toString() {
    return name;
  }

  private static List<Plant> failures() {
    return List.of(
        fault(
            "a store that is down",
            Cause.STORE_DOWN,
            SimulatedStore.NAME + ". The last error was: " + SimulatedStore.OUTAGE,
            s -> s.role = SimulatedStore.with(Fault.DOWN, 1)),
        fault(
            "a store that is down until execute blocks",
            Cause.STORE_DOWN,
            SimulatedStore.OUTAGE,
            s -> {
              s.size = 1;
              s.role = SimulatedStore.of(tuples -> 2, 100, Fault.DOWN);
            }),
        fault(
            "a store that only one task cannot reach",
            Cause.STORE_DOWN,
            "1 of ",
            s ->
                s.role =
                    stage ->
                        SimulatedStore.with(stage.index() == 1 ? Fault.DOWN : Fault.NONE, 1)
                            .on(stage)),
        fault(
            "every write refused",
            Cause.WRITES_REFUSED,
            SimulatedStore.REFUSAL,
            s -> s.role = SimulatedStore.with(Fault.REFUSES, 1)),
        fault(
            "a fifth of the writes refused",
            Cause.WRITES_REFUSED,
            SimulatedStore.NAME,
            s -> s.role = SimulatedStore.with(Fault.REFUSES, 0.2)),
        fault(
            "every tuple a dead letter",
            Cause.DEAD_LETTERS,
            SimulatedStore.REFUSAL,
            s -> s.role = SimulatedStore.with(Fault.DEAD_LETTERS, 1)),
        fault(
            "a bolt that fails its tuples",
            Cause.TUPLES_FAIL,
            "no such account",
            s ->
                s.role =
                    stage ->
                        tuple -> {
                          if (s.isBroken()) {
                            stage.out().reportError(new IllegalStateException("no such account"));
                            stage.out().fail(tuple);
                          } else {
                            stage.pass(tuple);
                          }
                        }));
  }

  /** These show only over time: what is slow looks like a burst at first. */
  private static List<Plant> queues() {
    return List.of(
        fault(
            "work that has grown",
            Cause.TOO_FEW_TASKS,
            "Submit it again",
            s -> s.role = Actors.works(s.millisFor(0.4, 1.3))),
        fault(
            "input that has tripled",
            Cause.TOO_FEW_TASKS,
            "Submit it again",
            s -> {
              s.grouping = work -> work.shuffleGrouping("source");
              s.input = seconds -> seconds * SECOND > s.onset ? 3 : 1;
              s.role = Actors.works(s.millisFor(0.4, 0.4));
            }),
        fault(
            "an overload behind a pending limit",
            Cause.TOO_FEW_TASKS,
            "held back",
            s -> {
              s.conf.setMaxSpoutPending(500);
              s.role = Actors.works(s.millisFor(0.4, 2));
            }),
        fault(
            "an overload with no message ids",
            Cause.TOO_FEW_TASKS,
            "Submit it again",
            s -> {
              s.messageIds = false;
              s.role = Actors.works(s.millisFor(0.4, 1.5));
            }),
        fault(
            "a global count that is overloaded",
            Cause.TOO_FEW_TASKS,
            "keep its grouping",
            s -> {
              s.size = 1;
              s.grouping = work -> work.globalGrouping("source");
              s.role = Actors.works(s.millisFor(0.4, 1.4));
            }));
  }

  private static List<Plant> unevenWork() {
    return List.of(
        fault(
            "a hot key",
            Cause.HOT_KEY,
            "may keep state by key",
            s -> {
              s.hotShare = () -> s.isBroken() ? 0.8 : 0;
              s.role = Actors.works(s.millisFor(0.45, 0.45));
            }),
        fault(
            "one slow task",
            Cause.SLOW_TASK,
            "where the others take",
            s ->
                s.role =
                    stage ->
                        Actors.works(s.millisFor(0.3, stage.index() == 1 ? 1.3 : 0.3)).on(stage)),
        fault(
            "a few long calls",
            Cause.STALLS,
            "calls took",
            s ->
                s.role =
                    Actors.works(() ->
                        s.isBroken() && s.random.nextDouble() < s.size * 0.15 / s.rate
                            ? 1_500
                            : 1)),
        fault(
            "a call that never returns",
            Cause.STUCK_CALL,
            "in one call of execute",
            s ->
                s.role =
                    stage ->
                        tuple -> {
                          stage.executor().blockWhile(() -> stage.index() == 0 && s.isBroken());
                          stage.pass(tuple);
                        }),
        fault(
            "half of the time in ticks",
            Cause.SLOW_TICK,
            "Each tick takes",
            s -> {
              s.tickSeconds = 3;
              s.role = Actors.ticks(() -> s.isBroken() ? 1_500 : 10);
            }),
        new Plant(
            "a source that hangs",
            Cause.SOURCE_UNREAD,
            "source",
            "nextTuple has not returned",
            s -> s.sourceHangs = true),
        new Plant(
            "a pending limit that has become too low",
            Cause.PENDING_LIMIT,
            "source",
            "topology.max.spout.pending",
            s -> {
              s.conf.setMaxSpoutPending((int) (s.rate / 5));
              s.role = Actors.pool(1_000, () -> s.isBroken() ? 500 : 20);
            }));
  }

  private static List<Plant> heldWork() {
    return List.of(
        fault(
            "every tuple a duplicate",
            Cause.DUPLICATES,
            "acked unwritten",
            s -> s.role = SimulatedStore.with(Fault.DUPLICATES, 1)),
        fault(
            "a store that does not answer",
            Cause.STORE_DOWN,
            "for an answer from",
            s -> s.role = SimulatedStore.with(Fault.FROZEN, 1)),
        fault(
            "a store that takes half of the input",
            Cause.SLOW_STORE,
            "The bottleneck is " + SimulatedStore.NAME,
            s -> {
              s.size = 1;
              s.role =
                  SimulatedStore.of(
                      tuples -> tuples * s.millisFor(s.isBroken() ? 2 : 0.2),
                      (int) (5 * s.rate),
                      Fault.NONE);
            }),
        fault(
            "a slow store behind a pending limit",
            Cause.SLOW_STORE,
            "waits at its pending limit",
            s -> {
              s.conf.setMaxSpoutPending(300);
              s.role =
                  SimulatedStore.of(
                      tuples -> tuples * s.millisFor(s.isBroken() ? 2 : 0.2),
                      Integer.MAX_VALUE,
                      Fault.NONE);
            }),
        fault(
            "a pool that falls behind",
            Cause.HELD_WORK,
            "more threads",
            s -> s.role = Actors.pool(10, () -> 10 * s.millisFor(s.isBroken() ? 1.4 : 0.4))),
        fault(
            "a filter that does not ack",
            Cause.MISSING_ACKS,
            "Ack or fail every tuple",
            s -> {
              s.conf.setMessageTimeoutSecs(15);
              s.role =
                  stage ->
                      tuple -> {
                        if (!s.isBroken() || s.random.nextBoolean()) {
                          stage.pass(tuple);
                        }
                      };
            }),
        fault(
            "a window whose work takes 120% of the time",
            Cause.SLOW_WINDOW, "one is due every 2.0 s", s -> window(s, 2, s.millisFor(0.3, 1.2))),
        fault(
            "a hot key in a window",
            Cause.HOT_KEY,
            "The window stays in this bolt",
            s -> {
              s.hotShare = () -> s.isBroken() ? 0.8 : 0;
              window(s, 2, s.millisFor(0.45, 0.45));
            }),
        fault(
            "one window over all keys that falls behind",
            Cause.SLOW_WINDOW,
            "keep its grouping",
            s -> {
              s.size = 1;
              s.grouping = work -> work.shuffleGrouping("source");
              window(s, 2, s.millisFor(0.3, 1.2));
            }));
  }

  private static List<Plant> awkwardInput() {
    return List.of(
        healthy("no input", s -> s.input = seconds -> 0),
        healthy("a tuple every few seconds", s -> s.input = seconds -> 0.3 / s.rate),
        healthy("input that stops", s -> s.input = seconds -> seconds < 50 ? 1 : 0),
        healthy(
            "bursts that take seconds to work off",
            s -> {
              s.input = seconds -> seconds % 20 < 1 ? 20 : 0;
              s.role = Actors.works(s.millisFor(0.25, 0.25));
            }),
        healthy(
            "a bolt that is slow to start",
            s -> {
              s.startSeconds = 8 + s.random.nextInt(12);
              s.role = Actors.works(s.millisFor(0.1, 0.1));
            }),
        healthy("a steady load of two thirds", s -> s.role = Actors.works(s.millisFor(0.65, 0.65))),
        healthy(
            "a bolt that acks nothing, with no message ids",
            s -> {
              s.messageIds = false;
              s.role = stage -> tuple -> {};
            }));
  }

  private static List<Plant> awkwardBolts() {
    return List.of(
        healthy("a window of ten seconds", s -> window(s, 10, s.millisFor(0.02, 0.02))),
        healthy(
            "a window of a minute with 25 s of work",
            s -> {
              s.conf.setMessageTimeoutSecs(180);
              window(s, 60, s.millisFor(0.4, 0.4));
            }),
        healthy(
            "acks on a tick every 9 s",
            s -> {
              s.tickSeconds = 9;
              s.role = Actors.gathers(Integer.MAX_VALUE);
            }),
        healthy(
            "acks on a tick every 20 s",
            s -> {
              s.tickSeconds = 20;
              s.role = Actors.gathers(Integer.MAX_VALUE);
            }),
        healthy(
            "a short tick",
            s -> {
              s.tickSeconds = 5;
              s.role = Actors.ticks(() -> 300);
            }),
        healthy(
            "batches that take seconds to fill",
            s -> s.role = Actors.gathers((int) (4 * s.rate / s.size))),
        healthy("a pool with calls of 3 s", s -> s.role = Actors.pool(1_000, () -> 3_000)),
        healthy(
            "a store that is always busy and keeps up",
            s -> s.role = SimulatedStore.of(tuples -> 400, Integer.MAX_VALUE, Fault.NONE)),
        healthy(
            "a store that takes 4 s for any batch",
            s -> s.role = SimulatedStore.of(tuples -> 4_000, Integer.MAX_VALUE, Fault.NONE)),
        healthy(
            "one dead letter in 200", s -> s.role = SimulatedStore.with(Fault.DEAD_LETTERS, 0.005)),
        healthy(
            "four seconds of duplicates after a restart",
            s -> {
              s.mendedAt = s.onset + 4 * SECOND;
              s.role = SimulatedStore.with(Fault.DUPLICATES, 1);
            }));
  }

  private static void window(Scene scene, int seconds, DoubleSupplier millisATuple) {
    scene.bolt =
        new WindowedBolt(
            bolt -> bolt.withTumblingWindow(BaseWindowedBolt.Duration.seconds(seconds)));
    scene.role = WindowedBolt.every(seconds, millisATuple);
  }

  private static Plant fault(String name, Cause cause, String words, Consumer<Scene> setUp) {
    return new Plant(name, cause, "work", words, setUp);
  }

  private static Plant healthy(String name, Consumer<Scene> setUp) {
    return new Plant(name, null, null, null, setUp);
  }
}
