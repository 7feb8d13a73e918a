package io.stormtune.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.storm.tuple.Tuple;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.resps.StreamEntry;

/** Any writes, batched in any way, leave Redis as they would if they were sent one by one. */
class OneByOneTest extends WithRedis {
  private static final int SEEDS = Integer.getInteger("stormtune.seeds", 300);
  private static final int REFERENCE = 1;
  private static final int BACKUP = 2;

  @InEveryMode
  void foldingAndFusingDoNotShow(Mode mode) {
    try (Jedis reference = server.client()) {
      reference.select(REFERENCE);
      for (int seed = 0; seed < SEEDS; seed++) {
        redis.flushAll();
        Random random = new Random(seed);
        List<List<Step>> tuples = drawTuples(random);
        List<Integer> refused = new ArrayList<>();
        for (int i = 0; i < tuples.size(); i++) {
          if (!sendOneByOne(reference, tuples.get(i), mode)) {
            refused.add(i);
          }
        }

        List<Integer> rejected = sendInBatches(mode, tuples, random);

        assertThat(contents(redis)).as("seed %d: %s", seed, tuples).isEqualTo(contents(reference));
        assertThat(rejected).as("seed %d: %s", seed, tuples).isEqualTo(refused);
      }
    }
  }

  private static List<List<Step>> drawTuples(Random random) {
    int[] types = random.ints(1 + random.nextInt(4), 0, Step.TYPES).toArray();
    double strays = random.nextBoolean() ? 0 : 0.15;
    List<List<Step>> tuples = new ArrayList<>();
    for (int left = 1 + random.nextInt(40); left > 0; left--) {
      List<Step> steps = new ArrayList<>();
      for (int writes = 1 + random.nextInt(4); writes > 0; writes--) {
        int key = random.nextInt(types.length);
        int type = random.nextDouble() < strays ? random.nextInt(Step.TYPES) : types[key];
        steps.add(Step.draw(random, "key" + key, type));
      }
      tuples.add(steps);
    }
    return tuples;
  }

  /** Returns the positions of the rejected tuples. */
  private List<Integer> sendInBatches(Mode mode, List<List<Step>> tuples, Random random) {
    int meanBatch = 1 + random.nextInt(40);
    try (SinkTask task = SinkTask.start(mode.to(server))) {
      List<Tuple> sent = new ArrayList<>();
      for (List<Step> steps : tuples) {
        sent.add(task.send(writes -> steps.forEach(step -> step.write().accept(writes))));
        if (random.nextInt(meanBatch) == 0) {
          task.settle();
        }
      }
      task.settle();
      return task.deadLetters().stream().map(sent::indexOf).sorted().toList();
    }
  }

  /** Returns whether Redis took all. In an exact mode, a refusal undoes the other steps. */
  private static boolean sendOneByOne(Jedis redis, List<Step> steps, Mode mode) {
    List<String> keys = steps.stream().map(Step::key).distinct().toList();
    keys.forEach(key -> redis.copy(key, key, BACKUP, true));
    boolean taken = true;
    for (Step step : steps) {
      List<String> words = step.command();
      try {
        redis.sendCommand(
            () -> words.get(0).getBytes(UTF_8),
            words.subList(1, words.size()).toArray(String[]::new));
      } catch (JedisDataException e) {
        taken = false;
      }
    }
    boolean undo = !taken && mode.isExact();
    if (undo) {
      keys.forEach(redis::del);
    }
    redis.select(BACKUP);
    if (undo) {
      keys.forEach(key -> redis.move(key, REFERENCE));
    }
    redis.flushDB();
    redis.select(REFERENCE);
    return taken;
  }

  private static Map<String, String> contents(Jedis redis) {
    Map<String, String> contents = new TreeMap<>();
    for (String key : redis.keys("key*")) {
      long hours = Math.round(redis.ttl(key) / 3600.0);
      contents.put(key, valueOf(redis, key) + " for " + hours + " h");
    }
    return contents;
  }

  private static Object valueOf(Jedis redis, String key) {
    return switch (redis.type(key)) {
      case "string" -> new String(redis.get(key.getBytes(UTF_8)), ISO_8859_1);
      case "hash" -> new TreeMap<>(redis.hgetAll(key));
      case "set" -> "set " + new TreeSet<>(redis.smembers(key));
      case "zset" -> redis.zrangeWithScores(key, 0, -1);
      case "list" -> redis.lrange(key, 0, -1);
      default -> redis.xrange(key, "-", "+").stream().map(StreamEntry::getFields).toList();
    };
  }
}
