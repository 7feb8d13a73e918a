package io.stormtune.internal.pacing;

import static io.stormtune.internal.pacing.Workload.Kind.BATCH;
import static io.stormtune.internal.pacing.Workload.Kind.STORE;
import static io.stormtune.internal.pacing.Workload.Kind.TIMER;
import static io.stormtune.internal.pacing.Workload.exponential;
import static io.stormtune.internal.pacing.Workload.fixed;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The kinds of bolt on which the adaptive limit must match the best fixed one. */
final class Workloads {
  private static final int NO_SIZE = Integer.MAX_VALUE;

  private Workloads() {}

  static List<Workload> all() {
    return Stream.of(plain(), pools(), batches(), missingAcks(), manySpoutTasks())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Workload> plain() {
    return List.of(
        of("a fast bolt", w -> w.acks(2, fixed(0.5))),
        of("calls of 100 ms", w -> w.acks(2, fixed(100))),
        of("calls of 5 s", w -> w.acks(1, fixed(5_000))),
        of("uneven calls of 1 s", w -> w.acks(20, exponential(1_000))),
        of("a wide bolt", w -> w.acks(50, exponential(50))),
        of("keyed calls of 5 ms", w -> w.acks(16, exponential(5)).keyed()),
        of("keyed calls of 100 ms", w -> w.acks(16, exponential(100)).keyed()),
        of("a stall of 15 s", w -> w.acks(4, fixed(5)).stalls(60, 15)),
        of("a first tuple of 18 s", w -> w.acks(2, fixed(100)).stalls(0, 18)),
        of("a prepare of 18 s", w -> w.acks(2, fixed(100)).preparedAt = 18_000),
        of("a tenfold slowdown", w -> w.acks(4, (t, now, r) -> now > 5e4 && now < 1e5 ? 200 : 20)),
        of("2% slow keys", w -> w.acks(4, (t, now, r) -> t == 0 ? 200 : 0.1).firstTaskGets(0.02)),
        of(
            "0.2% slow keys",
            w -> w.acks(4, (t, now, r) -> t == 0 ? 200 : 0.1).firstTaskGets(0.002)),
        of("one slow task", w -> w.acks(4, (t, now, r) -> t == 0 ? 500 : 2)));
  }

  private static List<Workload> pools() {
    return List.of(
        of("a pool with calls of 3 s", w -> w.pool(10, fixed(3_000))),
        of("a pool with calls of 9 s", w -> w.pool(20, fixed(9_000))),
        of("a pool with uneven calls", w -> w.pool(50, exponential(300))),
        of("a pool of 1,000", w -> w.pool(1_000, exponential(500))),
        of("a pool with an outage", w -> w.pool(10, fixed(20)).stalls(60, 12)),
        of("a pool with a slow start", w -> w.pool(10, fixed(20)).stalls(0, 18)),
        of(
            "a pool behind a cache with an outage",
            w -> w.pool(10, fixed(50)).stalls(60, 12).cachedShare = 0.8),
        of(
            "pools with 2% slow keys",
            w ->
                w.acks(4, fixed(0.01))
                    .pool(1, (t, now, r) -> t == 0 ? 200 : 1)
                    .firstTaskGets(0.02)));
  }

  private static List<Workload> batches() {
    return List.of(
        of("batches of 1,000", w -> w.acks(2, fixed(0.1)).flushes(BATCH, 1_000, 0, 0.5)),
        of("a tick of 1 s", w -> w.acks(1, fixed(0.3)).flushes(BATCH, NO_SIZE, 1_000, 0)),
        of("a window of 5 s", w -> w.acks(1, fixed(0.3)).flushes(BATCH, NO_SIZE, 5_000, 0)),
        of("a tick with slow rows", w -> w.flushes(BATCH, NO_SIZE, 1_000, 5)),
        of("batches of 1,000 or of 15 s", w -> w.flushes(BATCH, 1_000, 15_000, 0.5)),
        of("a timer of 1 s", w -> w.acks(1, fixed(0.3)).flushes(TIMER, NO_SIZE, 1_000, 0)),
        of("a fast store", w -> w.flushes(STORE, 100, 10, 0.3)),
        of("a store with a long interval", w -> w.flushes(STORE, 5_000, 3_000, 0.3)),
        of("a slow store with a stall", w -> w.flushes(STORE, 100, 10, 5).stalls(60, 15)));
  }

  private static List<Workload> missingAcks() {
    return List.of(
        of("1% never acked", w -> w.acks(4, fixed(2)).droppedShare = 0.01),
        of("half never acked", w -> w.acks(2, fixed(2)).droppedShare = 0.5),
        of("a pool that loses 5%", w -> w.pool(10, exponential(20)).droppedShare = 0.05));
  }

  private static List<Workload> manySpoutTasks() {
    return List.of(
        of("20 spout tasks", w -> w.acks(4, exponential(10)).spouts(20, 300)),
        of("20 spout tasks and slow calls", w -> w.acks(8, exponential(500)).spouts(20, 300)),
        of("8 spout tasks and keys", w -> w.acks(16, exponential(10)).keyed().spouts(8, 1_000)),
        of("8 spout tasks and a pool", w -> w.pool(10, exponential(20)).spouts(8, 1_000)));
  }

  private static Workload of(String name, Consumer<Workload> setUp) {
    return new Workload(name, setUp);
  }
}
