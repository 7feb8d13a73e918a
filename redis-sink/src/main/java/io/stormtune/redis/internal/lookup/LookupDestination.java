package io.stormtune.redis.internal.lookup;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Timer;
import io.stormtune.batch.Delivery;
import io.stormtune.batch.Destination;
import io.stormtune.internal.batch.Shortcut;
import io.stormtune.redis.RedisReads;
import io.stormtune.redis.internal.client.RoutingClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * One task of a lookup bolt: reads what each tuple of a batch asks for, and emits in order.
 *
 * <p>The size of a reply is not known until it has come. So a batch goes in slices, each with as
 * many queries as would fill the byte limit if their replies were like the last slice's.
 *
 * @param <T> the type of what it reads
 */
public final class LookupDestination<T extends @Nullable Object>
    implements Destination<Lookup<T>>, Shortcut {
  private static final RedisReads READS = new ReadFactory();
  private static final int FIRST_SLICE = 64;
  private static final int MOST_GROWTH = 16;
  private static final int LARGEST_SLICE = 100_000;

  private final LookupSettings<T> settings;
  private final RoutingClient client;
  private final Fetcher fetcher;
  private final @Nullable AnswerCache cache;
  private final Outputs outputs;
  private final Counter hits;
  private final Counter misses;
  private final Timer redisTime;
  private long queriesASlice = FIRST_SLICE;

  /** Makes a task's destination, which owns the client. */
  public LookupDestination(
      LookupSettings<T> settings,
      RoutingClient client,
      TopologyContext context,
      OutputCollector collector) {
    this.settings = settings;
    this.client = client;
    this.fetcher = new Fetcher(client);
    this.outputs = new Outputs(settings.streams(), collector);
    this.hits = context.registerCounter("cache-hits");
    this.misses = context.registerCounter("cache-misses");
    this.redisTime = context.registerTimer("redis-time");
    this.cache = settings.cache() == null ? null : AnswerCache.share(settings.cache(), context);
  }

  @Override
  public Lookup<T> convert(Tuple tuple) {
    Lookup<T> lookup = new Lookup<>(tuple, Read.of(settings.reader().read(tuple, READS)));
    for (int i = 0; cache != null && i < lookup.queries(); i++) {
      Answer cached = cache.get(lookup.query(i));
      (cached != null ? hits : misses).inc();
      lookup.answerWith(i, cached);
    }
    return lookup;
  }

  @Override
  public long bytesOf(Lookup<T> lookup) {
    return lookup.bytes();
  }

  @Override
  public boolean needsNoStore(Object converted) {
    return ((Lookup<?>) converted).isAnswered();
  }

  @Override
  public void write(List<Delivery<Lookup<T>>> batch) {
    int next = 0;
    while (next < batch.size()) {
      int end = batch.get(next).value().isAnswered() ? next + 1 : fetchSlice(batch, next);
      for (; next < end; next++) {
        emit(batch.get(next));
      }
    }
  }

  @Override
  public String storeName() {
    return client.toString();
  }

  @Override
  public void close() {
    client.close();
    if (cache != null) {
      cache.release();
    }
  }

  /** Gets the tuples from {@code start} on their answers, and returns where it has stopped. */
  private int fetchSlice(List<Delivery<Lookup<T>>> batch, int start) {
    int expected = (int) Math.min(batch.size() - start, queriesASlice);
    Map<Query, Answer> distinct = new HashMap<>(2 * expected);
    List<Answer> answers = new ArrayList<>(expected);
    int end = start;
    while (end < batch.size() && answers.size() < queriesASlice) {
      Lookup<T> lookup = batch.get(end++).value();
      for (int i = 0; i < lookup.queries(); i++) {
        if (!lookup.isAnswered(i)) {
          Answer answer = distinct.get(lookup.query(i));
          if (answer == null) {
            answer = new Answer(lookup.query(i));
            distinct.put(answer.query, answer);
            answers.add(answer);
          }
          lookup.answerWith(i, answer);
        }
      }
    }
    long began = System.nanoTime();
    try {
      fetcher.fetch(answers);
    } finally {
      redisTime.update(System.nanoTime() - began, TimeUnit.NANOSECONDS);
    }
    learnFrom(answers);
    return end;
  }

  private void learnFrom(List<Answer> answers) {
    long bytes = 0;
    for (Answer answer : answers) {
      bytes += answer.bytes();
      if (cache != null) {
        cache.keep(answer);
      }
    }
    long fitting = (long) ((double) settings.replyBytes() * answers.size() / bytes);
    long trusted = Math.max(queriesASlice, (long) MOST_GROWTH * answers.size());
    queriesASlice = Math.clamp(Math.min(fitting, trusted), 1, LARGEST_SLICE);
  }

  private void emit(Delivery<Lookup<T>> delivery) {
    Lookup<T> lookup = delivery.value();
    try {
      settings.emitter().emit(lookup.tuple, lookup.takeResult(), outputs);
      outputs.send(lookup.tuple);
      delivery.confirm();
    } catch (Exception | AssertionError | StackOverflowError e) {
      delivery.reject(e);
    } finally {
      outputs.clear();
    }
  }
}
