package io.stormtune.redis;

import io.stormtune.batch.BatchLimits;
import io.stormtune.batch.BatchingBuilder;
import io.stormtune.batch.Destination;
import io.stormtune.batch.DestinationBolt;
import io.stormtune.internal.plan.Serialization;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.once.IdRecord;
import io.stormtune.redis.internal.once.IdSettings;
import io.stormtune.redis.internal.once.OncePerId;
import io.stormtune.redis.internal.sink.AtLeastOnce;
import io.stormtune.redis.internal.sink.SinkMetrics;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;

/**
 * A bolt that writes tuples to Redis in folded, pipelined batches.
 *
 * <pre>{@code
 * RedisSinkBolt sink = RedisSinkBolt
 *     .oncePerId("redis://localhost:6379", new Fields("partition", "offset"),
 *         (tuple, redis) -> redis.hincrBy("views", tuple.getStringByField("page"), 1))
 *     .build();
 * }</pre>
 *
 * <p>A tuple is acked only when Redis has confirmed all of its writes. With {@code atLeastOnce}, a
 * replay or a lost reply repeats them; with {@code oncePerId}, it does not. A task's writes to one
 * key keep their order. While Redis is down, full or frozen, tuples wait and are tried again. A
 * tuple that can never be written goes alone to {@link #DEAD_LETTER_STREAM}, or is failed if no
 * bolt subscribes to that.
 *
 * <p>The writer runs on the executor's thread. Each task talks to Redis, and acks, on a thread of
 * its own, with one batch in flight while the next fills.
 */
public final class RedisSinkBolt extends DestinationBolt {
  private static final long serialVersionUID = 1;

  private final RedisEndpoint endpoint;
  private final RedisWriter writer;
  private final @Nullable IdSettings ids;

  private RedisSinkBolt(
      RedisEndpoint endpoint, RedisWriter writer, BatchLimits limits, @Nullable IdSettings ids) {
    super(limits);
    Serialization.requireSerializable(writer, "the writer");
    this.endpoint = endpoint;
    this.writer = writer;
    this.ids = ids;
  }

  /**
   * Starts to build a sink that may repeat a write. That is harmless for {@code set}, {@code hset}
   * or {@code sadd}, but overcounts increments and repeats appends.
   *
   * @param uri as for {@link RedisEndpoint#standalone}; checked by {@code build}
   */
  public static Builder atLeastOnce(String uri, RedisWriter writer) {
    return new Builder(() -> RedisEndpoint.standalone(uri).build(), writer, null);
  }

  /** Starts to build a sink that may repeat a write, for any kind of endpoint. */
  public static Builder atLeastOnce(RedisEndpoint endpoint, RedisWriter writer) {
    return new Builder(() -> endpoint, writer, null);
  }

  /**
   * Starts to build a sink that applies each id's writes once, whichever task a replay reaches. It
   * needs Redis 7 or Valkey.
   *
   * @param uri as for {@link RedisEndpoint#standalone}; checked by {@code build}
   * @param idFields fields whose values are the same in every replay of a tuple, and differ between
   *     any two tuples: of two tuples with one id, only the first is written
   */
  public static Builder oncePerId(String uri, Fields idFields, RedisWriter writer) {
    return new Builder(() -> RedisEndpoint.standalone(uri).build(), writer, checked(idFields));
  }

  /** Starts to build a sink that applies each id's writes once, for any kind of endpoint. */
  public static Builder oncePerId(RedisEndpoint endpoint, Fields idFields, RedisWriter writer) {
    return new Builder(() -> endpoint, writer, checked(idFields));
  }

  @Override
  protected Destination<?> open(
      Map<String, Object> config,
      TopologyContext context,
      OutputCollector collector,
      Consumer<Throwable> errors) {
    SinkMetrics metrics = new SinkMetrics(context);
    if (ids == null) {
      return new AtLeastOnce(writer, new RoutingClient(endpoint.deployment(), errors), metrics);
    }
    IdRecord record =
        new IdRecord(
            ids.namespaceIn(config, context),
            ids.retentionUnder(config),
            endpoint.deployment().isCluster());
    return new OncePerId(
        writer, new RoutingClient(endpoint.deployment(), errors), metrics, ids, record);
  }

  @Override
  public String toString() {
    return "RedisSinkBolt." + (ids == null ? "atLeastOnce" : "oncePerId") + " to " + endpoint;
  }

  private static Fields checked(Fields idFields) {
    return Objects.requireNonNull(idFields, "idFields must not be null");
  }

  /** Builds a {@link RedisSinkBolt}. */
  public static final class Builder extends BatchingBuilder<Builder> {
    private final Supplier<RedisEndpoint> endpoint;
    private final RedisWriter writer;
    private final @Nullable Fields idFields;
    private @Nullable Duration retention;
    private @Nullable String namespace;
    private boolean noEviction;

    private Builder(
        Supplier<RedisEndpoint> endpoint, RedisWriter writer, @Nullable Fields idFields) {
      this.endpoint = endpoint;
      this.writer = writer;
      this.idFields = idFields;
    }

    /**
     * For {@code oncePerId}: remembers an id for at least this much of the time in which the sink
     * is writing. It must be at least twice the message timeout. The default is 10 minutes, or four
     * message timeouts if that is longer.
     */
    public Builder retention(Duration runningTime) {
      retention = Objects.requireNonNull(runningTime, "retention must not be null");
      return this;
    }

    /**
     * For {@code oncePerId}: names the record of ids. Sinks that share a record drop each other's
     * writes, so the default is the topology's name and the component's id. Set it to keep the
     * record when one of those changes.
     */
    public Builder namespace(String name) {
      namespace = Objects.requireNonNull(name, "namespace must not be null");
      return this;
    }

    /**
     * For {@code oncePerId}: vouches that the server will never evict a key. Without this, the sink
     * writes only to servers whose {@code INFO} shows the policy {@code noeviction}.
     */
    public Builder assumeNoEviction() {
      noEviction = true;
      return this;
    }

    /**
     * Returns the bolt. This contacts nothing.
     *
     * @throws IllegalArgumentException if a setting is wrong or the writer cannot be serialized
     */
    public RedisSinkBolt build() {
      return new RedisSinkBolt(
          Objects.requireNonNull(endpoint.get(), "endpoint must not be null"),
          Objects.requireNonNull(writer, "writer must not be null"),
          limits(),
          idSettings());
    }

    private @Nullable IdSettings idSettings() {
      if (idFields != null) {
        return new IdSettings(idFields.toList(), retention, namespace, noEviction);
      }
      if (retention != null || namespace != null || noEviction) {
        throw new IllegalArgumentException(
            "retention, namespace and assumeNoEviction are for oncePerId; atLeastOnce keeps no ids");
      }
      return null;
    }
  }
}
