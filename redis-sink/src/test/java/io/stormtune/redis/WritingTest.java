package io.stormtune.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Histogram;
import com.codahale.metrics.Timer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

/** What a sink does while Redis is well and the tuples are good. */
class WritingTest extends WithRedis {
  @InEveryMode
  void theLastTuplesBeforeSilenceAreWrittenAfterTheFlushInterval(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server).flushSize(100).maxBatchSize(100))) {
      for (int i = 0; i < 1_037; i++) {
        task.send(writes -> writes.incrBy("n", 1));
      }
      task.harness().awaitAcked(1_000);
      assertThat(task.harness().pending()).hasSize(37);

      task.settle();

      assertThat(task.harness().acked()).hasSize(1_037);
      assertThat(redis.get("n")).isEqualTo("1037");
    }
  }

  @InEveryMode
  void shuttingDownWritesWhatIsLeft(Mode mode) {
    SinkTask task = SinkTask.start(mode.to(server));
    Tuple tuple = task.send(writes -> writes.set("k", "v"));

    task.close();

    assertThat(redis.get("k")).isEqualTo("v");
    assertThat(task.harness().acked()).containsExactly(tuple);
  }

  @InEveryMode
  void aRefusedCallWritesNothingEvenIfTheWriterGoesOn(Mode mode) {
    List<Consumer<RedisWrites>> refused =
        List.of(
            writes -> writes.hset("hash", "f", null),
            writes -> writes.hsetnx("hash", "g", null),
            writes -> writes.hincrByFloat("hash", "h", Double.NaN),
            writes -> writes.hsetIfNewer("hash", Collections.singletonMap("i", null), 1),
            writes -> writes.incrByFloat("number", Double.NaN),
            writes -> writes.zadd("scores", Double.NaN, "a"),
            writes -> writes.zincrby("scores", Double.NaN, "b"));
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(writes -> {
        refused.forEach(call -> assertThatThrownBy(() -> call.accept(writes)));
        writes.set("k", "v");
      });
    }
    assertThat(redis.get("k")).isEqualTo("v");
    assertThat(redis.exists("hash", "number", "scores")).isZero();
  }

  @InEveryMode
  void aKeyThatIsDeletedLastIsAbsent(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(writes -> writes.set("k", "1"));
      task.send(writes -> writes.del("k"));
      task.send(writes -> writes.set("k", "2"));
      task.write(writes -> writes.del("k"));
    }
    assertThat(redis.exists("k")).isFalse();
  }

  @InEveryMode
  void aNewKeyOfAnyTypeGetsItsTtl(Mode mode) {
    List<String> keys = List.of("hash", "list", "set", "zset", "stream");
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(writes -> {
        writes.hincrBy("hash", "f", 1);
        writes.rpush("list", "a");
        writes.sadd("set", "a");
        writes.zincrby("zset", 1, "a");
        writes.xadd("stream", Map.of("f", "v"), 10);
        keys.forEach(key -> writes.expire(key, Duration.ofHours(1)));
      });
    }
    assertThat(keys).allSatisfy(key -> assertThat(redis.ttl(key)).isBetween(3_000L, 3_600L));
  }

  @InEveryMode
  void aTupleThatWritesNothingIsAcked(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(writes -> {});
      task.write(writes -> writes.sadd("set"));

      assertThat(task.harness().acked()).hasSize(2);
      assertThat(task.deadLetters()).isEmpty();
    }
    assertThat(redis.exists("set")).isFalse();
  }

  @InEveryMode
  void anyBytesArriveAsTheyWereWhenTheWriterRan(Mode mode) {
    byte[] key = {0, (byte) 0xff, '\r', '\n', '{'};
    byte[] buffer = {1, 2};
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.send(writes -> writes.set(key, buffer));
      buffer[0] = 9;
      task.write(writes -> writes.set("мир ') end --", "\r\nFLUSHALL\r\n"));
    }
    assertThat(redis.get(key)).containsExactly(1, 2);
    assertThat(redis.get("мир ') end --")).isEqualTo("\r\nFLUSHALL\r\n");
  }

  @InEveryMode
  void oneTupleMayMakeMoreWritesThanLuaCanUnpack(Mode mode) {
    String[] members = IntStream.range(0, 20_000).mapToObj(i -> "m" + i).toArray(String[]::new);
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      task.write(writes -> {
        writes.rpush("list", members);
        for (String member : members) {
          writes.geoadd("places", 1, 2, member);
          writes.incrBy(member, 1);
        }
      });
    }
    assertThat(redis.lrange("list", 0, -1)).containsExactly(members);
    assertThat(redis.zcard("places")).isEqualTo(20_000);
    assertThat(redis.mget(members)).containsOnly("1");
  }

  @InEveryMode
  void aSubscriberFindsTheValueThatAMessageAnnounces(Mode mode) throws Exception {
    BlockingQueue<String> found = new ArrayBlockingQueue<>(10);
    JedisPubSub subscriber =
        new JedisPubSub() {
          @Override
          public void onSubscribe(String channel, int count) {
            found.add("subscribed");
          }

          @Override
          public void onMessage(String channel, String key) {
            found.add(key + "=" + server.call(other -> other.get(key)));
          }
        };
    try (Jedis listening = server.client();
        SinkTask task = SinkTask.start(mode.to(server))) {
      var listener = CompletableFuture.runAsync(() -> listening.subscribe(subscriber, "news"));
      assertThat(found.poll(30, TimeUnit.SECONDS)).isEqualTo("subscribed");

      for (String key : List.of("a", "b")) {
        task.send(writes -> {
          writes.set(key, "new");
          writes.publish("news", key);
        });
      }
      task.settle();

      assertThat(found.poll(30, TimeUnit.SECONDS)).isEqualTo("a=new");
      assertThat(found.poll(30, TimeUnit.SECONDS)).isEqualTo("b=new");
      subscriber.unsubscribe();
      listener.join();
    }
  }

  @InEveryMode
  void foldedFloatsAddUpAsTheirDecimalsDo(Mode mode) {
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      for (int i = 0; i < 10; i++) {
        task.send(writes -> {
          writes.incrByFloat("string", 0.1);
          writes.hincrByFloat("hash", "f", 0.1);
          writes.zincrby("zset", 0.1, "m");
        });
      }
      DoubleStream.of(0.1, 0.2).forEach(x -> task.send(writes -> writes.incrByFloat("small", x)));
      DoubleStream.of(1e17, 1).forEach(x -> task.send(writes -> writes.incrByFloat("large", x)));
      DoubleStream.of(1e300, 1e-9, -1e300)
          .forEach(x -> task.send(writes -> writes.incrByFloat("cancelled", x)));
    }
    assertThat(redis.mget("string", "small", "large", "cancelled"))
        .containsExactly("1", "0.3", "100000000000000001", "0.000000001");
    assertThat(redis.hget("hash", "f")).isEqualTo("1");
    assertThat(redis.zscore("zset", "m")).isEqualTo(1);
  }

  @InEveryMode
  void noRequestHasMoreWordsThanServerlessRedisTakes(Mode mode) {
    logRequests();
    String[] names = IntStream.range(0, 5_000).mapToObj(i -> "m" + i).toArray(String[]::new);
    try (SinkTask task = SinkTask.start(mode.to(server).flushSize(5_001))) {
      for (String name : names) {
        task.send(
            name,
            writes -> {
              writes.hincrBy("hash", name, 1);
              writes.setIfNewer("latest:" + name, name, 1);
            });
      }
      task.write(writes -> {
        for (String name : names) {
          writes.set(name, "v");
          writes.geoadd("places", 1, 2, name);
          writes.hsetIfNewer("wide", Map.of(name, "v"), 1);
        }
      });
    }
    assertThat(loggedRequests()).isNotEmpty().allMatch(request -> wordsIn(request) <= 3_999);
    assertThat(redis.dbSize()).isGreaterThan(15_000);
    assertThat(List.of(redis.hlen("hash"), redis.hlen("wide"), redis.zcard("places")))
        .containsOnly(5_000L);
  }

  /** Each of these tuples needs a round trip of its own. The work for one must not grow. */
  @Test
  void trimsThatCannotBeRepeatedCostNoMoreInALargeBatch() {
    long inSmallBatches = writersCpuForTrims(100);
    long inOneBatch = writersCpuForTrims(8_000);

    assertThat(inOneBatch).isLessThan(3 * inSmallBatches);
    assertThat(redis.lrange("list", 0, -1)).containsExactly("7999");
  }

  private long writersCpuForTrims(int batchSize) {
    redis.del("list");
    redis.rpush("list", "first");
    String component = "trims-" + batchSize + "-";
    try (SinkTask task =
        SinkTask.start(
            Mode.AT_LEAST_ONCE.to(server).flushSize(batchSize).maxBatchSize(batchSize),
            harness -> harness.componentId(component).patience(Duration.ofMinutes(2)))) {
      for (int i = 0; i < 8_000; i++) {
        String value = Integer.toString(i);
        task.send(writes -> {
          writes.rpush("list", value);
          writes.ltrim("list", 1, -1);
        });
      }
      task.settle();
      return Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> thread.getName().contains(component))
          .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
          .sum();
    }
  }

  /** The slow log keeps 31 words, and then says how many more there were. */
  private static int wordsIn(List<String> words) {
    Matcher more = Pattern.compile("(\\d+) more arguments").matcher(words.getLast());
    return more.find() ? words.size() - 1 + Integer.parseInt(more.group(1)) : words.size();
  }

  @Test
  void aBatchBecomesFewCommandsOfAThousandElementsAtMost() {
    try (SinkTask task = SinkTask.start(Mode.AT_LEAST_ONCE.to(server).flushSize(2_500))) {
      for (int i = 0; i < 2_500; i++) {
        String name = "k" + i;
        task.send(writes -> {
          writes.set(name, "v");
          writes.incrBy("n", 1);
          writes.expire("n", 60);
        });
      }
      task.harness().awaitSettled();
    }
    assertThat(redis.info("commandstats"))
        .contains("cmdstat_mset:calls=3,", "cmdstat_incrby:calls=1,", "cmdstat_pexpire:calls=1,");
    assertThat(redis.get("n")).isEqualTo("2500");
  }

  @InEveryMode
  void metricsDescribeTheBatches(Mode mode) {
    SinkTask task = SinkTask.start(mode.to(server));
    for (int i = 0; i < 8; i++) {
      task.send(writes -> writes.incrBy("n", 1));
    }
    assertThat(task.harness().metric("buffered", Gauge.class).getValue()).isEqualTo(8);

    task.close();

    assertThat(task.harness().metric("batch-size", Histogram.class).getSnapshot().getValues())
        .containsExactly(8);
    assertThat(task.harness().metric("flush-time", Timer.class).getCount()).isEqualTo(1);
    assertThat(task.harness().metric("tuples-per-command", Gauge.class).getValue()).isEqualTo(8.0);
    assertThat(task.harness().metric("buffered", Gauge.class).getValue()).isEqualTo(0);
    assertThat(task.count("retries") + task.count("rejected")).isZero();
  }
}
