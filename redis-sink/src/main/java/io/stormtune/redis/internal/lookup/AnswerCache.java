package io.stormtune.redis.internal.lookup;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.stormtune.batch.TaskClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** The answers that one bolt's tasks in one worker share, until the last closes. Thread-safe. */
final class AnswerCache {
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int BYTES_AN_ENTRY = 100;
  private static final Map<List<Object>, AnswerCache> OPEN = new HashMap<>();

  /** The least that an entry weighs. Weights are whole numbers, so 1 would round too coarsely. */
  private static final int LEAST_WEIGHT = 16;

  private final List<Object> owner;
  private final Cache<Query, Answer> answers;
  private int tasks;

  private AnswerCache(List<Object> owner, CacheSettings settings, TaskClock clock) {
    this.owner = owner;
    // Caffeine has one bound, and we need two. The least weight limits the number of entries, and
    // the weight of a byte limits their size.
    long entries = Math.min(settings.entries(), MOST_BYTES / BYTES_AN_ENTRY);
    double weightOfAByte = (double) entries * LEAST_WEIGHT / MOST_BYTES;
    this.answers =
        Caffeine.newBuilder()
            .maximumWeight(entries * LEAST_WEIGHT)
            .<Query, Answer>weigher((_, answer) ->
                (int) Math.max(LEAST_WEIGHT, (BYTES_AN_ENTRY + answer.bytes()) * weightOfAByte))
            .expireAfterWrite(settings.greatestAge())
            .ticker(clock::nanoTime)
            .executor(Runnable::run)
            .build();
  }

  /** Returns the cache of this task's bolt. Each call needs one of {@link #release}. */
  static AnswerCache share(CacheSettings settings, TopologyContext context) {
    List<Object> owner =
        List.of(context.getStormId(), context.getThisWorkerPort(), context.getThisComponentId());
    synchronized (OPEN) {
      AnswerCache cache =
          OPEN.computeIfAbsent(owner, _ -> new AnswerCache(owner, settings, TaskClock.of(context)));
      cache.tasks++;
      return cache;
    }
  }

  @Nullable Answer get(Query query) {
    return answers.getIfPresent(query);
  }

  /** Keeps a known answer, unless it is an error, which a fix in Redis should end at once. */
  void keep(Answer answer) {
    if (!answer.isRefusal()) {
      answers.put(answer.query, answer);
    }
  }

  void release() {
    synchronized (OPEN) {
      if (--tasks == 0) {
        OPEN.remove(owner);
      }
    }
  }
}
