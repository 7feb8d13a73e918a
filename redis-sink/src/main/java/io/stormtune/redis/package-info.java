/**
 * Batching, pipelined bolts for Redis. Start at {@link io.stormtune.redis.RedisSinkBolt}.
 *
 * <p>This package is all that users call. What lies under {@code internal} may change in any
 * release.
 */
@NullMarked
package io.stormtune.redis;

import org.jspecify.annotations.NullMarked;
