package io.stormtune.redis;

import io.stormtune.testing.BoltHarness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.storm.tuple.Tuple;

/**
 * Feeds numbered events to several tasks of a counting sink as a spout would: it replays whatever
 * is not acked, and sometimes what is, to any task.
 */
final class ReplayingSource implements AutoCloseable {
  static final int COUNTERS = 20;
  private static final int TASKS = 3;
  private static final int PARTITIONS = 2;

  private final BoltHarness.Builder template;
  private final List<BoltHarness> tasks = new ArrayList<>();
  private final BitSet acked = new BitSet();
  private final Random random;
  private int events;

  ReplayingSource(RedisSinkBolt.Builder sink, long seed) {
    template =
        BoltHarness.of(sink.build())
            .input("id", "topic", "partition", "offset", "timestamp")
            .realTime()
            .patience(Duration.ofMinutes(2));
    random = new Random(seed);
    while (tasks.size() < TASKS) {
      tasks.add(template.start());
    }
  }

  /** Counts each event twice, under keys that a Cluster keeps apart. */
  static void count(Tuple event, RedisWrites redis) {
    int id = event.getInteger(0);
    redis.incrBy("counter" + id % COUNTERS, 1);
    redis.hincrBy("total", "events", 1);
  }

  void send(int count) {
    for (int i = 0; i < count; i++) {
      sendToAnyTask(events++);
      if (random.nextInt(100) == 0) {
        sendToAnyTask(Math.max(0, events - 1 - random.nextInt(500)));
      }
    }
  }

  /** Ends a task as a killed worker would: its acks never arrive, so its last events come again. */
  void restartATask() {
    int index = random.nextInt(TASKS);
    BoltHarness old = tasks.set(index, template.start());
    noteAcks(old);
    old.close();
  }

  /** Replays until every event is acked. */
  void finish() {
    while (true) {
      tasks.forEach(BoltHarness::awaitSettled);
      tasks.forEach(this::noteAcks);
      if (acked.cardinality() == events) {
        return;
      }
      for (int id = acked.nextClearBit(0); id < events; id = acked.nextClearBit(id + 1)) {
        sendToAnyTask(id);
      }
    }
  }

  /** Returns what each counter should hold. */
  Map<String, Long> expectedCounts() {
    Map<String, Long> counts = new TreeMap<>(Map.of("total", (long) events));
    for (int id = 0; id < events; id++) {
      counts.merge("counter" + id % COUNTERS, 1L, Long::sum);
    }
    return counts;
  }

  @Override
  public void close() {
    tasks.forEach(BoltHarness::close);
  }

  private void sendToAnyTask(int id) {
    tasks.get(random.nextInt(TASKS)).send(id, "events", id % PARTITIONS, id / PARTITIONS, 7L * id);
  }

  private void noteAcks(BoltHarness task) {
    task.acked().forEach(tuple -> acked.set(tuple.getInteger(0)));
  }
}
