package io.stormtune.benchmarks.sink;

import io.stormtune.benchmarks.Options;
import io.stormtune.benchmarks.StoreMapper;
import io.stormtune.benchmarks.Table;
import io.stormtune.testbed.LoopbackProxy;
import io.stormtune.testbed.RedisServer;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.redis.common.mapper.RedisDataTypeDescription.RedisDataType;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.ITuple;
import org.apache.storm.tuple.Values;

/**
 * Sends 1,000 events a second through one fault at a time. Each event appends its number to a list,
 * which then shows what was lost and what was written twice.
 */
final class FaultCase {
  private static final int EVENTS = 8_000;
  private static final int PER_SECOND = 1_000;
  private static final int OUTAGE_START = 2_000;
  private static final int OUTAGE_END = 5_000;
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  /** Bad events are replayed for ever, so their fails are counted for a fixed time. */
  private static final Duration WATCH_BAD_EVENTS = Duration.ofSeconds(12);

  private static final String LIST = "key:events";
  private static final String NOT_A_LIST = "key:text";
  private static final String UNMAPPABLE = "?";

  private static final Write APPEND =
      Write.of(
          "rpush",
          (tuple, redis) -> redis.rpush(key(tuple), Write.value(tuple)),
          (tuple, pipeline) -> pipeline.rpush(key(tuple), Write.value(tuple)));

  private static final List<Function<Target, Contestant>> CONTESTANTS =
      List.of(
          target -> Contestant.atLeastOnce(target, APPEND),
          target -> Contestant.oncePerId(target, new Fields("offset"), APPEND),
          target ->
              Contestant.stormRedis(
                  target, new StoreMapper(RedisDataType.LIST, FaultCase::key, Write::value)),
          target -> Contestant.pipeline(target, 100, APPEND));

  private enum Fault {
    LOST_REPLIES("20 replies lost", EVENTS, LIST),
    CRASH("Redis killed, back in 3 s", EVENTS, LIST),
    FULL("out of memory for 3 s", EVENTS, LIST),
    WRONG_TYPE("1% hit the wrong type", EVENTS, NOT_A_LIST),
    THROWING("1% make the mapper throw", EVENTS, UNMAPPABLE),
    SILENCE("the input stops after 1,037", 1_037, LIST);

    private final String title;
    private final int events;
    private final String keyOfEachHundredth;

    Fault(String title, int events, String keyOfEachHundredth) {
      this.title = title;
      this.events = events;
      this.keyOfEachHundredth = keyOfEachHundredth;
    }

    String keyOf(long event) {
      return event % 100 == 99 ? keyOfEachHundredth : LIST;
    }

    void strike(int event, RedisServer redis, LoopbackProxy proxy) {
      if (this == LOST_REPLIES && event % (EVENTS / 20) == 200) {
        proxy.loseNextReply();
      } else if (this == CRASH && event == OUTAGE_START) {
        redis.kill();
      } else if (this == CRASH && event == OUTAGE_END) {
        redis.restart();
      } else if (this == FULL && (event == OUTAGE_START || event == OUTAGE_END)) {
        redis.call(client -> client.configSet("maxmemory", event == OUTAGE_START ? "1" : "0"));
      }
    }
  }

  private FaultCase() {}

  static void run(Bench bench) throws Exception {
    Table table =
        new Table(
            "Redis sink: faults, at 1,000 events a second",
            "Fault",
            "Bolt",
            "Acked but lost",
            "Duplicates",
            "Fails",
            "Good events not acked",
            "Worker");
    for (Fault fault : Fault.values()) {
      // The input is paced and each has a Redis of its own, so the contestants can run at once.
      try (ExecutorService threads = Executors.newCachedThreadPool()) {
        List<Future<Optional<Object[]>>> rows =
            CONTESTANTS.stream()
                .map(each -> threads.submit(() -> rowOf(bench, fault, each)))
                .toList();
        for (var row : rows) {
          row.get().ifPresent(table::row);
        }
      }
    }
    table.print();
  }

  private static Optional<Object[]> rowOf(
      Bench bench, Fault fault, Function<Target, Contestant> contestant) throws Exception {
    try (RedisServer redis = RedisServer.start("--appendonly", "yes");
        LoopbackProxy proxy = LoopbackProxy.to(redis.port())) {
      int port = fault == Fault.LOST_REPLIES ? proxy.port() : redis.port();
      Contestant bolt = contestant.apply(Target.at(port));
      return Options.wantsRow(fault.title + " " + bolt.name())
          ? Optional.of(suffer(bench, fault, bolt, redis, proxy))
          : Optional.empty();
    }
  }

  private static Object[] suffer(
      Bench bench, Fault fault, Contestant contestant, RedisServer redis, LoopbackProxy proxy)
      throws Exception {
    redis.call(client -> client.configSet("appendfsync", fault == Fault.CRASH ? "always" : "no"));
    redis.call(client -> client.set(NOT_A_LIST, "text"));
    BitSet good = new BitSet();
    IntStream.range(0, fault.events).filter(n -> fault.keyOf(n).equals(LIST)).forEach(good::set);
    Events events =
        Events.of(n -> new Values(fault.keyOf(n), Long.toString(n), 0, n, "", "events", 0L));
    Map<String, Object> config = Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, EVENTS);
    int fails;
    try (var _ = bench.submit(events.spout(), events.watch(contestant.bolt()), 1, config)) {
      events.awaitStart();
      long start = System.nanoTime();
      events.sendPaced(fault.events, PER_SECOND, event -> fault.strike(event, redis, proxy));
      events.awaitAcked(good.cardinality(), PATIENCE);
      events.awaitAcked(fault.events, WATCH_BAD_EVENTS.minusNanos(System.nanoTime() - start));
      fails = events.fails();
    }
    List<String> entries = redis.call(client -> client.lrange(LIST, 0, -1));
    BitSet written = new BitSet();
    entries.stream().mapToInt(Integer::parseInt).forEach(written::set);
    return new Object[] {
      fault.title,
      contestant.name(),
      countMissing(events.acked(), written),
      entries.size() - written.cardinality(),
      fails,
      countMissing(good, events.acked()),
      events.boltThrew() ? "dies" : "lives"
    };
  }

  private static long countMissing(BitSet expected, BitSet actual) {
    return expected.stream().filter(event -> !actual.get(event)).count();
  }

  private static String key(ITuple tuple) {
    String key = Write.key(tuple);
    if (key.equals(UNMAPPABLE)) {
      throw new IllegalArgumentException("the event has no key");
    }
    return key;
  }
}
