package io.stormtune.redis;

import io.stormtune.batch.BatchLimits;
import io.stormtune.batch.BatchingBuilder;
import io.stormtune.batch.Destination;
import io.stormtune.batch.DestinationBolt;
import io.stormtune.internal.plan.Serialization;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.lookup.CacheSettings;
import io.stormtune.redis.internal.lookup.LookupDestination;
import io.stormtune.redis.internal.lookup.LookupSettings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A bolt that enriches or filters tuples with what it reads from Redis, in pipelined batches.
 *
 * <pre>{@code
 * RedisLookupBolt join = RedisLookupBolt
 *     .reading(uri, (tuple, redis) -> redis.get("ad:" + tuple.getStringByField("ad")))
 *     .emitting(new Fields("offset", "campaign"), (tuple, campaign, out) -> {
 *       if (campaign != null) {
 *         out.emit(new Values(tuple.getValueByField("offset"), campaign));
 *       }
 *     })
 *     .build();
 * }</pre>
 *
 * <p>Outputs are anchored, and leave a task in the order of its inputs. While Redis is down or
 * frozen, tuples wait and are tried again. A tuple whose key has the wrong type, or for which your
 * code throws, goes alone to {@link #DEAD_LETTER_STREAM}, or is failed if no bolt subscribes to
 * that.
 *
 * <p>The reader runs on the executor's thread. Each task talks to Redis on a thread of its own. A
 * batch leaves at once when that thread is idle, and grows only while another is in flight.
 */
public final class RedisLookupBolt extends DestinationBolt {
  private static final long serialVersionUID = 1;

  private final RedisEndpoint endpoint;
  private final LookupSettings<?> settings;

  private RedisLookupBolt(RedisEndpoint endpoint, LookupSettings<?> settings, BatchLimits limits) {
    super(limits);
    this.endpoint = endpoint;
    this.settings = settings;
  }

  /**
   * Starts to build a lookup.
   *
   * @param uri as for {@link RedisEndpoint#standalone}; checked by {@code build}
   */
  public static <T extends @Nullable Object> Reading<T> reading(String uri, RedisReader<T> reader) {
    return (fields, emitter) ->
        new Builder<>(() -> RedisEndpoint.standalone(uri).build(), reader, fields, emitter);
  }

  /** Starts to build a lookup, for any kind of endpoint. */
  public static <T extends @Nullable Object> Reading<T> reading(
      RedisEndpoint endpoint, RedisReader<T> reader) {
    return (fields, emitter) -> new Builder<>(() -> endpoint, reader, fields, emitter);
  }

  @Override
  protected Destination<?> open(
      Map<String, Object> config,
      TopologyContext context,
      OutputCollector collector,
      Consumer<Throwable> errors) {
    RoutingClient client = new RoutingClient(endpoint.deployment(), errors);
    return new LookupDestination<>(settings, client, context, collector);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    settings.streams().forEach(declarer::declareStream);
    super.declareOutputFields(declarer);
  }

  @Override
  public String toString() {
    return "RedisLookupBolt from " + endpoint;
  }

  /**
   * A lookup that still needs to be told what to emit.
   *
   * @param <T> the type of what it reads
   */
  public interface Reading<T extends @Nullable Object> {
    /** Declares the default stream's fields, and says what to emit for a tuple and its result. */
    Builder<T> emitting(Fields fields, RedisEmitter<T> emitter);
  }

  /**
   * Builds a {@link RedisLookupBolt}. Unlike other batching bolts, its flush size is 1 by default.
   *
   * @param <T> the type of what it reads
   */
  public static final class Builder<T extends @Nullable Object>
      extends BatchingBuilder<Builder<T>> {
    private final Supplier<RedisEndpoint> endpoint;
    private final RedisReader<T> reader;
    private final RedisEmitter<T> emitter;
    private final Map<String, Fields> streams = new LinkedHashMap<>();
    private @Nullable CacheSettings cache;

    private Builder(
        Supplier<RedisEndpoint> endpoint,
        RedisReader<T> reader,
        Fields fields,
        RedisEmitter<T> emitter) {
      this.endpoint = endpoint;
      this.reader = Objects.requireNonNull(reader, "reader must not be null");
      this.emitter = Objects.requireNonNull(emitter, "emitter must not be null");
      stream(Utils.DEFAULT_STREAM_ID, fields).flushSize(1);
    }

    /** Declares one more stream that the emitter may use, such as one for misses. */
    public Builder<T> stream(String name, Fields fields) {
      Objects.requireNonNull(name, "a stream's name must not be null");
      Objects.requireNonNull(fields, "fields must not be null");
      if (name.equals(DEAD_LETTER_STREAM) || streams.putIfAbsent(name, fields) != null) {
        throw new IllegalArgumentException("the stream '" + name + "' is declared already");
      }
      return this;
    }

    /**
     * Keeps Redis's answers, also that a key is missing, in a cache that the bolt's tasks in one
     * worker share. It is off by default.
     *
     * @param entries how many answers to keep; fewer if they would pass an eighth of the heap
     * @param greatestAge how long an answer is used, and so how long a change can go unseen
     */
    public Builder<T> cache(long entries, Duration greatestAge) {
      cache = new CacheSettings(entries, greatestAge);
      return this;
    }

    /**
     * Returns the bolt. This contacts nothing.
     *
     * @throws IllegalArgumentException if a setting is wrong or a function cannot be serialized
     */
    public RedisLookupBolt build() {
      Serialization.requireSerializable(reader, "the reader");
      Serialization.requireSerializable(emitter, "the emitter");
      BatchLimits limits = limits();
      return new RedisLookupBolt(
          Objects.requireNonNull(endpoint.get(), "endpoint must not be null"),
          new LookupSettings<>(reader, emitter, Map.copyOf(streams), cache, limits.maxBatchBytes()),
          limits);
    }
  }
}
