package io.stormtune.benchmarks.sink;

import io.stormtune.testbed.Zipf;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.LongFunction;
import org.apache.storm.Config;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * The tuples of a run, and how many tasks take them.
 *
 * @param keys gives the n-th tuple's key
 * @param uuids whether an id is a UUID, or else a partition and an offset as in Kafka
 * @param calm whether idle executors soon sleep, where Storm's default keeps waking them
 */
record Workload(LongFunction<String> keys, int valueBytes, boolean uuids, int tasks, boolean calm) {
  static final Fields FIELDS =
      new Fields("key", "value", "partition", "offset", "uuid", "topic", "timestamp");
  static final int KEY = 0;
  static final int VALUE = 1;
  static final int POSITION = 3;

  /** Starts every key that is data, as opposed to a record of ids. */
  static final String KEY_PREFIX = "key:";

  static final int DRAWS = 1 << 21;
  private static final int ZIPF_KEYS = 100_000;
  private static final int PARTITIONS = 8;
  private static final long FIRST_TIMESTAMP = 1_700_000_000_000L;
  private static final int MOST_PENDING = 8_000;
  private static final int MOST_PENDING_BYTES = 256 << 20;

  /** Zipf 1.0 over 100,000 keys. */
  static Workload zipf() {
    String[] names = new String[ZIPF_KEYS];
    Arrays.setAll(names, key -> KEY_PREFIX + key);
    int[] draws = Zipf.draw(DRAWS, ZIPF_KEYS, 1.0, 1);
    return of(n -> names[draws[(int) (n % DRAWS)]]);
  }

  /** Takes {@code count} keys in turn. */
  static Workload inTurn(long count) {
    return of(n -> KEY_PREFIX + n % count);
  }

  static Workload cycling(List<String> keys) {
    return of(n -> keys.get((int) (n % keys.size())));
  }

  private static Workload of(LongFunction<String> keys) {
    return new Workload(keys, 16, false, 1, false);
  }

  Workload withValueBytes(int bytes) {
    return new Workload(keys, bytes, uuids, tasks, calm);
  }

  Workload withUuids() {
    return new Workload(keys, valueBytes, true, tasks, calm);
  }

  Workload withTasks(int count) {
    return new Workload(keys, valueBytes, uuids, count, calm);
  }

  Workload withCalmWaiting() {
    return new Workload(keys, valueBytes, uuids, tasks, true);
  }

  Fields idFields() {
    return uuids ? new Fields("uuid") : new Fields("partition", "offset");
  }

  int pending() {
    return Math.min(MOST_PENDING, MOST_PENDING_BYTES / valueBytes);
  }

  Map<String, Object> config() {
    Config config = new Config();
    config.setMaxSpoutPending(pending());
    if (calm) {
      config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 2);
    }
    return config;
  }

  LongFunction<List<Object>> tuples() {
    String value = "v".repeat(valueBytes);
    return n ->
        new Values(
            keys.apply(n),
            value,
            (int) (n % PARTITIONS),
            n / PARTITIONS,
            uuids ? uuid(n) : "",
            "events",
            FIRST_TIMESTAMP + n / 1_000);
  }

  private static String uuid(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }
}
