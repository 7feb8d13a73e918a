package io.stormtune.redis;

import io.stormtune.batch.BatchLimits;
import io.stormtune.batch.BatchingBuilder;
import io.stormtune.batch.Destination;
import io.stormtune.batch.DestinationBolt;
import io.stormtune.internal.plan.RequiredFields;
import io.stormtune.internal.plan.Serialization;
import io.stormtune.redis.internal.client.RoutingClient;
import io.stormtune.redis.internal.once.ExactlyOnce;
import io.stormtune.redis.internal.once.IdSettings;
import io.stormtune.redis.internal.once.OffsetSettings;
import io.stormtune.redis.internal.once.RecordSettings;
import io.stormtune.redis.internal.sink.AtLeastOnce;
import io.stormtune.redis.internal.sink.SinkMetrics;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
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
 *     .oncePerOffset("redis://localhost:6379", "views",
 *         (tuple, redis) -> redis.hincrBy("views", tuple.getStringByField("page"), 1))
 *     .build();
 * }</pre>
 *
 * <p>A tuple is acked only when Redis has confirmed all of its writes. With {@code atLeastOnce}, a
 * replay or a lost reply repeats them; with {@code oncePerOffset} and {@code oncePerId}, it does
 * not. A task's writes to one key keep their order. While Redis is down, full or frozen, tuples
 * wait and are tried again. A tuple that can never be written goes alone to {@link
 * #DEAD_LETTER_STREAM}, or is failed if no bolt subscribes to that.
 *
 * <p>The writer runs on the executor's thread. Each task talks to Redis, and acks, on a thread of
 * its own, with one batch in flight while the next fills.
 */
public final class RedisSinkBolt extends DestinationBolt {
  private static final long serialVersionUID = 1;

  private final RedisEndpoint endpoint;
  private final RedisWriter writer;
  private final @Nullable RecordSettings record;

  /** A field, because {@code TunedTopology} looks for it in the serialized bolt to check inputs. */
  private final @Nullable RequiredFields required;

  private final boolean noEviction;

  private RedisSinkBolt(Builder builder, BatchLimits limits) {
    super(limits);
    this.endpoint = Objects.requireNonNull(builder.endpoint.get(), "endpoint must not be null");
    this.writer = Objects.requireNonNull(builder.writer, "writer must not be null");
    this.record = builder.recordSettings();
    this.required = record == null ? null : new RequiredFields(record.mode(), record.fields());
    this.noEviction = builder.noEviction;
    Serialization.requireSerializable(writer, "the writer");
  }

  /**
   * Starts to build a sink that applies the writes of each message in a log, such as a Kafka topic,
   * once: however old a replay is, and whichever task it reaches. It reads each tuple's position
   * from the fields {@code topic}, {@code partition}, {@code offset} and {@code timestamp}. It
   * needs Redis 7 or Valkey.
   *
   * @param uri as for {@link RedisEndpoint#standalone}; checked by {@code build}
   * @param name names the record of offsets in Redis. Keep it for the life of the job, and give
   *     each sink its own: sinks that share a name drop each other's writes.
   */
  public static Builder oncePerOffset(String uri, String name, RedisWriter writer) {
    return new Builder(() -> RedisEndpoint.standalone(uri).build(), writer).byOffset(name);
  }

  /** Starts to build a sink that applies each offset's writes once, for any kind of endpoint. */
  public static Builder oncePerOffset(RedisEndpoint endpoint, String name, RedisWriter writer) {
    return new Builder(() -> endpoint, writer).byOffset(name);
  }

  /**
   * Starts to build a sink that may repeat a write. That is harmless for {@code setIfNewer} or
   * {@code sadd}, but overcounts increments and repeats appends.
   *
   * @param uri as for {@link RedisEndpoint#standalone}; checked by {@code build}
   */
  public static Builder atLeastOnce(String uri, RedisWriter writer) {
    return new Builder(() -> RedisEndpoint.standalone(uri).build(), writer);
  }

  /** Starts to build a sink that may repeat a write, for any kind of endpoint. */
  public static Builder atLeastOnce(RedisEndpoint endpoint, RedisWriter writer) {
    return new Builder(() -> endpoint, writer);
  }

  /**
   * Starts to build a sink that applies each id's writes once, whichever task a replay reaches. It
   * is for sources that have no offsets, and needs Redis 7 or Valkey.
   *
   * @param uri as for {@link RedisEndpoint#standalone}; checked by {@code build}
   * @param idFields fields whose values are the same in every replay of a tuple, and differ between
   *     any two tuples
   */
  public static Builder oncePerId(String uri, Fields idFields, RedisWriter writer) {
    return new Builder(() -> RedisEndpoint.standalone(uri).build(), writer).byId(idFields);
  }

  /** Starts to build a sink that applies each id's writes once, for any kind of endpoint. */
  public static Builder oncePerId(RedisEndpoint endpoint, Fields idFields, RedisWriter writer) {
    return new Builder(() -> endpoint, writer).byId(idFields);
  }

  @Override
  protected Destination<?> open(
      Map<String, Object> config,
      TopologyContext context,
      OutputCollector collector,
      Consumer<Throwable> errors) {
    if (required != null) {
      required.checkInputs(context);
    }
    RoutingClient client = new RoutingClient(endpoint.deployment(), errors);
    try {
      return record == null
          ? new AtLeastOnce(writer, client, new SinkMetrics(context))
          : new ExactlyOnce(writer, record, noEviction, client, config, context);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  @Override
  public String toString() {
    return "RedisSinkBolt." + modeOf(record) + " to " + endpoint;
  }

  private static String modeOf(@Nullable RecordSettings record) {
    return record == null ? "atLeastOnce" : record.mode();
  }

  /** Builds a {@link RedisSinkBolt}. */
  public static final class Builder extends BatchingBuilder<Builder> {
    private final Supplier<RedisEndpoint> endpoint;
    private final RedisWriter writer;

    /** For each setting that was made and suits only one mode, that mode. */
    private final Map<String, String> modeBySetting = new LinkedHashMap<>();

    private boolean noEviction;

    private @Nullable String recordName;
    private List<String> partitionFields = List.of("topic", "partition");
    private String offsetField = "offset";
    private String timestampField = "timestamp";
    private long offsetWindow = 20_000_000;

    private @Nullable Fields idFields;
    private @Nullable Duration retention;
    private @Nullable String namespace;
    private long recordBudget = 64 << 20;

    private Builder(Supplier<RedisEndpoint> endpoint, RedisWriter writer) {
      this.endpoint = endpoint;
      this.writer = writer;
    }

    /**
     * For {@code oncePerOffset}: names the fields that hold a tuple's position. If a message
     * becomes several tuples, add each one's index to the partition's fields, as in {@code new
     * Fields("topic", "partition", "index")}.
     *
     * @param partition fields whose values together name a log, in which no offset occurs twice
     * @param offset a whole number, not negative
     * @param timestamp a whole number that is the same in each replay: the message's time in
     *     milliseconds
     */
    public Builder positionFields(Fields partition, String offset, String timestamp) {
      partitionFields = Objects.requireNonNull(partition, "partition must not be null").toList();
      offsetField = Objects.requireNonNull(offset, "offset must not be null");
      timestampField = Objects.requireNonNull(timestamp, "timestamp must not be null");
      return onlyFor("oncePerOffset", "positionFields");
    }

    /**
     * For {@code oncePerOffset}: remembers at least this many offsets below each partition's
     * highest, and rejects a tuple that is older. The default is 20 million, twice what {@code
     * KafkaSpout} lets go uncommitted.
     */
    public Builder offsetWindow(long offsets) {
      offsetWindow = offsets;
      return onlyFor("oncePerOffset", "offsetWindow");
    }

    /**
     * For {@code oncePerId}: remembers an id for at least this much of the time in which the sink
     * is writing. It must be at least twice the message timeout. The default is 10 minutes, or four
     * message timeouts if that is longer.
     */
    public Builder retention(Duration runningTime) {
      retention = Objects.requireNonNull(runningTime, "retention must not be null");
      return onlyFor("oncePerId", "retention");
    }

    /**
     * For {@code oncePerId}: goes on remembering ids past the retention while the record takes less
     * than about this much of Redis's memory. The default is 64 MiB.
     */
    public Builder recordBudget(long bytes) {
      recordBudget = bytes;
      return onlyFor("oncePerId", "recordBudget");
    }

    /**
     * For {@code oncePerId}: names the record of ids. Sinks that share a record drop each other's
     * writes, so the default is the topology's name and the component's id. Set it to keep the
     * record when one of those changes.
     */
    public Builder namespace(String name) {
      namespace = Objects.requireNonNull(name, "namespace must not be null");
      return onlyFor("oncePerId", "namespace");
    }

    /**
     * For the exact modes: vouches that the server never evicts a key that has no TTL. It counts
     * only for a server whose {@code INFO} does not show its eviction policy.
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
      return new RedisSinkBolt(this, limits());
    }

    private Builder byOffset(String name) {
      recordName = Objects.requireNonNull(name, "name must not be null");
      return this;
    }

    private Builder byId(Fields fields) {
      idFields = Objects.requireNonNull(fields, "idFields must not be null");
      return this;
    }

    private Builder onlyFor(String mode, String setting) {
      modeBySetting.put(setting, mode);
      return this;
    }

    private @Nullable RecordSettings recordSettings() {
      RecordSettings record = null;
      if (recordName != null) {
        record =
            new OffsetSettings(
                recordName, partitionFields, offsetField, timestampField, offsetWindow);
      } else if (idFields != null) {
        record = new IdSettings(idFields.toList(), retention, namespace, recordBudget);
      } else if (noEviction) {
        throw new IllegalArgumentException(
            "assumeNoEviction is for oncePerId and oncePerOffset; atLeastOnce keeps no record");
      }
      String mode = modeOf(record);
      modeBySetting.forEach((setting, suited) -> {
        if (!suited.equals(mode)) {
          throw new IllegalArgumentException(setting + " is for " + suited + ", not " + mode);
        }
      });
      return record;
    }
  }
}
