package io.stormtune.redis.internal.lookup;

import io.stormtune.redis.RedisEmitter;
import io.stormtune.redis.RedisReader;
import java.io.Serializable;
import java.util.Map;
import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a lookup.
 *
 * @param replyBytes about how much Redis may send in one trip
 * @param <T> the type of what it reads
 */
public record LookupSettings<T extends @Nullable Object>(
    RedisReader<T> reader,
    RedisEmitter<T> emitter,
    Map<String, Fields> streams,
    @Nullable CacheSettings cache,
    long replyBytes)
    implements Serializable {}
